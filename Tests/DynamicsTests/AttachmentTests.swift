import Dynamics
import Geometry
import Glibc
import Testing
import Wire

private func tie(_ kind: String, _ fields: JSONObject) -> JSON {
  .object(JSONObject([("type", "attachment"), ("kind", .string(kind)), ("item", "a")] + fields.members))
}

@Suite struct AttachmentTests {
  @Test func aRodIsASimplePendulum() throws {
    let lab = try Lab(
      ["a": [200 * sin(0.1), 200 * cos(0.1)]], ["g": gravity("a"), "t": tie("rod", ["anchor": [0, 0]])])
    let period = try lab.period(within: 10) { try lab.position("a").x }
    expect(period, near: 2 * .pi * (200.0 / 1000).squareRoot() * (1 + 0.01 / 16), within: 0.002)
    expect(try lab.position("a").length, near: 200, within: 0.1)
  }

  @Test func aPinIsAPhysicalPendulum() throws {
    let lab = try Lab(["a": [2, 50, 20, 100]], ["g": gravity("a"), "t": tie("pin", ["anchor": [0, 0]])])
    let gyration: Double = (400 + 10000) / 12 + 2500
    expect(
      try lab.period(within: 8) { try lab.position("a").x }, near: 2 * .pi * (gyration / 50000).squareRoot(),
      within: 0.003)
  }

  @Test(arguments: [0.5, 2.0]) func anUndampedSpringKeepsItsFrequencyAndItsSwing(frequency: Double) throws {
    let spring = tie("spring", ["anchor": [0, 0], "length": 200, "frequency": .number(frequency)])
    let lab = try Lab(["a": [250, 0]], ["t": spring])
    expect(try lab.period(within: 6) { try lab.position("a").x - 200 }, near: 1 / frequency, within: 0.002)
    expect(try lab.position("a").x, near: 250, within: 9)
  }

  @Test func aDampedSpringDecaysByItsRatio() throws {
    let lab = try Lab(["a": [300, 0]], ["t": tie("spring", ["anchor": [0, 0], "length": 200, "damping": 0.1])])
    lab.run(2)
    expect(try lab.position("a").x - 200, near: 100 * exp(-0.1 * 2 * .pi * 2), within: 1)
  }

  @Test func aSpringWithNoLengthSwingsThroughItsAnchor() throws {
    let lab = try Lab(["a": [100, 0]], ["t": tie("spring", ["anchor": [0, 0], "length": 0])])
    lab.run(0.5)
    expect(try lab.position("a").x, near: -100, within: 1)
  }

  @Test func aVeryStiffSpringIsStable() throws {
    let spring = tie("spring", ["anchor": [0, 0], "length": 100, "frequency": 500, "offset": [-10, 0]])
    let lab = try Lab(["a": [150, 0]], ["t": spring, "i": behavior("item", ["a"], ["resistance": 5])])
    lab.run(3)
    expect(try lab.position("a"), near: Point(110, 0), within: 0.5)
  }

  @Test func aLimitIsSlackUntilItsLength() throws {
    let lab = try Lab(["a": [0, -50]], ["g": gravity("a"), "t": tie("limit", ["anchor": [0, 0], "length": 150])])
    lab.run(0.5)
    expect(try lab.item("a").velocity.y, near: 500, within: 0.1)
    lab.run(2)
    expect(try lab.position("a"), near: Point(0, 150), within: 0.5)
  }

  @Test func fixedItemsMoveAsOneBody() throws {
    let lab = try Lab(
      ["a": [0, 0], "b": [40, 0]],
      ["t": tie("fixed", ["to": "b"]), "i": behavior("item", ["a"], ["addVelocity": [0, 400]])])
    lab.run(20)
    let (a, b) = (try lab.item("a").pose, try lab.item("b").pose)
    #expect(abs(a.rotation) > 64, "it has been unwound")
    expect(a.rotation, near: b.rotation, within: 0.01)
    expect(b.position - a.position, near: Point(cos(a.rotation), sin(a.rotation)) * 40, within: 0.5)
    expect((a.position + b.position) / 2, near: Point(20, 4000), within: 1)
  }

  @Test func frictionTorqueBrakesAPinEvenly() throws {
    let lab = try Lab(
      ["a": [0, 0, 100, 100]],
      [
        "t": tie("pin", ["anchor": [0, 0], "frictionTorque": 0.5]),
        "i": behavior("item", ["a"], ["addAngularVelocity": 5]),
      ])
    lab.run(1)
    expect(try lab.item("a").angularVelocity, near: 5 - 0.5 * 6, within: 0.01)
  }

  @Test func aPinStopsAtItsRange() throws {
    let lab = try Lab(
      ["a": [50, 0, 100, 10]], ["g": gravity("a"), "t": tie("pin", ["anchor": [0, 0], "range": [0, "30deg"]])])
    lab.run(3)
    expect(try lab.item("a").pose.rotation, near: .pi / 6, within: 0.01)
  }

  @Test func aSlidingItemFollowsItsChannelToTheEnd() throws {
    let channel = tie("sliding", ["anchor": [0, 0], "axis": [4, 3], "range": [-10, 200]])
    let lab = try Lab(["a": [0, 0]], ["g": gravity("a"), "t": channel])
    lab.run(0.5)
    expect(try lab.item("a").velocity, near: Point(0.8, 0.6) * 300, within: 0.1)
    lab.run(2)
    expect(try lab.position("a"), near: Point(160, 120), within: 0.5)
  }

  @Test(arguments: ["rod", "limit", "fixed", "pin", "spring"])
  func movingTheAnchorDragsTheItem(kind: String) throws {
    let lab = try Lab(["a": [0, 0]], ["t": tie(kind, ["anchor": [50, 0], "damping": 1])])
    lab.run(1)
    try lab.set(["t": tie(kind, ["anchor": [250, 0], "damping": 1])])
    lab.run(3)
    expect(try lab.position("a"), near: Point(200, 0), within: 1)
  }

  @Test func anAttachmentWaitsWhileItsOtherEndIsGone() throws {
    let lab = try Lab(["a": [0, 100], "b": [0, 0]])
    try lab.set(["g": gravity("a"), "t": tie("rod", ["to": "b"]), "i": behavior("item", ["b"], ["anchored": true])])
    lab.run(1)
    expect(try lab.position("a").y, near: 100, within: 0.1)
    lab.layers["b"] = nil
    try lab.set()
    lab.run(1)
    expect(try lab.item("a").velocity.y, near: 1000, within: 0.1)
  }

  @Test func aHeldPendulumPointsAtTheFingerAndIsStill() throws {
    let lab = try Lab(["a": [0, 100]], ["g": gravity("a"), "t": tie("rod", ["anchor": [0, 0]])])
    lab.world.hold(try lab.item("a"), at: Point(400, 300))
    lab.run(4)
    expect(try lab.position("a"), near: Point(80, 60), within: 1)
    #expect(lab.world.isAtRest)
  }
}
