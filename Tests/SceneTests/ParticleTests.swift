import Geometry
import Layers
import Stage
import Testing

@Suite struct ParticleTests {
  private func emitter(_ members: String = "'seed': 0", cell: String) throws -> Rig {
    try Rig(a: "'type': 'emitter', \(members), 'emitterCells': [{'name': 'c', \(cell)}]")
  }

  /// Where the living particles of a cell are, oldest first.
  private func places(_ rig: Rig, at time: Double, pool: Int = 0) throws -> [SIMD3<Double>] {
    rig.go(to: time)
    let system = try #require(rig.node("a").particles)
    return system.pools[pool].particles.filter { $0.birth <= system.shownAge && system.shownAge < $0.death }
      .map { SIMD4<Double>($0.place(at: Float(system.shownAge - $0.birth))).xyz }
  }

  @Test func particlesAreBornAtTheirRateFlyAndDie() throws {
    let rig = try emitter(
      "'emitterPosition': [10, 20], 'birthRate': 2",
      cell: "'birthRate': 1, 'lifetime': 1, 'velocity': 100, 'yAcceleration': 200")
    // Born at 1.5 and 2 s.
    expect(try places(rig, at: 2.1).flatMap { [$0.x, $0.y] }, [70, 56, 20, 21], within: 1e-3)
    try rig.set("'emitterCells.c.birthRate': 0", by: "false")
    #expect(try places(rig, at: 4).isEmpty)
    #expect(rig.stage.nextChange == nil)
  }

  @Test func theSeedFixesTheRandomness() throws {
    let runs = try [1, 1, 2].map { seed in
      try places(emitter("'seed': \(seed)", cell: "'birthRate': 20, 'lifetime': 2, 'velocityRange': 50"), at: 1)
    }
    #expect(runs[0] == runs[1] && runs[0] != runs[2])
  }

  @Test(arguments: [
    "point volume", "line outline", "rectangle points", "rectangle outline", "rectangle surface", "cuboid surface",
    "circle outline", "circle volume", "sphere surface",
  ])
  func particlesStartOnTheShape(shapeAndMode: String) throws {
    let words = shapeAndMode.split(separator: " ")
    let rig = try emitter(
      "'emitterShape': '\(words[0])', 'emitterMode': '\(words[1])', 'emitterSize': [40, 20], 'emitterDepth': 10",
      cell: "'birthRate': 1000, 'lifetime': 1")
    let points = try places(rig, at: 0.2)
    // 1 on the shape's edge, and less inside.
    let reaches: [Double] = points.map { point in
      let box: [Double] = [abs(point.x) / 20, abs(point.y) / 10, abs(point.z) / 5]
      if words[0] == "circle" || words[0] == "sphere" { return point.length / 40 }
      return words[1] == "points" ? min(box[0], box[1]) : max(box[0], box[1], box[2])
    }
    let isFilled = ["line outline", "rectangle surface", "circle volume"].contains(shapeAndMode)
    let wanted: [Double] = words[0] == "point" ? [0, 0] : isFilled ? [0, 1] : [1, 1]
    expect([reaches.min() ?? -1, reaches.max() ?? -1], wanted, within: isFilled ? 0.25 : 1e-5)
    #expect(reaches.allSatisfy { $0 <= 1 + 1e-5 })
    #expect(points.contains { $0.z != 0 } == (words[0] == "cuboid" || words[0] == "sphere"))
  }

  @Test func aNestedCellEmitsFromItsParentDuringItsWindow() throws {
    let spark = "{'birthRate': 10, 'lifetime': 5, 'beginTime': 0.5, 'duration': 0.25}"
    let rig = try emitter(
      cell: "'birthRate': 1, 'duration': 1.5, 'lifetime': 5, 'velocity': 100, 'emitterCells': [\(spark)]")
    expect(try places(rig, at: 3, pool: 1).map(\.x), [60, 70], within: 1e-3)
  }

  @Test(arguments: ["{}", "{'k': {'keyPath': 'emitterPosition.x', 'to': 90, 'duration': 2, 'repeatCount': 9}}"])
  func particlesDoNotDependOnHowTimeWasStepped(animations: String) throws {
    let runs = try [6.0, 0.37, 1.0 / 60].map { step in
      let rig = try emitter(
        "'animations': \(animations)", cell: "'birthRate': 33, 'lifetime': 0.5, 'velocity': 80, 'emissionRange': 6")
      for time in stride(from: step, to: 6, by: step) { rig.go(to: time) }
      return try places(rig, at: 6.004).flatMap { [$0.x, $0.y] }
    }
    #expect(runs[0].count > 20)
    for run in runs { expect(run, runs[0], within: 1e-3) }
  }

  @Test func birthsStopAtTheLimit() throws {
    let rig = try emitter(cell: "'lifetime': 9")
    // The model would refuse this rate, but an animation can reach it.
    rig.stage.limits.particles = 50
    try rig.animate("'keyPath': 'emitterCells.c.birthRate', 'from': 1e9, 'to': 1e9, 'updatesModel': true")
    #expect(try places(rig, at: 0.5).count == 50)
  }
}
