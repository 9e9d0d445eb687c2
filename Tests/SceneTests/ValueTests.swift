import Geometry
import Glibc
import Layers
import Testing

@Suite struct ValueTests {
  /// The model's value is 10.
  @Test(
    arguments: [
      ("'from': 2, 'to': 6", [2.0, 4, 6]), ("'from': 2, 'by': 6", [2, 5, 8]), ("'to': 2, 'by': 6", [-4, -1, 2]),
      ("'from': 2", [2, 6, 10]), ("'to': 2", [10, 6, 2]), ("'by': 6", [10, 13, 16]),
      ("'from': 2, 'to': 6, 'additive': true", [12, 14, 16]), ("'by': 6, 'additive': true", [10, 13, 16]),
    ] as [(String, [Double])])
  func everyFormOfEnds(members: String, wanted: [Double]) throws {
    for keyPath in ["position.y", "cornerRadius", "bounds.size.width", "transform.scale", "frame.origin.x"] {
      let rig = try Rig(a: "'\(keyPath)': 10")
      try rig.animate("'keyPath': '\(keyPath)', 'duration': 1, \(members)")
      expect(try rig.samples(keyPath, at: 0, 0.5, 1), wanted, "\(keyPath) \(members)")
    }
  }

  @Test func aLaterAnimationWinsAndAnAdditiveOneAdds() throws {
    let rig = try Rig()
    try rig.animate("'keyPath': 'position', 'to': [8, 8], 'duration': 1")
    try rig.animate(slide)
    try rig.animate("'keyPath': 'position', 'from': [1, 2], 'to': [1, 2], 'additive': true, 'duration': 1")
    expect(try rig.samples("position", at: 0.5), [51, 6])
  }

  @Test func describedAnimationsApplyInTheOrderOfTheirKeys() throws {
    let rig = try Rig(a: "'animations': {'z': {\(slide)}, 'b': {'keyPath': 'position.x', 'to': -8, 'duration': 1}}")
    expect(try rig.samples("position.x", at: 0.5), [50])
  }

  @Test func updatesModelWritesTheEndAtOnce() throws {
    let rig = try Rig(a: "'position': [10, 10]")
    try rig.animate("'keyPath': 'position.x', 'by': 20, 'duration': 1, 'updatesModel': true")
    try rig.animate("'keyPath': 'position.y', 'to': 40, 'duration': 1, 'additive': true, 'updatesModel': true")
    #expect(try rig.dump("a")["position"] == [30, 50])
    expect(try rig.samples("position", at: 0, 0.5, 2), [10, 10, 20, 30, 30, 50])
  }

  @Test(arguments: [("false", [50.0, 70, 70]), ("true", [50, 95, 120])] as [(String, [Double])])
  func updatesModelTakesOverFromAChangeUnderWay(isAdditive: String, wanted: [Double]) throws {
    let rig = try Rig()
    try rig.set("'position.x': 100", by: linear)
    rig.go(to: 0.5)
    try rig.animate(
      "'keyPath': 'position.x', 'by': 20, 'duration': 0.1, 'updatesModel': true, 'additive': \(isAdditive)")
    expect(try rig.samples("position.x", at: 0.5, 0.75, 2), wanted)
  }

  @Test func aFrameAnimatesIgnoresTheTransformAndReadsAsTheBoxAroundIt() throws {
    let rig = try Rig(a: "'frame': [0, 0, 10, 10], 'anchorPoint': [0, 1]")
    try rig.animate("'keyPath': 'frame', 'to': [20, 40, 30, 50], 'duration': 1")
    expect(try rig.samples("frame", at: 0.5) + rig.shown("position"), [10, 20, 20, 30, 10, 50])
    rig.go(to: 2)
    try rig.set("'transform': 'rotate(90deg)', 'frame': [0, 0, 40, 10]", by: "false")
    expect(try rig.value("frame") + rig.value("bounds"), [0, 10, 10, 40, 0, 0, 40, 10])
  }

