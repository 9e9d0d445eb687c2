import Geometry
import Layers
import Stage
import Testing

@Suite struct AdditiveTests {
  @Test(arguments: ["position.x", "cornerRadius", "bounds.size.width", "transform.rotation.z", "frame.origin.y"])
  func aChangeAddsToThoseUnderWay(keyPath: String) throws {
    for isFirstAdditive in [false, true] {
      let rig = try Rig()
      try rig.set(
        "'\(keyPath)': 100", by: "{'duration': 1, 'timingFunction': 'linear', 'additive': \(isFirstAdditive)}")
      rig.go(to: 0.5)
      try rig.set("'\(keyPath)': 60", by: "{'duration': 1, 'timingFunction': 'linear', 'additive': true}")
      expect(try rig.samples(keyPath, at: 0.5, 0.75, 1, 2), [50, 65, 80, 60], keyPath)
    }
  }

  /// A symmetric curve lags a ramp by half its duration.
  @Test(arguments: [30.0, 400]) func aValueThatIsFedOftenKeepsUp(rate: Double) throws {
    let rig = try Rig(
      a: "'actions': {'position': {'duration': 0.2, 'timingFunction': 'easeInEaseOut', 'additive': true}}")
    for step in 1...Int(rate / 2) {
      rig.go(to: Double(step) / rate)
      try rig.set("'position.x': \(100 * Double(step) / rate)")
    }
    expect(try rig.shown("position.x"), [40 - 50 / rate], within: 0.5)
  }

  @Test(arguments: UInt64(1)...20) func nothingJumpsAndAllEndsOnTheModel(seed: UInt64) throws {
    var improviser = Improviser(seed: seed)
    let rig = try Rig()
    func numbers(_ values: LayerValues) -> [Double] {
      values.matrix.numbers + [values[.opacity], values.bounds.width, values.color(.borderColor).red]
    }
    for _ in 0..<40 {
      let before = numbers(try rig.node("a").shown)
      let change = improviser.assignment()
      try rig.set(change, by: "{'duration': 1, 'additive': \(improviser.chance(0.8))}")
      expect(numbers(try rig.node("a").shown), before, "seed \(seed): \(change)")
      rig.go(to: rig.stage.time + improviser.number(0, 0.3))
    }
    rig.go(to: 1000)
    expect(numbers(try rig.node("a").shown), numbers(try rig.node("a").model))
  }
}
