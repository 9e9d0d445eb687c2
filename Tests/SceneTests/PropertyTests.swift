import Layers
import Stage
import Testing
import Wire

/// Rules that hold for any scene, tried on made-up ones. A failure names its seed.
@Suite struct PropertyTests {
  private static let start = Improviser.ids.map { "{'id': '\($0)'}" }.joined(separator: ", ")

  /// The tree of a node, and the numbers that the improviser can change in it.
  private func flattened(_ node: Node, _ values: (Node) -> LayerValues) -> (shape: String, numbers: [Double]) {
    let own = values(node)
    var numbers = own.matrix.numbers + [own.alpha, own[.cornerRadius], own.bounds.width, own.bounds.height]
    numbers += [own.color(.borderColor).red, own.color(.borderColor).alpha, own[.speed]]
    let parts = (Array(node.sublayers) + [node.mask].compactMap(\.self)).map { flattened($0, values) }
    let shape = "\(node.id ?? "-") \(own.type) \(node.mask != nil) \(parts.map(\.shape).joined(separator: ", "))"
    return ("(\(shape))", numbers + parts.flatMap(\.numbers))
  }

  private func expectSame(_ a: Rig, _ b: Rig, _ values: (Node) -> LayerValues, seed: UInt64) throws {
    let (first, second) = (flattened(try a.node("root"), values), flattened(try b.node("root"), values))
    try #require(first.shape == second.shape, "seed \(seed)")
    let error = zip(first.numbers, second.numbers).map { abs($0 - $1) / (1 + abs($0)) }.max() ?? 0
    try #require(error < 1e-6, "seed \(seed) at \(a.stage.time) s")
  }

  @Test(arguments: UInt64(1)...20)
  func theStateDoesNotDependOnHowTimeWasStepped(seed: UInt64) throws {
    var improviser = Improviser(seed: seed)
    let (leaping, creeping) = (try Rig(layers: Self.start), try Rig(layers: Self.start))
    for _ in 0..<30 {
      try improviser.commit(on: leaping, creeping)
      let target = leaping.stage.time + improviser.number(0, 0.8)
      leaping.go(to: target)
      while creeping.stage.time < target {
        creeping.go(to: min(creeping.stage.time + improviser.number(0, 0.1), target))
      }
      try expectSame(leaping, creeping, \.shown, seed: seed)
      try #require(leaping.takeEvents().sorted() == creeping.takeEvents().sorted(), "seed \(seed)")
    }
  }

  @Test(arguments: UInt64(1)...20)
  func anInterruptedAnimationNeverJumps(seed: UInt64) throws {
    var improviser = Improviser(seed: seed)
    let rig = try Rig()
    for _ in 0..<40 {
      let before = flattened(try rig.node("a"), \.shown).numbers
      let (change, action) = (improviser.assignment(), improviser.action())
      try rig.set(change, by: action)
      expect(flattened(try rig.node("a"), \.shown).numbers, before, "seed \(seed): \(change) by \(action)")
      rig.go(to: rig.stage.time + 1e-6)
      expect(flattened(try rig.node("a"), \.shown).numbers, before, within: 0.1, "seed \(seed): after \(change)")
      rig.go(to: rig.stage.time + improviser.number(0, 0.3))
    }
    rig.go(to: 1000)
    expect(flattened(try rig.node("a"), \.shown).numbers, flattened(try rig.node("a"), \.model).numbers)
  }

  @Test(arguments: UInt64(1)...20)
  func applyingADumpChangesNothing(seed: UInt64) throws {
    var improviser = Improviser(seed: seed)
    let (rig, untouched) = (try Rig(layers: Self.start), try Rig(layers: Self.start))
    for round in 1...20 {
      try improviser.commit(on: rig, untouched)
      let dump = try rig.dump()
      _ = rig.takeEvents()
      try rig.commit(["ops": [["op": "apply", "layer": JSON(parsing: dump.text)]]])
      try #require(rig.takeEvents().count == 1, "seed \(seed): nothing happens but the commit's completion")
      expect(try rig.dump().numbers, dump.numbers, within: 1e-9, "seed \(seed)")
      for each in [rig, untouched] { each.go(to: Double(round) * 0.13) }
      try expectSame(rig, untouched, \.shown, seed: seed)
    }
  }

  /// A new stage that is given only the model's dump must be the same as the one that saw every commit.
  @Test(arguments: UInt64(1)...20)
  func theStageKeepsInStepWithTheModel(seed: UInt64) throws {
    var improviser = Improviser(seed: seed)
    let rig = try Rig(layers: Self.start)
    var outcomes: Set<Bool> = []
    for _ in 0..<8 {
      for _ in 0..<8 {
        let before = try rig.dump()
        let isAccepted = try improviser.commit(on: rig)
        outcomes.insert(isAccepted)
        if !isAccepted { try #require(rig.dump() == before, "seed \(seed)") }
        rig.go(to: rig.stage.time + improviser.number(0, 0.2))
      }
      // Layers on their way out are on the stage alone.
      try? rig.commit("{'op': 'control', 'name': 'run', 'finish': 'end'}")
      rig.go(to: rig.stage.time + 1)
      let rebuilt = try Rig(layers: "")
      let params: JSON = ["ops": [["op": "apply", "layer": try rig.dump()]]]
      rebuilt.stage.activate(try #require(try rebuilt.transaction(params, isRestoring: true)), at: 0)
      try expectSame(rig, rebuilt, \.model, seed: seed)
      #expect(rig.model.layerCount == rebuilt.model.layerCount)
    }
    #expect(outcomes == [true, false])
  }
}
