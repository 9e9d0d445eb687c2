import Live

extension Stage {
  /// Has a node show a stream, as `Change.stream` does for a layer of the model.
  public func show(_ stream: LiveStream?, in node: Node) { if let handle = node.handle { show(stream, in: handle) } }
}