  @Test func aComponentMakesFullTurnsAndKeepsTheOthers() throws {
    let rig = try Rig(a: "'transform': 'translate(5px, 6px) scale(2)'")
    try rig.set("'transform.rotation.z': '2turn'", by: linear)
    expect(try rig.samples("transform", at: 0.25), [-2, 0, 0, 0, 0, -2, 0, 0, 0, 0, 1, 0, 5, 6, 0, 1])
    expect(try rig.value("transform.rotation.z"), [4 * .pi])
    try rig.set("'transform': 'scale(3)'", by: "false")
    expect(try rig.shown("transform.rotation.z") + rig.shown("transform.translation"), [0, 0, 0])
  }

  @Test(arguments: [
    ("'from': 'none', 'to': 'rotate(280deg)'", "rotate(-40deg)"),
    ("'from': 'scale(0)'", "translate(5, 0) scale(0.5)"),
    ("'by': 'scale(3)'", "translate(10, 0) scale(2)"),
    ("'to': 'scale(4)', 'by': 'scale(2)'", "scale(3)"),
    ("'to': 'rotate(90deg)', 'additive': true", "translate(10, 0) rotate(45deg)"),
    ("'from': 'none', 'to': 'rotate(20deg)', 'cumulative': true, 'repeatCount': 9, 'speed': 5", "rotate(50deg)"),
  ])
  func wholeMatricesMixByTheirPartsAndAddByMultiplying(members: String, halfway: String) throws {
    let rig = try Rig(a: "'transform': 'translateX(10px)'")
    try rig.animate("'keyPath': 'transform', 'duration': 1, \(members)")
    expect(try rig.samples("transform", at: 0.5), try RelativeTransform(css: halfway).matrix.numbers, members)
  }

  @Test func coloursMixUnpremultipliedAndATransparentEndTakesTheOtherHue() throws {
    let rig = try Rig(a: "'borderColor': [1, 0, 0, 0.2]")
    try rig.set("'borderColor': 'lime', 'backgroundColor': 'yellow'", by: linear)
    expect(try rig.samples("borderColor", at: 0.25), [0.75, 0.25, 0, 0.4])
    expect(try rig.shown("backgroundColor"), [1, 1, 0, 0.25])
  }

  @Test func listsAndPathsOfUnlikeLengthsMix() throws {
    let rig = try Rig(
      layers: """
        {'id': 'a', 'type': 'gradient', 'locations': [0, 1]}, {'id': 'b', 'type': 'shape', 'path': 'M0 0 L10 0'}
        """)
    try rig.set("'locations': [0.2, 0.3, 0.6]", by: linear)
    try rig.set("'path': 'M0 20 L10 20 L30 20'", on: "b", by: linear)
    expect(try rig.samples("locations", at: 0.5), [0.1, 0.4, 0.8])
    let box = try rig.get("path", of: "b").shown.asPath().bounds
    expect([box.minX, box.minY, box.maxX, box.maxY], [0, 10, 20, 10])
  }

  @Test func hiddenAndContentsCrossFade() throws {
    let rig = try Rig(a: "'contents': 'one'")
    try rig.set("'hidden': true, 'contents': 'two'", by: linear)
    rig.go(to: 0.25)
    let shown = try rig.node("a").shown
    let blend = shown[blend: .contents]
    expect([shown.alpha, blend.fraction], [0.75, 0.25])
    #expect(blend.from.image?.name == "one" && blend.to.image?.name == "two")
  }

  @Test func whatCannotMixChangesAtOnceWhenSetAndHalfwayWhenAnimated() throws {
    let rig = try Rig(a: "'type': 'shape', 'lineDashPattern': [2, 2]")
    try rig.set("'masksToBounds': true", by: linear)
    #expect(try rig.get("masksToBounds").shown == true)
    try rig.animate("'keyPath': 'lineDashPattern', 'to': [6, 8], 'duration': 1")
    expect(try rig.samples("lineDashPattern", at: 0.4, 0.6), [2, 2, 6, 8])
  }

  @Test func keysApplyInAFixedOrderAndNullRestoresTheDefault() throws {
    let rig = try Rig(a: "'position.y': 7, 'frame': [10, 10, 20, 20], 'position': [1, 1], 'anchorPoint': [1, 1]")
    expect(try rig.value("position"), [30, 7])
    try rig.set("'anchorPoint.x': null, 'position': null")
    expect(try rig.value("anchorPoint") + rig.value("position"), [0.5, 1, 0, 0])
  }
}

