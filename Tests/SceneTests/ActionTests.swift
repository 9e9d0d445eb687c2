import Glibc
import Layers
import Stage
import Testing

@Suite struct ActionTests {
  private static func lasting(_ seconds: Int) -> String { "{'duration': \(seconds), 'timingFunction': 'linear'}" }

  @Test(
    arguments: [
      (lasting(2), lasting(4), "'position.x': false", 50.0), ("false", lasting(4), "", 100),
      ("null", lasting(4), "'position': false", 100), ("null", lasting(4), "'position': \(lasting(5))", 25),
      ("null", "false", "'position': \(lasting(5))", 100), ("null", "null", "'position': \(lasting(5))", 20),
      ("null", "null", "'position': false, 'position.x': \(lasting(10))", 10),
      ("null", "null", "'position.y': \(lasting(5))", 100),
    ] as [(String, String, String, Double)])
  func theFirstThatSpeaksDecides(op: String, commit: String, actions: String, wanted: Double) throws {
    let rig = try Rig(a: "'actions': {\(actions)}")
    try rig.commit(
      "{'op': 'set', 'id': 'a', 'values': {'position.x': 100}, 'animation': \(op)}", "'animation': \(commit)")
    expect(try rig.samples("position.x", at: 1), [wanted])
  }

  /// The default curve passes through (0.3125, 0.5375), at the middle of its parameter.
  @Test(arguments: [("null", 0.25), ("{'duration': 2}", 2)] as [(String, Double)])
  func aChangeFollowsTheDefaultCurve(animation: String, duration: Double) throws {
    let rig = try Rig()
    try rig.set("'position.x': 100", by: animation)
    expect(try rig.samples("position.x", at: 0.3125 * duration), [53.75])
  }

  @Test func textAnimatesOnlyWhenAskedAndGivesAnEmptyLayerItsSize() throws {
    let rig = try Rig(a: "'type': 'text'")
    try rig.set("'string': 'one'")
    #expect(rig.stage.animationCount == 0)
    expect(try rig.shown("bounds"), [0, 0, 50, 20])
    try rig.set("'string': 'two'", by: linear)
    rig.go(to: 0.25)
    expect([try rig.node("a").shown[blend: .textLayout].fraction], [0.25])
  }

  @Test func aChangeStartsFromWhatIsShownAndLeavesOtherComponentsRunning() throws {
    let rig = try Rig()
    try rig.set("'position': [100, 100]", by: linear)
    rig.go(to: 0.5)
    try rig.set("'position.x': 0", by: linear)
    expect(try rig.samples("position", at: 0.5, 0.75, 1.25), [50, 50, 37.5, 75, 12.5, 100])
  }

  @Test func settingTheModelsValueDoesNothing() throws {
    let rig = try Rig()
    try rig.set("'position.x': 100", by: linear)
    rig.go(to: 0.5)
    try rig.set("'position.x': 100", by: "false")
    expect(try rig.samples("position.x", at: 0.75), [75])
  }

  @Test func onlyTheTopOfANewSubtreeRunsOnOrderIn() throws {
    let rig = try Rig()
    let actions = "'actions': {'onOrderIn': {'keyPath': 'opacity', 'from': 0, 'duration': 1}}"
    try rig.commit("{'op': 'add', 'layer': {'id': 'b', \(actions), 'sublayers': [{'id': 'c', \(actions)}]}}")
    expect(try rig.samples("opacity", of: "b", at: 0.25) + rig.shown("opacity", of: "c"), [0.25, 1])
    try rig.commit("{'op': 'move', 'id': 'c', 'parent': 'a'}")
    try rig.apply("{'id': 'c', \(actions)}, {'id': 'd', \(actions)}")
    expect(try rig.samples("opacity", of: "c", at: 0.75) + rig.shown("opacity", of: "d"), [1, 0.5])
  }

  @Test(arguments: [
    "{'op': 'remove', 'id': 'b'}", "{'op': 'apply', 'layer': {'sublayers': [{'id': 'a'}, {'id': 'c'}]}}",
  ])
  func aLeavingLayerKeepsItsPlaceButNotItsIdOrTouches(op: String) throws {
    let leaving = "'actions': {'onOrderOut': {'keyPath': 'opacity', 'to': 0, 'duration': 1}}"
    let rig = try Rig(layers: "{'id': 'a'}, {'id': 'b', 'frame': [0, 0, 50, 50], \(leaving)}, {'id': 'c'}")
    let node = try rig.node("b")
    try rig.commit(op)
    try rig.commit("{'op': 'add', 'layer': {'id': 'b'}}")
    rig.go(to: 0.25)
    #expect(try rig.order() == "a-cb")
    #expect(try rig.hit(10, 10) == "root")
    expect([node.shown.alpha], [0.75])
    rig.go(to: 1)
    #expect(try rig.order() == "acb")
    #expect(rig.takeEvents().last == "1.0 completed - true")
  }

