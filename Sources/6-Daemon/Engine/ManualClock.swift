/// The clock of `--clock manual`, and the `advance` requests that it has yet to carry out.
public struct ManualClock {
  public enum Distance: Sendable {
    case seconds(Double)
    case frames(Int)
  }

  /// In hertz, while there is no output.
  static let defaultRefresh: Double = 60

  var advances: [(distance: Distance, reply: RenderRequest.Reply<Double>)] = []
  /// Frames are counted from `start` and not summed, so that sixty of them make exactly a second.
  private var start: Double = 0
  private var frames: Int = 0
  private var refresh: Double = defaultRefresh

  var time: Double { start + Double(frames) / refresh }

  mutating func jump(by seconds: Double) {
    start = time + seconds
    frames = 0
  }

  mutating func addFrame(refresh: Double) {
    if refresh != self.refresh { jump(by: 0) }
    self.refresh = refresh
    frames += 1
  }
}

// An `advance` goes one step for each turn of the loop, so that however long it takes, other clients are served.
extension RenderLoop {
  /// The most seconds of a simulation that one step runs.
  private static let longestSimulatedStep: Double = 0.5

  var canStepManualClock: Bool { manualClock?.advances.isEmpty == false && pacers.allSatisfy { $0.inFlight == nil } }

  func stepManualClock() {
    guard canStepManualClock, let (distance, reply) = manualClock?.advances.first else { return }
    let start = clock.now
    switch distance {
    case .frames(0):
      manualClock?.advances.removeFirst()
      publishEverything()
      reply(.success(stage.time))
    case .frames(let count):
      manualClock?.advances[0].distance = .frames(count - 1)
      let refresh =
        display.outputs.isEmpty ? ManualClock.defaultRefresh : display.outputs[display.defaultOutput].refresh
      manualClock?.addFrame(refresh: refresh)
      step(to: manualClock?.time ?? 0)
      drawEverywhere(simulatingSince: start, logsStillFrames: true)
    case .seconds(let seconds):
      let mustRunEveryTick = stage.simulators.contains { $0.isActive && $0.lookBack == .infinity }
      let slice = mustRunEveryTick ? min(seconds, Self.longestSimulatedStep) : seconds
      manualClock?.advances[0].distance = slice < seconds ? .seconds(seconds - slice) : .frames(0)
      manualClock?.jump(by: slice)
      step(to: manualClock?.time ?? 0)
      if slice == seconds { drawEverywhere(simulatingSince: start, logsStillFrames: false) }
    }
  }

  private func drawEverywhere(simulatingSince start: Double, logsStillFrames: Bool) {
    var start = start
    for output in pacers.indices where display.isReady(output) {
      if let still = drawFrame(on: output, simulatingSince: start), logsStillFrames { count(still, on: output) }
      start = clock.now
    }
  }
}
