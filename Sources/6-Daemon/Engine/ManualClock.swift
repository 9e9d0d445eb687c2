/// The clock of `--clock manual`, and the `advance` requests that it has yet to carry out.
public struct ManualClock {
  public enum Distance: Sendable {
    case seconds(Double)
    case frames(Int)
  }

  /// In hertz, while there is no output.
  static let defaultRefresh: Double = 60

  var advances: [(distance: Distance, reply: RenderRequest.Reply<Double>)] = []
  /// When the I/O thread has a change to make. Nil while the clock has stopped for that.
  var alarm: Double? = .infinity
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
  /// An alarm that comes from a date is no more exact than this.
  private static let alarmTolerance: Double = 1e-6

  var canStepManualClock: Bool {
    manualClock?.advances.isEmpty == false && manualClock?.alarm != nil && pacers.allSatisfy { $0.inFlight == nil }
  }

  func stepManualClock() {
    guard canStepManualClock, let (distance, reply) = manualClock?.advances.first else { return }
    let start = clock.now
    switch distance {
    case .frames(0):
      guard !stopsAtAlarm(by: stage.time, end: stage.time) else { return }
      manualClock?.advances.removeFirst()
      publishEverything()
      reply(.success(stage.time))
    case .frames(let count):
      let refresh =
        display.outputs.isEmpty ? ManualClock.defaultRefresh : display.outputs[display.defaultOutput].refresh
      let next = (manualClock?.time ?? 0) + 1 / refresh
      guard !stopsAtAlarm(by: next, end: next) else { return }
      manualClock?.advances[0].distance = .frames(count - 1)
      manualClock?.addFrame(refresh: refresh)
      step(to: manualClock?.time ?? 0)
      drawEverywhere(simulatingSince: start, logsStillFrames: true)
    case .seconds(let seconds):
      let mustRunEveryTick = stage.simulators.contains { $0.isActive && $0.lookBack == .infinity }
      let slice = mustRunEveryTick ? min(seconds, Self.longestSimulatedStep) : seconds
      let time = manualClock?.time ?? 0
      guard !stopsAtAlarm(by: time + slice, end: time + seconds) else { return }
      manualClock?.advances[0].distance = slice < seconds ? .seconds(seconds - slice) : .frames(0)
      manualClock?.jump(by: slice)
      step(to: manualClock?.time ?? 0)
      if slice == seconds { drawEverywhere(simulatingSince: start, logsStillFrames: false) }
    }
  }

  /// Moves the stage to an alarm that is due by `time`. The step that was about to be taken is taken afterwards.
  private func stopsAtAlarm(by time: Double, end: Double) -> Bool {
    guard let alarm = manualClock?.alarm, alarm <= time + Self.alarmTolerance else { return false }
    manualClock?.alarm = nil
    step(to: min(alarm, time))
    publishEverything()
    send(.alarm(time: max(alarm, stage.time), end: end))
    return true
  }

  private func drawEverywhere(simulatingSince start: Double, logsStillFrames: Bool) {
    var start = start
    for output in pacers.indices where display.isReady(output) {
      if let still = drawFrame(on: output, simulatingSince: start), logsStillFrames { count(still, on: output) }
      start = clock.now
    }
  }
}
