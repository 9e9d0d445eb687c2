import Layers

// Tells the stage what video layers play. A `set` starts or seeks even if it gives the value that the model has.
extension Edit {
  /// Call this once the stage knows the layer, and after its values have changed.
  func noteVideoChange(of layer: ModelLayer, at paths: [PropertyPath]) {
    guard layer.type == .video else { return }
    if paths.contains(where: { $0.property == .source }) {
      playVideo(in: layer)
    } else if paths.contains(where: { $0.property == .currentTime }) {
      record(.video(layer.handle, .seek(to: layer.state.resolved[.currentTime])))
    }
  }

  /// The entries that restored state does without are left out.
  func playVideo(in layer: ModelLayer) {
    record(.video(layer.handle, .play(layer.state.resolved.playlist, from: layer.state.resolved[.currentTime])))
    startedVideos[layer.handle] = layer
  }

  /// The last step of an edit, when the limit on videos has been checked.
  func awaitFirstFrames() {
    for layer in startedVideos.values where model.layers[layer.handle] != nil {
      switch content.firstFrame(of: layer.state.resolved) {
      case .pending: isWaiting = true
      case .absent: break
      case .ready(let frame): record(.video(layer.handle, .showFirstFrame(frame)))
      }
    }
  }
}

extension LayerValues {
  public var playlist: [any PreparedVideo] {
    self[object: .source].sources.compactMap { $0.latest as? any PreparedVideo }
  }
}

extension [Assignment] {
  /// A new source plays from its beginning, unless the same op says otherwise.
  func rewindingNewSource(of layer: ModelLayer) -> [Assignment] {
    guard layer.type == .video, contains(where: { $0.path.property == .source }),
      !contains(where: { $0.path.property == .currentTime })
    else { return self }
    return self + [Assignment(path: .whole(.currentTime), value: .vector(.zero))]
  }
}
