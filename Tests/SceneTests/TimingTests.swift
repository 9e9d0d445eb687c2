import Testing

@Suite struct TimingTests {
  /// The model's value is −1, and the samples are at 0, 0.25, 0.75, 1.25 and 2.25 s.
  @Test(
    arguments: [
      ("'speed': 1", [0.0, 25, 75, -1, -1]),
      ("'speed': 0.5", [0, 12.5, 37.5, 62.5, -1]),
      ("'speed': -1", [100, 75, 25, -1, -1]),
      ("'speed': -1, 'repeatCount': 'infinite'", [100, 75, 25, 75, 75]),
      ("'speed': 0, 'timeOffset': 0.4", [40, 40, 40, 40, 40]),
      ("'timeOffset': '500ms'", [50, 75, 25, -1, -1]),
      ("'delay': 0.5", [0, 0, 25, 75, -1]),
      ("'beginTime': 0.5", [-1, -1, 25, 75, -1]),
      ("'beginTime': -0.5", [50, 75, -1, -1, -1]),
      ("'beginTime': 0.5, 'fillMode': 'both'", [0, 0, 25, 75, -1]),
      ("'beginTime': 0.5, 'fillMode': 'forwards', 'removedOnCompletion': false", [-1, -1, 25, 75, 100]),
      ("'removedOnCompletion': false", [0, 25, 75, -1, -1]),
      ("'repeatCount': 1.5, 'fillMode': 'forwards', 'removedOnCompletion': false", [0, 25, 75, 25, 50]),
      ("'repeatDuration': 0.5", [0, 25, -1, -1, -1]),
      ("'autoreverses': true, 'repeatCount': 2", [0, 25, 75, 75, 25]),
      ("'cumulative': true, 'repeatCount': 3", [0, 25, 75, 125, 225]),
      ("'timingFunction': 'steps(2)'", [0, 0, 50, -1, -1]),
      ("'timingFunction': 'steps(2, start)', 'delay': 0.25", [0, 50, 100, 100, -1]),
      ("'timingFunction': 'linear(0, 0.8 50% 75%, 1)'", [0, 40, 80, -1, -1]),
      ("'timingFunction': 'linear(0, 2, 0.5, 1 75%, 0)'", [0, 200, 100, -1, -1]),
    ] as [(String, [Double])])
  func anAnimationKeepsItsTiming(members: String, wanted: [Double]) throws {
    let rig = try Rig(a: "'position.x': -1")
    try rig.animate("\(slide), \(members)")
    expect(try rig.samples("position.x", at: 0, 0.25, 0.75, 1.25, 2.25), wanted, members)
    expect(try rig.value("position.x"), [-1])
  }

  @Test func theDefaultIsAQuarterSecondWhoseEndIsIncluded() throws {
    let rig = try Rig()
    try rig.animate("'keyPath': 'position.x', 'to': 100, 'duration': 0")
    expect(try rig.samples("position.x", at: 0.05, 0.25, 0.2501), [20, 100, 0])
    #expect(rig.stage.animationCount == 0)
  }

  @Test func layersGroupsAndAnimationsNestTheirTimes() throws {
    let rig = try Rig(
      layers: "{'speed': 2, 'beginTime': 1, 'sublayers': [{'id': 'a', 'speed': 0.25, 'timeOffset': 3}]}")
    let child = "{\(slide), 'beginTime': 0.5, 'speed': 0.5}"
    try rig.animate("'type': 'group', 'beginTime': 3, 'speed': 3, 'duration': 9, 'animations': [\(child)]")
    // 2 s are 2 in the parent, 3.5 in the layer, 1.5 in the group and 0.5 in the animation.
    expect(try rig.samples("position.x", at: 2), [50])
  }

  @Test func aFrozenLayerIsScrubbedBothWaysEvenPastTheEnd() throws {
    let rig = try Rig(a: "'speed': 0, 'animations': {'k': {\(slide)}}")
    expect(try rig.samples("position.x", at: 5), [0])
    #expect(rig.stage.nextChange == nil)
    for (offset, wanted) in [(0.7, 70.0), (1, 100), (3, 0), (0.2, 20)] {
      try rig.set("'timeOffset': \(offset)")
      expect(try rig.shown("position.x"), [wanted])
    }
  }

  @Test func aLayerPausesAndResumesWhereItWas() throws {
    let rig = try Rig(a: "'animations': {'k': {\(slide)}}")
    rig.go(to: 0.25)
    try rig.set("'speed': 0, 'timeOffset': 0.25")
    expect(try rig.samples("position.x", at: 4), [25])
    try rig.set("'speed': 1, 'timeOffset': 0, 'beginTime': 3.75")
    expect(try rig.samples("position.x", at: 4, 4.5), [25, 75])
  }

  @Test func aLayerWithNegativeSpeedPlaysWhatLiesBehindIt() throws {
    let rig = try Rig(a: "'position.x': -1, 'speed': -1, 'timeOffset': 2")
    try rig.animate("\(slide), 'beginTime': 0")
    expect(try rig.samples("position.x", at: 0.5, 1.25, 1.75, 2.5), [-1, 75, 25, -1])
  }

  @Test func aChangeRunsByTheSpeedThatIsSetWithIt() throws {
    let rig = try Rig()
    rig.go(to: 10)
    try rig.set("'opacity': 0, 'speed': 2", by: linear)
    expect(try rig.samples("opacity", at: 10.25), [0.5])
  }

  @Test func aGroupLendsItsDurationAndCutsOffWhatOutlastsIt() throws {
    let rig = try Rig()
    try rig.animate(
      """
      'type': 'group', 'duration': 2, 'repeatCount': 2, 'animations': [{'keyPath': 'position.x', 'to': 100},
      {'keyPath': 'position.y', 'to': 100, 'beginTime': 1, 'duration': 4}]
      """)
    expect(try rig.samples("position", at: 0.5, 1.5, 2.5, 4.1), [25, 0, 75, 12.5, 25, 0, 0, 0])
  }

  @Test func aGroupsCurveBendsItsChildrenButDoesNotDropThem() throws {
    let rig = try Rig(a: "'position.x': -1")
    try rig.animate("'type': 'group', 'duration': 1, 'timingFunction': 'linear(0, 2, 1)', 'animations': [{\(slide)}]")
    expect(try rig.samples("position.x", at: 0.1, 0.5), [40, 100])
  }

  @Test func theStageSleepsThroughADelayAndAfterTheEnd() throws {
    let rig = try Rig()
    try rig.animate("\(slide), 'delay': 5")
    #expect(rig.stage.nextChange == 5)
    for time in [7.0, 8] { rig.go(to: time) }
    #expect(rig.stage.nextChange == nil)
  }
}
