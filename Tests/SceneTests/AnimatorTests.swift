import Testing

@Suite struct AnimatorTests {
  /// Takes `position.x` to 100 in a second. The curve is at 0.8 halfway.
  private func opening(isPaused: Bool = true) throws -> Rig {
    let rig = try Rig()
    try rig.commit(
      "{'op': 'set', 'id': 'a', 'values': {'position.x': 100}}",
      "'name': 'open', 'paused': \(isPaused), 'animation': {'duration': 1, 'timingFunction': 'linear(0, 0.8, 1)'}")
    return rig
  }

  private func control(_ rig: Rig, _ members: String) throws {
    try rig.commit("{'op': 'control', 'name': 'open', \(members)}")
  }

  @Test func itScrubsLinearlyAndResumesOnItsCurveWithoutAJump() throws {
    let rig = try opening()
    expect(try rig.samples("position.x", at: 3), [0])
    #expect(rig.stage.nextChange == nil)
    for fraction in [1, 0, 0.5] {
      try control(rig, "'fraction': \(fraction)")
      expect(try rig.shown("position.x"), [100 * fraction])
    }
    try control(rig, "'paused': false")
    expect(try rig.samples("position.x", at: 3, 3.25, 9), [50, 90, 100])
    #expect(rig.takeEvents().last == "3.5 completed open true")
    #expect(try rig.refusal("{'op': 'control', 'name': 'open'}").reason == .noSuchAnimator)
  }

  @Test func itPausesAndChangesSpeedWhereItIs() throws {
    let rig = try opening(isPaused: false)
    rig.go(to: 0.25)
    try control(rig, "'paused': true")
    expect(try rig.samples("position.x", at: 2), [40])
    try control(rig, "'paused': false, 'speed': 2")
    expect(try rig.samples("position.x", at: 2, 2.25), [40, 90])
  }

  @Test func reversedItTakesTheModelBack() throws {
    let rig = try opening(isPaused: false)
    rig.go(to: 0.5)
    try control(rig, "'reversed': true")
    expect(try rig.samples("position.x", at: 0.75, 4), [40, 0])
    #expect(try rig.dump("a") == ["id": "a"])
    #expect(rig.takeEvents().last == "1.0 completed open false")
  }

  @Test(arguments: [("start", 0.0), ("current", 40), ("end", 100)] as [(String, Double)])
  func finishLeavesTheModelThere(position: String, wanted: Double) throws {
    let rig = try opening(isPaused: false)
    rig.go(to: 0.25)
    try control(rig, "'finish': '\(position)'")
    expect(try rig.shown("position.x") + rig.value("position.x"), [wanted, wanted])
    #expect(rig.stage.animationCount == 0)
  }

  @Test func itSpansAllAnimationsOfTheCommit() throws {
    let rig = try Rig(layers: "{'id': 'a'}, {'id': 'b', 'speed': 0.5}")
    try rig.commit(
      "{'op': 'animate', 'id': 'a', 'animation': {\(slide)}}, {'op': 'set', 'id': 'b', 'values': {'opacity': 0}}",
      "'name': 'open', 'paused': true, 'animation': \(linear)")
    for (fraction, wanted) in [(0.75, [100, 0.25]), (0.25, [50, 0.75])] {
      try control(rig, "'fraction': \(fraction)")
      expect(try rig.shown("position.x") + rig.shown("opacity", of: "b"), wanted)
    }
    try control(rig, "'finish': 'end'")
    expect(try rig.value("position.x") + rig.value("opacity", of: "b"), [100, 0])
  }

  @Test func aNewCommitOfTheSameNameEndsAPausedOne() throws {
    let rig = try opening()
    try control(rig, "'fraction': 0.3")
    try rig.commit("{'op': 'set', 'id': 'a', 'values': {'opacity': 0}}", "'name': 'open', 'paused': true")
    try control(rig, "'fraction': 0.5")
    expect(try rig.value("position.x") + rig.shown("opacity"), [30, 0.5])
  }
}

@Suite struct EventTests {
  @Test func eventsCarryTheirOwnTimesAndEndlessAnimationsDoNotHoldUpACommit() throws {
    let rig = try Rig()
    try rig.commit(
      """
      {'op': 'animate', 'id': 'a', 'key': 'late', 'animation': {\(slide), 'delay': 2}},
      {'op': 'animate', 'id': 'a', 'key': 'loop', 'animation': {\(slide), 'repeatCount': 'infinite'}},
      {'op': 'set', 'id': 'a', 'values': {'opacity': 0}}
      """)
    rig.go(to: 10)
    let wanted = [
      "0.0 started a loop", "0.0 started a opacity", "0.25 stopped a opacity true", "2.0 started a late",
      "3.0 stopped a late true", "3.0 completed - true",
    ]
    #expect(rig.takeEvents() == wanted)
  }

  @Test(arguments: [
    "{'op': 'stop', 'id': 'a'}", "{'op': 'stop', 'id': 'a', 'key': 'k'}", "{'op': 'remove', 'id': 'a'}",
    "{'op': 'remove', 'id': 'root'}", "{'op': 'animate', 'id': 'a', 'key': 'k', 'animation': {\(slide)}}",
  ])
  func anAnimationThatIsCutShortDidNotFinish(op: String) throws {
    let rig = try Rig()
    try rig.animate(slide, key: "k")
    rig.go(to: 0.5)
    try rig.commit(op)
    #expect(rig.takeEvents().prefix(3) == ["0.0 started a k", "0.5 stopped a k false", "0.5 completed - false"])
  }

  @Test func stopWithHoldWritesTheShownValuesWithinTheirRange() throws {
    let rig = try Rig()
    try rig.animate("'keyPath': 'frame', 'to': [20, 20, 40, 40], 'duration': 1", key: "frame")
    try rig.animate("'keyPath': 'opacity', 'to': -3, 'duration': 1")
    rig.go(to: 0.5)
    try rig.commit("{'op': 'stop', 'id': 'a', 'key': 'frame', 'hold': true}")
    #expect(try rig.dump("a") == ["id": "a", "bounds": [0, 0, 20, 20], "position": [20, 20]])
    try rig.commit("{'op': 'stop', 'id': 'a', 'hold': true}")
    #expect(try rig.dump("a")["opacity"] == 0)
  }
}
