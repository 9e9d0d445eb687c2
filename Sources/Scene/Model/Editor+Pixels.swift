import Geometry
import Wire

// What the layers of a commit ask of the renderer: their pixels, and room for them.
extension Editor {
  /// Has the pixels of the redrawn layers made, if there is room for them.
  func preparePixels() throws {
    guard !isWaiting else { return }
    let standing = redrawn.filter { model.layers[$0.layer.handle] != nil }
    if !isRestoring, standing.contains(where: { $0.layer.state.values[object: .contents] != .none }) {
      try checkTextureRoom()
    }
    for (layer, scene) in standing {
      var (matrix, step) = (layer.state.values.matrix, layer)
      while let parent = step.parent {
        matrix = matrix * parent.state.values.matrixOfSublayers
        step = parent
      }
      let scale = pixelScale(of: layer, placedBy: matrix.flattened, in: scene)
      if !content.hasPixels(for: layer.state.values, scale: scale) { isWaiting = true }
    }
  }

  /// Only the images that show at once count, at the size that they show, since all others can be evicted.
  private func checkTextureRoom() throws {
    let limit = model.limits.textureBytes
    guard 4 * model.images.pixelCount > Double(limit) else { return }
    var needs: [String: Int] = [:]
    func visit(_ layer: ModelLayer, outer: Matrix, window: Rect, in scene: ModelScene) {
      let values = layer.state.values
      guard values.alpha > 0, !window.isEmpty else { return }
      let projection = (values.matrix * outer).flattened
      let window = values.flag(.masksToBounds) ? window.intersection(projection.bounds(of: values.bounds)) : window
      if let image = values[object: .contents].image, let visible = projection.inverse?.bounds(of: window) {
        let scale = pixelScale(of: layer, placedBy: projection, in: scene)
        needs[image.name] = max(needs[image.name] ?? 0, content.textureBytes(for: values, scale: scale, in: visible))
      }
      guard !layer.sublayers.isEmpty else { return }
      let inner = values.matrixOfSublayers * outer
      for sublayer in layer.sublayers { visit(sublayer, outer: inner, window: window, in: scene) }
    }
    for scene in model.scenes.values {
      visit(scene.root, outer: .identity, window: Rect(size: scene.root.state.values.bounds.size), in: scene)
    }
    let total = needs.values.reduce(0) { $0 + Double($1) }
    guard total > Double(limit) else { return }
    throw RequestError.limit("textureBytes", limit, "the memory of the images on screen, \(total.shortText) bytes,")
  }

  /// How many pixels a point of the layer covers once its animations have ended.
  private func pixelScale(of layer: ModelLayer, placedBy projection: Projection, in scene: ModelScene) -> Point {
    let root = scene.root.state.values
    let scale = model.output(of: root).map { $0.scale * root.bounds.size.scale(toFit: $0.size) } ?? 1
    let (x, y) = projection.tangents(at: layer.state.values.bounds.center)
    return Point(x.length, y.length) * scale
  }
}

extension LayerValues {
  /// From the coordinates in which the sublayers are placed to the parent's.
  fileprivate var matrixOfSublayers: Matrix { pivoted(.sublayerTransform).map { $0 * matrix } ?? matrix }
}

extension Size {
  /// The factor that makes this size just fit into `room`.
  func scale(toFit room: Size) -> Double { isEmpty ? 1 : min(room.width / width, room.height / height) }
}
