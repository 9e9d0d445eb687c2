import Layers
import Wire

// The images and fonts that the scenes refer to by name.
extension SceneModel {
  /// For decoding a commit. A new slot is empty until the commit is carried out.
  public func imageSlot(named name: String, kind: ImageSlot.Kind = .image) -> ImageSlot {
    images.slot(named: name, kind: kind)
  }

  /// Empty unless a layer, an animation or a cell still refers to the image.
  public func existingSlots(named name: String) -> [ImageSlot] { images[name] }

  /// Shows `image` wherever the slot is used. Nil means that its pixels are not ready.
  public func replaceImage(in slot: ImageSlot, with image: any PreparedContent, content: any ContentProvider) throws
    -> Transaction?
  {
    try edit(content) { edit in
      edit.setImage(slot, to: image)
      edit.transaction.mayNeedShader = true
    }
  }

  /// Whether any text asks for the font, alone or in a list.
  public func usesFont(named name: String) -> Bool { fonts.contains(name) }

  /// The images that have lost their last use since this was last called, and whether any font has.
  public func takeUnusedAssets() -> (images: [String], hasFonts: Bool) {
    let names = images.takeUnusedNames()
    for name in names { textureNeeds.forget(name) }
    return (names, fonts.forgetUnusedNames())
  }
}

extension Edit {
  func loadImage(_ use: Commit.ImageUse) throws {
    let slot = use.slot
    do {
      guard let image = try content.content(of: slot) else {
        isWaiting = true
        return
      }
      setImage(slot, to: image)
      noteWarnings(of: image, named: slot.name)
    } catch let error as RequestError {
      // An image lives on for as long as it is used, and a dump that names it must be accepted.
      if slot.latest != nil, error.reason == .noSuchAsset || use.isOnlyApplied { return }
      if slot.isMissing, use.isOnlyApplied { return }
      guard isRestoring else { throw ImageFailure(name: slot.name, cause: error) }
      slot.isMissing = true
      omissions.append(error)
    }
  }

  private func noteWarnings(of content: any PreparedContent, named name: String) {
    guard !content.warnings.isEmpty, !transaction.warnings.contains(where: { $0.name == name }) else { return }
    transaction.warnings += content.warnings.map { ContentWarning(name: name, message: $0) }
  }

  func setImage(_ slot: ImageSlot, to image: any PreparedContent) {
    let old = slot.latest
    guard image !== old else { return }
    let isNew = old == nil && !slot.isMissing
    slot.latest = image
    // The stage does not know a new slot, so there is nothing to tell it or to take back.
    guard !isNew else {
      slot.shown = image
      return
    }
    undo.onRollBack { slot.latest = old }
    record(.image(slot, image))
    let layers = model.layers
    let users = model.imageUsers.candidates(for: slot, layerCount: layers.count) { add in
      for layer in layers.values where layer.hasDrawing { layer.state.resolved.forEachImage { add(layer.handle, $0) } }
    }
    for handle in users {
      guard let layer = layers[handle] else { continue }
      pixelRequests.redraw(layer)
      // Another composition has other layers, which count toward the limits.
      if layer.type == .lottie, enterScene(of: layer) != nil { change(layer) { _ in } }
      if layer.type == .video, layer.state.resolved[object: .source].sources.contains(slot) { playVideo(in: layer) }
      if layer.state.layout.role != .none, image.size != old?.size { layout.note(layer) }
    }
  }
}
