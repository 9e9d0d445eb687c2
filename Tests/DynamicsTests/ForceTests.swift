import Dynamics
import Geometry
import Glibc
import Testing
import Wire

@Suite struct ForceTests {
  @Test func fallFollowsTheParabola() throws {
    let lab = try Lab(["a": [0, 0]], ["g": behavior("gravity", ["a"], ["direction": [0.5, -2]])])
    lab.run(1)
    expect(try lab.item("a").velocity, near: Point(500, -2000), within: 0.1)
    // The integrator leads by half a step.
    expect(try lab.position("a"), near: Point(250, -1000) * (1 + World.tick), within: 0.1)
  }

  @Test func anItemThatFallsForEverIsLeftBehind() throws {
    let lab = try Lab(["a": [0, 0]], ["g": gravity("a")])
    lab.run(60)
    #expect(lab.world.isAtRest)
    lab.world.teleport(try lab.item("a"), to: Pose(position: .zero))
    lab.run(0.5)
    expect(try lab.item("a").velocity.y, near: 500, within: 0.1)
  }

  @Test(
    arguments: [
      ([100, 100], "rectangle", 1, 1), ([50, 100], "rectangle", 4, 2), ([100, 100], "ellipse", 1, Double.pi / 4),
      ([200, 100], "ellipse", 1, Double.pi / 2), ([10, 10], "M-50 50 0-50 50 50Z", 1, 0.5),
    ] as [([Double], String, Double, Double)])
  func massIsAreaTimesDensity(size: [Double], shape: String, density: Double, mass: Double) throws {
    let lab = try Lab(
      ["a": [0, 0] + size],
      [
        "p": behavior("push", ["a"], ["direction": [0, 1]]),
        "q": behavior("item", ["a"], ["shape": .string(shape), "density": .number(density)]),
      ])
    lab.run(1)
    expect(try lab.item("a").velocity.y, near: 100 / mass, within: 0.01)
  }

  @Test func anInstantaneousPushActsOnceEachTimeItIsSet() throws {
    let push = behavior("push", ["a"], ["mode": "instantaneous", "direction": [2, 0], "offset": [0, -10]])
    let lab = try Lab(["a": [0, 0, 100, 100]], ["p": push])
    lab.run(1)
    try lab.set()
    expect(try lab.item("a").velocity, near: Point(200, 0), within: 0.01)
    expect(try lab.item("a").angularVelocity, near: 200 * 10 / (20000.0 / 12), within: 0.001)
    try lab.set(["p": push])
    expect(try lab.item("a").velocity.x, near: 400, within: 0.01)
  }

  @Test func anInactivePushDoesNothing() throws {
    let lab = try Lab(["a": [0, 0]], ["p": behavior("push", ["a"], ["direction": [1, 0], "active": false])])
    lab.run(1)
    #expect(try lab.position("a") == .zero && lab.world.isAtRest)
  }

  @Test func aWeakForceIsNotMistakenForRest() throws {
    let lab = try Lab(["a": [0, 0, 100, 100]], ["p": behavior("push", ["a"], ["direction": [0.01, 0]])])
    lab.run(4)
    expect(try lab.position("a").x, near: 8, within: 0.05)
  }

  @Test func resistanceDecaysExponentially() throws {
    let fields: JSONObject = [
      "addVelocity": [300, 0], "addAngularVelocity": 6, "resistance": 2, "angularResistance": 1,
    ]
    let lab = try Lab(["a": [0, 0]], ["i": behavior("item", ["a"], fields)])
    lab.run(1)
    expect(try lab.item("a").velocity.x, near: 300 * exp(-2), within: 1)
    expect(try lab.item("a").angularVelocity, near: 6 * exp(-1), within: 0.02)
  }

  @Test func aSpinKeepsItsRateAndCountsItsTurns() throws {
    let lab = try Lab(["a": [0, 0]], ["i": behavior("item", ["a"], ["addAngularVelocity": 100])])
    lab.run(60)
    expect(try lab.item("a").pose.rotation, near: 6000, within: 0.05)
  }

  @Test func anItemTurnsAboutItsCentreWhateverItsAnchorPoint() throws {
    let lab = try Lab(["a": [0, 0, 40, 20]])
    lab.layers["a"]?.anchorPoint = .zero
    try lab.set(["i": behavior("item", ["a"], ["addAngularVelocity": "0.5turn"])])
    lab.run(1)
    expect(try lab.position("a"), near: Point(40, 20), within: 0.01)
  }

  @Test func anchoredAndUprightItemsResist() throws {
    let lab = try Lab(
      ["a": [0, 0], "b": [0, 0]],
      [
        "a": behavior("item", ["a"], ["anchored": true]), "b": behavior("item", ["b"], ["allowsRotation": false]),
        "p": behavior("push", ["a", "b"], ["direction": [1, 0], "offset": [0, 5]]),
      ])
    lab.run(0.5)
    #expect(try lab.item("a").pose == Pose(position: .zero))
    #expect(try lab.item("b").pose.rotation == 0 && lab.position("b").x > 100)
  }

  @Test(arguments: [0, 0.5, 1]) func aSnapEndsUprightOnItsPoint(damping: Double) throws {
    let lab = try Lab(["a": [0, 0]])
    lab.layers["a"]?.pose.rotation = 7
    try lab.set([
      "g": gravity("a"), "s": ["type": "snap", "item": "a", "point": [200, 0], "damping": .number(damping)],
    ])
    var farthest = 0.0
    try lab.run(8) { farthest = max(farthest, try lab.position("a").x) }
    #expect(lab.world.isAtRest)
    expect(try lab.position("a"), near: Point(200, 0), within: 0.1)
    expect(try lab.item("a").pose.rotation, near: 0, within: 0.001)
    let ratio = 0.15 + 0.85 * damping
    expect(
      farthest - 200, near: damping == 1 ? 0 : 200 * exp(-.pi * ratio / (1 - ratio * ratio).squareRoot()), within: 3)
  }
}
