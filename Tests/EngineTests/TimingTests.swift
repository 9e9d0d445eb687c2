import Display
import Layers
import Stage
import Testing

@testable import Engine

@Suite struct TimingTests {
  private static let period = FakeDisplay.period

  @Test func aStillSceneSetsNoTimer() throws {
    let rig = try Rig()
    #expect(rig.loop.prepareToSleep() == nil)
    try rig.animate(seconds: 0.2)
    rig.run(for: 1)
    #expect(rig.frames.count >= 10 && rig.loop.prepareToSleep() == nil)
  }

  @Test func theLoopSleepsThroughADelay() throws {
    let rig = try Rig()
    try rig.animate(seconds: 0.1, delay: 5)
    rig.run(for: 1)
    let wake = try #require(rig.loop.prepareToSleep())
    expect([wake - rig.clock.now], allNear: 4, within: 2 * Self.period)
  }

  @Test func heartbeatsComeWhileNothingMoves() throws {
    let rig = try Rig(heartbeatInterval: 2)
    rig.run(for: 10)
    #expect(rig.events.count { if case .heartbeat = $0 { true } else { false } } == 5)
    #expect(rig.frames.isEmpty)
  }

  @Test func aChangeAfterARestIsDrawnAtOnceAndReportedWhenItIsOnScreen() throws {
    let rig = try Rig()
    rig.run(for: Self.period / 4)
    let transaction = try rig.moving(to: 5)
    let sent = rig.clock.now
    var presented: [Int] {
      rig.events.compactMap { if case .presented(let number, _, _) = $0 { number } else { nil } }
    }
    rig.send(.activate(transaction))
    rig.run(for: Self.period / 2)
    #expect(rig.painter.starts == [sent] && presented.isEmpty)
    rig.run(for: Self.period)
    #expect(presented == [transaction.number])
  }

  /// The scheduler allows 2 ms for waking up late.
  @Test func framesStartAsLateAsTheyCanAndAreSampledAtTheirVblanks() throws {
    let rig = try Rig()
    try rig.animate(seconds: 10)
    rig.run(for: 1)
    let leads = rig.painter.starts.dropFirst(3).map { ($0 / Self.period).rounded(.up) * Self.period - $0 }
    expect(leads, allNear: FakePainter.usualCost + 0.002)
    expect(rig.frames.dropFirst().map(\.time).differences, allNear: Self.period)
    #expect(rig.frames.count >= 49 && !rig.frames.contains(where: \.missed))
  }

  @Test(arguments: FrameRecord.Cause.allCases) func aMissedFrameNamesItsCause(cause: FrameRecord.Cause) throws {
    let rig = try Rig()
    try rig.animate(seconds: 10)
    rig.run(for: 0.505)
    let stall = 1.5 * Self.period
    switch cause {
    case .simulate:
      rig.simulator.commitCost = stall
      rig.send(.activate(try rig.moving(to: 1)))
    case .render: rig.painter.nextCost = stall
    case .present: rig.display.nextPresentCost = stall
    case .gpu:
      var cost = stall
      rig.display.gpuCost = { _ in exchange(&cost, with: 0) }
    case .schedule: rig.clock.now += stall
    }
    rig.run(for: 0.5)
    #expect(rig.frames.filter(\.missed).map(\.cause) == [cause])
  }

  @Test func aSimulationRunsEveryTickOnceWhateverTheRefreshRate() throws {
    let rig = try Rig()
    rig.run(for: 0.005)
    rig.simulator.isActive = true
    rig.run(for: 1)
    let ticks = rig.simulator.ticks
    #expect(ticks.count >= 120 && ticks == Array(ticks[0]..<ticks[0] + ticks.count))
  }

  @Test(arguments: [(0, 24), (0.03, 4)]) func afterAStallASimulationSlowsDown(tickCost: Double, ticks: Int) throws {
    let rig = try Rig()
    rig.simulator.isActive = true
    rig.run(for: 0.1)
    rig.simulator.ticks = []
    rig.simulator.tickCost = tickCost
    rig.clock.now += 10
    rig.run(for: 0)
    #expect(rig.simulator.ticks.count == ticks)
  }

  @Test func aCostlyCommitWaitsOneFrameRatherThanMakeAnAnimationStutter() throws {
    let rig = try Rig()
    try rig.animate(seconds: 10)
    rig.run(for: 0.51)
    var transaction = try rig.moving(to: 1)
    transaction.mayNeedShader = true
    let commits = rig.simulator.commits
    rig.send(.activate(transaction))
    rig.run(for: Self.period / 4)
    #expect(rig.simulator.commits == commits)
    rig.painter.nextCost = 0.8 * Self.period
    rig.run(for: 0.1)
    #expect(rig.simulator.commits == commits + 1 && !rig.frames.contains(where: \.missed))
  }

  @Test func onADarkOutputTimeGoesOnAndNothingIsDrawn() throws {
    let rig = try Rig()
    _ = rig.ask { .changeOutput(name: nil, OutputChange(isPowered: false), $0) }
    try rig.animate(seconds: 0.5)
    rig.run(for: 1)
    #expect(rig.frames.isEmpty && rig.loop.stage.animationCount == 0 && rig.turns < 40)
    let lit = rig.events.compactMap { if case .presented(_, _, let lit) = $0 { lit.contains(0) } else { nil } }
    #expect(lit == [false])
  }

  @Test func aManualClockMovesAndDrawsOnlyWhenItIsAdvanced() throws {
    let rig = try Rig(hasManualClock: true)
    try rig.animate(seconds: 10)
    rig.run(for: 5)
    #expect(rig.loop.stage.time == 0 && rig.frames.isEmpty && rig.loop.prepareToSleep() == nil)
    let first = rig.ask { .advance(.frames(50), $0) }
    let second = rig.ask { .advance(.seconds(0.25), $0) }
    rig.run(for: 5)
    #expect(first.withLock { $0 } == [1] && second.withLock { $0 } == [1.25])
    #expect(rig.frames.count == 51 && !rig.frames.contains(where: \.missed))
  }

  @Test func aManualClockDropsNoTickAndAnswersOthersMeanwhile() throws {
    let rig = try Rig(hasManualClock: true)
    rig.simulator.isActive = true
    rig.simulator.tickCost = 0.01
    let advanced = rig.ask { .advance(.seconds(10), $0) }
    rig.run(for: 1)
    let status = rig.ask { .status($0) }
    rig.run(for: 1)
    #expect(status.withLock { $0.count } == 1 && advanced.withLock { $0.isEmpty })
    rig.run(for: 20)
    #expect(rig.simulator.ticks == Array(1...1200))
  }
}
