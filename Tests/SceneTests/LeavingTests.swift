import Model
import Stage
import Testing

@Suite struct LeavingTests {
  private static let fade = "'actions': {'onOrderOut': {'keyPath': 'opacity', 'to': 0, 'duration': 1}}"

  private func height(of node: Node) -> Int {
    let below = Array(node.sublayers) + [node.mask, node.transition?.snapshot].compactMap(\.self)
    return 1 + (below.map(height).max() ?? 0)
  }

  /// Each round hangs all that is leaving below the leaf of a new branch, and removes that too.
  @Test(arguments: [false, true]) func leavingLayersDoNotNestWithoutEnd(hasTransitions: Bool) throws {
    let rig = try Rig(layers: "{'id': 'h0'}")
    rig.model.limits.treeDepth = 8
    rig.stage.limits.treeDepth = 8
    var heights: [Int] = []
    for round in 1...40 {
      let branch = "{'id': 'top', \(Self.fade), 'sublayers': [{'sublayers': [{'id': 'leaf'}]}]}"
      try rig.commit(
        """
        {'op': 'add', 'layer': {'id': 'h\(round)', 'sublayers': [\(branch)]}},
        {'op': 'move', 'id': 'h\(round - 1)', 'parent': 'leaf'}, {'op': 'remove', 'id': 'top'}
        """)
      if hasTransitions { try rig.animate("'type': 'transition'", on: "h\(round)") }
      heights.append(height(of: try rig.node("root")))
    }
    #expect(heights[39] == heights[19] && heights[39] > 8)
    rig.go(to: 2)
    #expect(height(of: try rig.node("root")) == 2 && rig.stage.animationCount == 0)
  }

  @Test(arguments: ["'fraction': 0.25", "'fraction': 0.25, 'paused': false, 'speed': 0"], ["a", "root"])
  func aHeldRemovalGoesOnOnceItIsReleased(control: String, id: String) throws {
    let rig = try Rig(a: Self.fade)
    try rig.set(Self.fade, on: "root")
    let node = try rig.node(id)
    try rig.commit("{'op': 'remove', 'id': '\(id)'}", "'name': 'out', 'paused': true")
    try rig.commit("{'op': 'control', 'name': 'out', \(control)}")
    rig.go(to: 10)
    #expect(node.parent != nil)
    rig.activate(rig.model.releaseRemovals(ofAnimator: "out"))
    rig.go(to: 10.25)
    expect([node.shown.alpha], [0.5])
    rig.go(to: 11)
    #expect(node.parent == nil && !rig.model.hasAnimator(named: "out"))
  }
}
