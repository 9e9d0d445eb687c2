import Layers
import Platform
import Testing

@testable import Engine

/// Each commit takes a millisecond, and a frame allows a third of its 20 ms for them.
@Suite struct BackPressureTests {
  private static let commitsPerFrame = 7

  private let rig: Rig

  init() throws {
    rig = try Rig()
    try rig.animate(seconds: 100)
    rig.run(for: 0.505)
    rig.simulator.commitCost = 0.001
    rig.events = []
    rig.painter.starts = []
  }

  private func askForPosition() throws -> Lock<[ValueAnswer]> {
    let query = try rig.model.valueQuery(scene: "main", id: "a", keyPath: "position.x")
    return rig.ask { .value(query, $0) }
  }

  private func position(in answers: Lock<[ValueAnswer]>) -> Double? {
    if case .path(_, _, let model, _) = answers.withLock({ $0.first }) { model.vector.x } else { nil }
  }

  @Test(arguments: [0, 1, 10, 300]) func aFloodDelaysItselfAndNotTheFrames(commitsPerQuery: Int) throws {
    let before = rig.simulator.commits
    var answers: [(wanted: Double, got: Lock<[ValueAnswer]>)] = []
    for x in 1...300 {
      rig.send(.activate(try rig.moving(to: x)))
      if x.isMultiple(of: commitsPerQuery) { answers.append((Double(x), try askForPosition())) }
    }
    rig.run(for: 10 * FakeDisplay.period)
    // The frame before the flood may have left its budget to the first queries.
    let budgets = (rig.simulator.commits - before) / Self.commitsPerFrame
    #expect(budgets >= 9 && budgets <= rig.painter.starts.count + 1)
    rig.run(for: 1)
    #expect(rig.simulator.commits - before == 300)
    #expect(rig.frames.count(where: \.missed) <= 1 && rig.frames.count >= 58)
    #expect(answers.map { position(in: $0.got) } == answers.map(\.wanted), "a query sees exactly the commits before it")
  }

  @Test func aQueryBehindOneCommitDoesNotWaitForAFrame() throws {
    rig.send(.activate(try rig.moving(to: 3)))
    let answers = try askForPosition()
    rig.run(for: 0.002)
    #expect(position(in: answers) == 3 && rig.frames.isEmpty)
  }

  @Test func aCommitThatIsLargerThanTheBudgetStillTakesEffect() throws {
    let before = rig.simulator.commits
    rig.simulator.commitCost = 1
    for x in 1...3 { rig.send(.activate(try rig.moving(to: x))) }
    rig.run(for: 3)
    #expect(rig.simulator.commits - before == 3 && rig.painter.starts.count == 3)
  }

  @Test func whereDrawingIsSlowCommitsGetAsMuchTime() throws {
    rig.painter.nextCost = 0.0505
    rig.run(for: 0.02)
    let before = rig.simulator.commits
    for x in 1...300 { rig.send(.activate(try rig.moving(to: x))) }
    rig.run(for: 0.03)
    #expect(rig.simulator.commits - before == 51)
  }
}
