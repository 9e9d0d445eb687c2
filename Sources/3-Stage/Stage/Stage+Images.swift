import Layers

// Replacing an image redraws only the nodes that show it.
extension Stage {
  func show(_ image: any PreparedContent, in slot: ImageSlot) {
    slot.shown = image
    let users = imageUsers.candidates(for: slot, layerCount: nodes.count) { [nodes] add in
      for (handle, node) in nodes { node.forEachImage { add(handle, $0) } }
    }
    for handle in users {
      guard let node = nodes[handle] else { continue }
      node.shown.forEachImage { if $0 === slot { node.mark(.appearance) } }
      if image.timeline != nil { notify(.set(.whole(.contents)), on: node) }
    }
  }

  /// Call this when a node may have gained an image.
  func noteImages(of node: Node) {
    guard imageUsers.isBuilt, let handle = node.handle else { return }
    node.model.forEachImage { imageUsers.add(handle, using: $0) }
  }

  func noteImages(of track: Track, on node: Node) {
    guard imageUsers.isBuilt, let handle = node.handle else { return }
    track.forEachImage { imageUsers.add(handle, using: $0) }
  }
}

extension Node {
  func forEachImage(_ visit: (ImageSlot) -> Void) {
    model.forEachImage(visit)
    for playback in playbacks { playback.track.forEachImage(visit) }
  }
}
