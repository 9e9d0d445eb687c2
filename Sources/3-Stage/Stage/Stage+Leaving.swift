import Layers
import Memory

// Layers that have left the model but are still drawn: during their `onOrderOut` actions, and in transitions.
extension Stage {
  /// A snapshot holds those of transitions that were cut short, to this depth.
  private static let mostSnapshotGenerations: Int = 2

  func remove(_ top: Node, after animation: Animation?, memory: Reservation?, run: CommitRun) {
    var count = 0
    top.forEachInSubtree { node in
      guard let handle = node.handle, nodes[handle] != nil else { return }
      notify(.removed, on: node)
      for index in node.playbacks.indices { reportEnd(of: index, on: node, finished: false, at: time) }
      for index in node.playbacks.indices { node.playbacks[index].hasStarted = true }
      nodes[handle] = nil
      count += 1
    }
    top.forEachInSubtree { $0.id = nil }
    if roots[top.scene] === top { roots[top.scene] = nil }
    // Layers on their way out are beyond the model's count, so they have an allowance of their own.
    guard let animation, top.parent != nil, top.clock.rate > 0, leavingCount + count <= limits.layers else {
      return dispose(top)
    }
    disposeOfNodes(deeperThan: limits.treeDepth, below: top)
    top.memory = memory
    top.forEachInSubtree { node in
      if !node.isLeaving { leavingCount += 1 }
      node.isLeaving = true
    }
    play(animation, on: top, key: "onOrderOut", origin: .leaving, run: run, snapshot: nil)
  }

  /// The model bounds the depth of its own layers. Those that left earlier can hang below them, and so on without end.
  private func disposeOfNodes(deeperThan depth: Int, below node: Node) {
    for child in node.children where !child.isInComposition {
      if depth > 0 { disposeOfNodes(deeperThan: depth - 1, below: child) } else { dispose(child) }
    }
  }

  func dispose(_ top: Node) {
    top.detach()
    top.forEachInSubtree { node in
      if node.isLeaving { leavingCount -= 1 }
      node.isLeaving = false
      end(on: node, finished: false) { _ in true }
    }
  }

  /// The subtree as it is shown now, for a transition.
  func makeSnapshot(of node: Node) -> Node {
    let copy = makeNode(node.shown, scene: node.scene)
    copy.particles = node.particles?.frozen
    copy.live = node.live.map { LiveContent($0.frame) }
    copy.drawn.lastPictures = node.drawn.lastPictures
    copy.generation = 1
    copy.isInComposition = node.isInComposition
    if node.stacking == .composition { copy.stacking = .composition }
    // A transition that is cut short is kept in the copy, so nothing jumps; but such nesting must not grow for ever.
    if let running = node.transition, running.snapshot?.generation ?? 0 < Self.mostSnapshotGenerations, !node.isLeaving
    {
      copy.transition = running
      copy.generation += running.snapshot?.generation ?? 0
    }
    for child in node.children {
      let childCopy = makeSnapshot(of: child)
      copy.generation = max(copy.generation, childCopy.generation)
      if child === node.mask { copy.setMask(childCopy) } else { copy.insert(childCopy, below: nil) }
    }
    return copy
  }
}
