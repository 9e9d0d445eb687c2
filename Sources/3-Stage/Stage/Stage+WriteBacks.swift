import Layers

// The model values that the stage sets, and how the model hears of them.
extension Stage {
  public var hasWriteBacks: Bool { !diverged.isEmpty }

  /// The model values that the stage has set since this was last called, for `SceneModel.absorb`.
  public func takeWriteBacks(_ take: (WriteBack) -> Void) {
    for node in diverged {
      node.awaitsWriteBack = false
      guard let handle = node.handle else { continue }
      for divergence in node.divergences {
        let assignment = Assignment(path: divergence.path, value: node.model[divergence.path])
        take(
          WriteBack(
            layer: handle, assignment: assignment, isDerived: divergence.isDerived, animation: divergence.animation,
            transaction: lastTransaction))
      }
    }
    diverged.removeAll(keepingCapacity: true)
  }

  /// Sets a model value that an animation has arrived at. `animation` is for the values that follow from it.
  func writeBack(
    _ path: PropertyPath, of node: Node, _ value: Value, isDerived: Bool = false, animation: Animation? = nil
  ) {
    let value = path.clamping(value)
    guard path.form != .frame else {
      // The model and the simulators know a frame by its parts.
      var values = node.model
      values[path] = value
      for part in PropertyPath.frameParts { writeBack(part, of: node, values[part], animation: animation) }
      return
    }
    guard node.model[path] != value, !(node.isRoot && path.setsGeometry) else { return }
    node.model[path] = value
    modelDidChange(path, of: node)
    noteDivergence(Node.Divergence(path: path, isDerived: isDerived, animation: animation), of: node)
    if node.handle.flatMap({ nodes[$0] }) != nil { notify(.set(path), on: node) }
  }

  func queueWriteBack(of node: Node) {
    if !node.awaitsWriteBack { diverged.append(node) }
    node.awaitsWriteBack = true
  }

  /// For a value that is set again in each frame, and so has usually been noted already.
  func noteDivergence(at path: PropertyPath, of node: Node) {
    for index in node.divergences.indices where node.divergences[index].path == path {
      if !node.divergences[index].isDerived, node.divergences[index].animation == nil {
        return queueWriteBack(of: node)
      }
    }
    noteDivergence(Node.Divergence(path: path), of: node)
  }

  func noteDivergence(_ divergence: Node.Divergence, of node: Node) {
    if let index = node.divergences.firstIndex(where: { $0.path == divergence.path }) {
      node.divergences[index] = divergence
    } else {
      node.divergences.append(divergence)
    }
    queueWriteBack(of: node)
  }
}
