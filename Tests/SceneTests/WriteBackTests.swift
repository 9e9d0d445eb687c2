import Layers
import Stage
import Testing
import Wire

/// A value that the stage writes to the model has the same consequences as a `set` of it.
@Suite struct WriteBackTests {
  private static let label = "'type': 'text', 'string': 'four', 'fontSize': 10"
  private static let panel = """
    'bounds': [0, 0, 100, 50], 'sublayers': [{'id': 'b', 'frame': [10, 10, 80, 30], 'autoresizingMask': 18, 'sublayers':
    [{'id': 'c', \(label), 'frame': [0, 0, 80, 0], 'autoresizingMask': ['widthSizable']}]}]
    """

  private func rig(_ members: String) throws -> Rig {
    let rig = try Rig(layers: "")
    rig.content.measuresText = true
    try rig.apply("{'id': 'a', \(members)}")
    return rig
  }

  /// The model, and every layer's frame and text as they are shown once all has come to rest.
  private func outcome(_ rig: Rig) throws -> JSON {
    rig.go(to: rig.stage.time + 10)
    rig.go(to: rig.stage.time + 10)
    var shown: [JSON] = []
    try rig.node("root").forEachInSubtree { node in
      let spec = node.shown[blend: .textLayout].resolved.layout?.spec
      shown.append(.string("\(node.id ?? "-") \(node.shown.plainFrame) \(String(describing: spec))"))
    }
    #expect(rig.stage.nextChange == nil)
    return [try rig.dump(), .array(shown)]
  }

  private static let changes: [(String, String, String, String)] = [
    (label, "fontSize", "30", "20"),
    (label + ", 'wrapped': true, 'bounds': [0, 0, 10, 0]", "bounds.size.width", "30", "20"),
    (panel, "bounds.size", "[200, 90]", "[150, 70]"), (panel, "frame", "[50, 25, 200, 90]", "[0, 0, 150, 70]"),
  ]

  @Test(arguments: changes) func updatesModel(members: String, keyPath: String, end: String, _: String) throws {
    let (animated, set) = (try rig(members), try rig(members))
    try animated.animate("'keyPath': '\(keyPath)', 'to': \(end), 'updatesModel': true")
    try set.set("'\(keyPath)': \(end)")
    #expect(try outcome(animated) == outcome(set))
  }

  @Test(arguments: changes, [false, true])
  func stoppingHalfway(change: (String, String, String, String), isExplicit: Bool) throws {
    let (members, keyPath, end, half) = change
    let (stopped, set) = (try rig(members), try rig(members))
    if isExplicit {
      try stopped.animate("'keyPath': '\(keyPath)', 'to': \(end), 'duration': 1")
    } else {
      try stopped.set("'\(keyPath)': \(end)", by: linear)
    }
    stopped.go(to: 0.5)
    try stopped.commit("{'op': 'stop', 'id': 'a', 'hold': true}")
    try set.set("'\(keyPath)': \(half)")
    #expect(try outcome(stopped) == outcome(set))
  }

  @Test func autoresizingMovesWithAnAnimationThatUpdatesTheModel() throws {
    let rig = try rig(Self.panel)
    try rig.animate("'keyPath': 'bounds.size.width', 'to': 200, 'duration': 1, 'updatesModel': true")
    expect(try rig.samples("bounds.size.width", of: "c", at: 0.5), [130])
  }

  private static let push = "{'type': 'transition', 'style': 'push', 'duration': 1}"
  private static let turn = "{'op': 'animate', 'id': 'a', 'animation': \(push)}"
  private static let givenUp: [(String, String)] = [
    (label, "{'op': 'set', 'id': 'a', 'values': {'string': 'longer', 'fontSize': 30, 'masksToBounds': true}}"),
    (label, "{'op': 'set', 'id': 'a', 'values': {'bounds.size': [70, 70], 'wrapped': true}}"),
    (label, "{'op': 'apply', 'id': 'a', 'layer': {'type': 'text', 'string': 'x', 'opacity': 0.5}}"),
    (label, "{'op': 'set', 'id': 'a', 'values': {'string': 'new', 'opacity': 0.5}, 'animation': \(push)}"),
    (panel, "{'op': 'set', 'id': 'a', 'values': {'frame': [5, 5, 200, 90]}}"),
    (panel, "{'op': 'set', 'id': 'a', 'values': {'frame': [5, 5, 200, 90]}, 'animation': \(push)}"),
    (panel, "\(turn), {'op': 'remove', 'id': 'b'}, {'op': 'add', 'parent': 'a', 'layer': {'id': 'new'}}"),
    (panel, "\(turn), {'op': 'apply', 'id': 'a', 'layer': {'sublayers': [{'id': 'c'}, {}]}, 'animation': false}"),
    (panel, "\(turn), {'op': 'set', 'id': 'b', 'values': {'hidden': true, 'mask': {}}, 'animation': false}"),
    (panel, "{'op': 'add', 'parent': 'b', 'layer': {'actions': {'onOrderIn': \(push)}}}"),
    ("'sublayers': [{'id': 'b', 'actions': {'onOrderOut': \(push)}}]", "{'op': 'remove', 'id': 'b'}"),
  ]

  @Test(arguments: givenUp, ["'reversed': true, 'paused': false", "'finish': 'start'"])
  func aCommitThatEndsAtItsStartIsUndone(commit: (members: String, ops: String), control: String) throws {
    let rig = try rig(commit.members)
    let before = try outcome(rig)
    try rig.commit(commit.ops, "'name': 'try', 'paused': true, 'animation': \(linear)")
    #expect(try rig.dump() != before.array?[0])
    try rig.commit("{'op': 'control', 'name': 'try', 'fraction': 0.4}")
    try rig.commit("{'op': 'control', 'name': 'try', \(control)}")
    #expect(try outcome(rig) == before)
    #expect(rig.takeEvents().contains { $0.hasSuffix("completed try false") })
  }

  @Test func undoingATransitionLeavesATransientSceneWithItsOwner() throws {
    let rig = try Rig()
    try rig.set("'transient': true", on: "root")
    try rig.commit("{'op': 'animate', 'id': 'root', 'animation': \(Self.push)}", "'name': 'try', 'paused': true")
    let undoing = try rig.transaction(json("{'ops': [{'op': 'control', 'name': 'try', 'finish': 'start'}]}"))
    #expect(try undoing?.transience == [:] && rig.dump()["transient"] == true)
  }

  @Test func undoingACommitKeepsWhatLaterOnesChanged() throws {
    let rig = try rig(Self.panel)
    try rig.commit(
      "\(Self.turn), {'op': 'set', 'id': 'c', 'values': {'string': 'page two', 'wrapped': true}}",
      "'name': 'try', 'paused': true")
    try rig.set("'string': 'later'", on: "c")
    try rig.commit("{'op': 'add', 'parent': 'a', 'layer': {'id': 'd'}}")
    try rig.commit("{'op': 'control', 'name': 'try', 'finish': 'start'}")
    #expect(try [rig.get("string", of: "c").shown, rig.get("wrapped", of: "c").shown] == ["later", false])
    #expect(try rig.order(in: "a") == "bd")
  }
}
