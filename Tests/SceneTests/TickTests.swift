import Layers
import Stage
import Testing

private final class TickCounter: Simulator {
  var ticks: [Int] = []
  let isActive = true

  func note(_ change: NodeChange, on node: Node, in stage: Stage) {}
  func tick(to time: Double, in stage: Stage) { ticks.append(Int((time * Stage.ticksPerSecond).rounded())) }
  func present(fraction: Double, in stage: Stage) {}
}

@Suite struct TickTests {
  private let stage = Stage()
  private let counter = TickCounter()

  init() { stage.simulators = [counter] }

  @Test func everyTickRunsOnceHoweverTimeIsStepped() {
    for time in [0.001, 0.002, 0.3, 0.3, 1] { stage.advance(to: time) }
    #expect(counter.ticks == Array(1...120))
  }

  @Test func ticksBeyondTheMostAreDroppedAndNotMadeUp() {
    stage.advance(to: 1, mostTicks: 3)
    stage.advance(to: 1 + Stage.tickDuration)
    #expect(counter.ticks == [118, 119, 120, 121])
  }

  @Test func ticksThatThereIsNoTimeForAreDroppedAndNotMadeUp() {
    stage.advance(to: 1) { counter.ticks.count == 2 }
    stage.advance(to: 1 + Stage.tickDuration)
    #expect(counter.ticks == [1, 2, 121])
  }
}