@Suite struct KeyframeTests {
  /// Through 0, 30 and 20, sampled at 0.25, 0.5 and 0.875 s.
  @Test(
    arguments: [
      ("'calculationMode': 'linear'", [15.0, 30, 22.5]),
      ("'keyTimes': [0, 0.75, 1]", [10, 20, 25]),
      ("'timingFunctions': ['step-start', 'linear(0, 0, 1)']", [30, 30, 25]),
      ("'timingFunction': 'linear(0, 1.5, 1)'", [25, 10, 17.5]),
      ("'calculationMode': 'discrete'", [0, 30, 20]),
      ("'calculationMode': 'discrete', 'keyTimes': [0, 0.2, 0.9, 1]", [30, 30, 30]),
      ("'calculationMode': 'discrete', 'keyTimes': [0, 0.3, 0.8]", [0, 30, 20]),
      ("'calculationMode': 'discrete', 'keyTimes': [0, 0.1, 0.4]", [30, 20, 20]),
      ("'calculationMode': 'paced', 'keyTimes': [0, 0.1, 1]", [10, 20, 25]),
      ("'calculationMode': 'cubic'", [17.5, 30, 23.4375]),
      ("'calculationMode': 'cubic', 'tensionValues': [1, 1, 1]", [15, 30, 21.5625]),
      ("'calculationMode': 'cubicPaced'", [100.0 / 9, 200.0 / 9, 26.875]),
      ("'additive': true", [20, 35, 27.5]),
      ("'cumulative': true, 'repeatCount': 2, 'speed': 2", [30, 20, 45]),
    ] as [(String, [Double])])
  func everyMode(members: String, wanted: [Double]) throws {
    let rig = try Rig(a: "'position.x': 5")
    try rig.animate("'type': 'keyframe', 'keyPath': 'position.x', 'values': [0, 30, 20], 'duration': 1, \(members)")
    expect(try rig.samples("position.x", at: 0.25, 0.5, 0.875), wanted, members)
  }

  /// 30 points to the right and 10 down, sampled at 0.25 and 0.875 s.
  @Test(
    arguments: [
      ("'calculationMode': 'linear'", [15.0, 0, 30, 7.5]), ("'calculationMode': 'paced'", [10, 0, 30, 5]),
      ("'calculationMode': 'discrete'", [0, 0, 30, 10]), ("'keyTimes': [0, 0.25, 1]", [30, 0, 30, 25.0 / 3]),
    ] as [(String, [Double])])
  func aPathIsFollowedLikeItsCorners(members: String, wanted: [Double]) throws {
    for source in ["'path': 'M0 0 h30 v10'", "'values': [[0, 0], [30, 0], [30, 10]]"] {
      let rig = try Rig()
      try rig.animate("'type': 'keyframe', 'keyPath': 'position', 'duration': 1, \(source), \(members)")
      expect(try rig.samples("position", at: 0.25, 0.875), wanted, "\(source) \(members)")
    }
  }

  @Test(arguments: [("auto", 0.0), ("autoReverse", Double.pi)] as [(String, Double)])
  func rotationModeTurnsTheLayerAlongTheTangent(mode: String, extra: Double) throws {
    let rig = try Rig()
    try rig.animate(
      """
      'type': 'keyframe', 'keyPath': 'position', 'duration': 1, 'calculationMode': 'paced', 'rotationMode': '\(mode)',
      'path': 'M0 -100 A100 100 0 0 1 0 100'
      """)
    expect(try rig.samples("position", at: 1.0 / 3), [100 * sin(Double.pi / 3), -50], within: 0.1)
    expect(try rig.shown("transform.rotation.z"), [.pi / 3 + extra], within: 0.005)
  }

  @Test func imagesFlipLikeABookAndOneValueHolds() throws {
    let rig = try Rig()
    try rig.animate(
      "'type': 'keyframe', 'keyPath': 'contents', 'values': ['one', 'two'], 'calculationMode': 'discrete'")
    try rig.animate("'type': 'keyframe', 'keyPath': 'opacity', 'values': [0.3], 'calculationMode': 'cubicPaced'")
    expect(try rig.samples("opacity", at: 0.2), [0.3])
    #expect(try rig.get("contents").shown == "two")
  }
}