  @Test func aSceneComesAndGoesByTheActionsOfItsRoot() throws {
    let rig = try Rig()
    let actions = "'onOrderIn': {'keyPath': 'opacity', 'from': 0}, 'onOrderOut': {'keyPath': 'opacity', 'to': 0}"
    try rig.commit("{'op': 'apply', 'layer': {'scene': 'toast', 'actions': {\(actions)}}}")
    let screen = try #require(rig.stage.screen(named: "panel"))
    rig.go(to: 0.05)
    expect(screen.sublayers.map(\.shown.alpha), [1, 0.2])
    rig.go(to: 1)
    try rig.commit("{'op': 'remove', 'scene': 'toast', 'id': 'root'}")
    #expect(rig.model.sceneNames == ["main"])
    rig.go(to: 1.05)
    expect(screen.sublayers.map(\.shown.alpha), [1, 0.8])
    rig.go(to: 2)
    #expect(screen.sublayers.count == 1)
  }

  @Test func aTransitionKeepsTheLookFromBeforeTheWholeCommit() throws {
    let rig = try Rig(a: "'sublayers': [{'id': 'b'}]")
    try rig.commit(
      """
      {'op': 'remove', 'id': 'b'},
      {'op': 'set', 'id': 'a', 'values': {'cornerRadius': 9}, 'animation': {'type': 'transition', 'style': 'push'}}
      """)
    let node = try rig.node("a")
    let old = try #require(node.transition?.snapshot)
    #expect(old.sublayers.count == 1 && old.shown[.cornerRadius] == 0 && node.shown[.cornerRadius] == 9)
    rig.go(to: 0.3)
    #expect(node.transition == nil)
  }
}

@Suite struct SpringTests {
  @Test func theFormIsPhysicalUnlessADurationOrBounceIsGiven() throws {
    let critical = 100 * (1 - (1 + Double.pi / 2) * exp(-Double.pi / 2))
    let turn = 75.0.squareRoot() / 8
    let physical = 100 * (1 - exp(-0.625) * (cos(turn) + sin(turn) / 3.0.squareRoot()))
    for (members, wanted) in [("'speed': 1", physical), ("'bounce': 0", critical), ("'duration': 0.5", critical)] {
      let rig = try Rig()
      try rig.set("'position.x': 100", by: "{'type': 'spring', \(members)}")
      expect(try rig.samples("position.x", at: 0.125), [wanted], members)
    }
  }

  @Test func aSpringRunsUntilItSettles() throws {
    let rig = try Rig()
    try rig.animate("'type': 'spring', 'keyPath': 'position.x', 'to': 100, 'damping': 20", key: "k")
    rig.go(to: 5)
    #expect(rig.takeEvents().contains("1.0 stopped a k true"))
  }

  @Test(arguments: [
    ("position", "[100, -40]", "[-30, -40]"), ("frame", "[10, 20, 90, 50]", "[60, 0, 5, 80]"),
    ("borderColor", "'orange'", "[0, 0.2, 1, 0.5]"), ("transform.rotation.z", "'1turn'", "-1"),
    ("transform.scale", "3", "0.5"), ("transform", "'translate(9, 4) rotate(60deg) scale(2)'", "'rotateY(40deg)'"),
  ])
  func aRetargetedSpringKeepsItsVelocityInEveryDimension(keyPath: String, first: String, second: String) throws {
    for isExplicit in [false, true] {
      let rig = try Rig()
      func aim(_ target: String) throws {
        guard isExplicit else { return try rig.set("'\(keyPath)': \(target)", by: "{'type': 'spring'}") }
        try rig.animate("'type': 'spring', 'keyPath': '\(keyPath)', 'to': \(target)", key: "k")
      }
      func velocity(from time: Double) throws -> [Double] {
        try zip(rig.samples(keyPath, at: time), rig.samples(keyPath, at: time + 1e-5)).map { ($1 - $0) / 1e-5 }
      }
      try aim(first)
      let before = try velocity(from: 0.1 - 1e-5)
      try aim(second)
      expect(try velocity(from: 0.1), before, within: 0.002 * (before.map(abs).max() ?? 0), keyPath)
    }
  }

  /// Thrown back at where it is, the layer has no distance to go, and moves by v·t·e^(−ωt) alone.
  @Test func theVelocityIsAbsoluteWhateverElseEndsAtThatMoment() throws {
    let rig = try Rig()
    try rig.set("'position.x': 100", by: linear)
    try rig.set("'opacity': 0")
    rig.go(to: 0.25)
    try rig.set("'position.x': 25", by: "{'type': 'spring', 'damping': 20}")
    expect(try rig.samples("position.x", at: 0.35, 5), [25 + 10 * exp(-1.0), 25], within: 1e-4)
  }
}
