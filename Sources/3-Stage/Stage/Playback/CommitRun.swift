import Geometry
import Layers
import Memory
import Motion

/// The animations that one commit started. With a name it is a property animator, and has a clock of its own.
final class CommitRun {
  private enum Pacing {
    case natural, scrubbing
    case resumed(elapsed: Double)
  }

  let number: Int
  let name: String?
  let start: Double
  /// Playbacks that have yet to end, endless ones aside.
  var unfinished: Int = 0
  var endless: Int = 0
  var allFinished: Bool = true
  var hasCompleted: Bool = false
  var lastEnd: Double
  /// The nodes that it has playbacks on; kept only with a name.
  var nodes: [Node] = []
  /// From `start` to the end of the last playback that has one.
  var duration: Double = 0
  /// One run of the longest endless playback, which `fraction` scrubs if there is no other.
  var cycle: Double = 0
  /// Once it has been controlled, its playbacks hold their ends and end together.
  private(set) var isControlled: Bool

  private var isPaused: Bool
  private var isReversed = false
  private var speed = 1.0
  private var pacing = Pacing.natural
  private var anchor: (time: Double, elapsed: Double)
  /// As `Transaction.needsRewind`.
  let needsRewind: Bool
  /// It is back at its start, and stays there until the model has taken back the rest of the commit.
  private(set) var awaitsRewind: Bool = false
  /// The playbacks that it has on nodes, ended or not.
  var playbackCount: Int = 0
  private let memory: Reservation?

  init(_ transaction: Transaction, at time: Double) {
    number = transaction.number
    name = transaction.name
    start = time
    lastEnd = time
    isPaused = transaction.isPaused
    isControlled = transaction.isPaused
    anchor = (time, 0)
    needsRewind = transaction.needsRewind
    memory = transaction.playbackMemory
  }

  func updateMemory() { memory?.charge(total: playbackCount * Footprint.playback) }

  func awaitRewind(since time: Double) {
    awaitsRewind = true
    isPaused = true
    anchor = (time, 0)
    lastEnd = time
  }

  var rate: Double { isPaused ? 0 : isReversed ? -speed : speed }

  func elapsed(at time: Double) -> Double {
    let elapsed = anchor.elapsed + (time - anchor.time) * rate
    return elapsed.clamped(0, isControlled && endless == 0 ? duration : .infinity)
  }

  /// When a controlled run gets to the end that it is heading for.
  var arrival: Double {
    guard isControlled, rate < 0 || (rate > 0 && unfinished > 0) else { return .infinity }
    return anchor.time + max(((rate < 0 ? 0 : duration) - anchor.elapsed) / rate, 0)
  }

  func control(_ control: AnimatorControl, at time: Double) {
    anchor = (time, elapsed(at: time))
    isControlled = true
    isPaused = control.isPaused ?? isPaused
    isReversed = control.isReversed ?? isReversed
    speed = control.speed ?? speed
    if let fraction = control.fraction {
      anchor.elapsed = fraction * (duration > 0 ? duration : cycle)
      pacing = .scrubbing
    }
    if case .scrubbing = pacing, !isPaused { pacing = .resumed(elapsed: anchor.elapsed) }
    if let position = control.finish, position != .current { anchor.elapsed = position == .start ? 0 : duration }
  }

  func pacing(of timing: MediaTiming, on clock: TimeMap) -> Track.Pacing {
    switch pacing {
    case .natural: .natural
    case .scrubbing: .linear
    case .resumed(let elapsed): .resumed(from: timing.moment(at: clock.local(start + elapsed)).time / timing.duration)
    }
  }
}
