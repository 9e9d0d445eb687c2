import Dynamics
import Geometry
import Glibc
import Testing
import Wire

/// The item has mass 2 and charge 1, and starts 200 pt to the right of the field.
@Suite struct FieldTests {
  private func lab(_ field: JSONObject, velocity: JSON = [0, 0]) throws -> Lab {
    try Lab(
      ["a": [300, 50, 100, 100]],
      [
        "f": behavior("field", ["a"], JSONObject([("position", [100, 50])] + field.members)),
        "i": behavior("item", ["a"], ["density": 2, "charge": 1, "addVelocity": velocity]),
      ])
  }

  private static let accelerations: [(JSONObject, Point)] = [
    (["kind": "linearGravity", "direction": [1, 1], "strength": 0.5], Point(500, 500)),
    (["kind": "radialGravity"], Point(-1000, 0)),
    (["kind": "radialGravity", "falloff": 2], Point(-250, 0)),
    (["kind": "radialGravity", "falloff": 1, "minimumRadius": 400], Point(-250, 0)),
    (["kind": "spring", "strength": 3], Point(-300, 0)),
    (["kind": "electric", "strength": 4], Point(200, 0)),
    (["kind": "vortex", "strength": 4], Point(0, 200)),
    (["kind": "linearGravity", "region": 199], .zero),
    (["kind": "linearGravity", "region": 201], Point(0, 1000)),
    (["kind": "linearGravity", "region": [398, 50]], .zero),
    (["kind": "linearGravity", "region": [150, -10, 100, 20]], Point(0, 1000)),
    (["kind": "linearGravity", "region": ["radius": 199, "inverse": true]], Point(0, 1000)),
    (["kind": "linearGravity", "region": "M0 0 300 -50 300 50"], Point(0, 1000)),
    (["kind": "linearGravity", "region": "M0 0 300 10 300 50"], .zero),
    (["kind": "magnetic"], .zero), (["kind": "turbulence"], .zero),
  ]

  @Test(arguments: accelerations)
  func accelerationFromRest(field: JSONObject, acceleration: Point) throws {
    let lab = try lab(field)
    lab.run(World.tick)
    expect(try lab.item("a").velocity / World.tick, near: acceleration, within: 0.01)
  }

  @Test func aVelocityFieldSetsTheVelocity() throws {
    let lab = try lab(["kind": "velocity", "direction": [0, 80]], velocity: [500, 0])
    lab.run(1)
    expect(try lab.position("a"), near: Point(300, 130), within: 0.01)
  }

  @Test func aSpringFieldSwingsAsHookeSays() throws {
    let lab = try lab(["kind": "spring", "strength": 50])
    expect(try lab.period(within: 5) { try lab.position("a").x - 100 }, near: 2 * .pi / 5, within: 0.001)
  }

  @Test func radialGravityHoldsACircularOrbit() throws {
    let lab = try lab(["kind": "radialGravity", "falloff": 2], velocity: [0, .number((250.0 * 200).squareRoot())])
    try lab.run(12) { expect(try (lab.position("a") - Point(100, 50)).length, near: 200, within: 1.5) }
  }

  @Test func aMagneticFieldTurnsWithoutWork() throws {
    let lab = try lab(["kind": "magnetic", "strength": .number(2 * .pi)], velocity: [100, 0])
    lab.run(1)
    expect(try lab.item("a").velocity, near: Point(-100, 0), within: 0.01)
    expect(try lab.position("a"), near: Point(300, 50 + 200 / .pi), within: 1)
  }

  @Test func dragDecaysExponentially() throws {
    let lab = try lab(["kind": "drag", "strength": 3], velocity: [200, 0])
    lab.run(1)
    expect(try lab.item("a").velocity.x, near: 200 * exp(-1.5), within: 0.01)
  }

  @Test func noiseWandersWithinItsStrengthAndNeverRests() throws {
    let lab = try lab(["kind": "noise", "strength": 2])
    var (last, strongest) = (Point.zero, 0.0)
    try lab.run(5) {
      let velocity = try lab.item("a").velocity
      strongest = max(strongest, (velocity - last).length / World.tick)
      last = velocity
    }
    #expect(strongest > 30 && strongest < 100 * 2.0.squareRoot() && !lab.world.isAtRest)
  }

  @Test func turbulenceGrowsWithSpeed() throws {
    let changes = try [100.0, 300].map { speed in
      let lab = try lab(["kind": "turbulence", "strength": 10], velocity: [.number(speed), 0])
      lab.run(World.tick)
      return try lab.item("a").velocity - Point(speed, 0)
    }
    #expect(changes[0].length > 0.1)
    expect(changes[1], near: changes[0] * 3, within: 0.001)
  }
}
