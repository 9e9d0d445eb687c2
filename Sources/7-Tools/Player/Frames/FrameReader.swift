import CGStreamer
import PlayerProtocol

/// Takes a pipeline's frames in order, with times that count from the first, and finds the exact frame for a time.
final class FrameReader {
  struct Frame {
    let sample: Sample
    var time: Double
    let endTime: Double
  }

  /// In seconds, for a stream that says nothing about time.
  private static let defaultFrameDuration: Double = 0.04
  /// In seconds. Decoding up to a time this near is as quick as a seek.
  private static let shortestSeek: Double = 0.25
  /// In seconds. After a seek that went too far, the next aims so much earlier, and then twice as much each time.
  private static let firstRetreat: Double = 1
  /// In seconds.
  private static let largestRounding: Double = 0.001

  /// The stream's time of the first frame.
  private(set) var origin: Double = 0
  /// Whether the stream has a frame rate and timestamps.
  private(set) var hasRegularTimes: Bool = false

  private let pipeline: DecodingPipeline
  private let wait: () throws -> Void
  /// Frames that have been pulled and put back.
  private var ahead: [Frame] = []
  private var lastEndTime: Double = 0

  /// Waits for the first frame. `wait` returns when the pipeline may have done something.
  init(pipeline: DecodingPipeline, wait: @escaping () throws -> Void) throws {
    self.pipeline = pipeline
    self.wait = wait
    guard let first = try pullSample() else { throw DecodingError("it has no frame") }
    origin = first.time ?? 0
    hasRegularTimes = first.time != nil && first.framePeriod != nil
    ahead = [timed(first)]
  }

  var duration: Double? { pipeline.duration.map { bounded($0 - origin) } }

  /// Nil at the end.
  func next() throws -> Frame? { try ahead.isEmpty ? pullSample().map(timed) : ahead.removeFirst() }

  /// Makes the frame that is shown at `start` the next one. That is the last frame if the source ends earlier.
  func skip(to start: Double) throws {
    guard start > 0 else { return }
    let goal = start + PlayerRequest.timeTolerance
    if start >= Self.shortestSeek { try seek(toOrBefore: min(goal, duration ?? goal)) }
    guard var shown = try next() else { throw DecodingError("it has no frame after a seek") }
    while let frame = try next() {
      guard frame.time <= goal else {
        ahead = [frame]
        break
      }
      shown = frame
    }
    shown.time = min(shown.time, start)
    ahead.insert(shown, at: 0)
  }

  /// Some demuxers land on the next keyframe, and any finds nothing after the last frame.
  private func seek(toOrBefore goal: Double) throws {
    var retreat = 0.0
    while case let aim = max(goal - retreat, 0), pipeline.seek(to: aim > 0 ? origin + aim : 0) {
      ahead = []
      lastEndTime = aim
      ahead = try next().map { [$0] } ?? []
      if aim == 0 || ahead.contains(where: { $0.time <= goal + Self.largestRounding }) { return }
      retreat = max(2 * retreat, Self.firstRetreat)
    }
  }

  private func pullSample() throws -> Sample? {
    while true {
      if let sample = try pipeline.pull() { return sample }
      if pipeline.hasEnded { return nil }
      try wait()
    }
  }

  private func timed(_ sample: Sample) -> Frame {
    let period = sample.framePeriod
    let time = sample.time.map { $0 - origin } ?? lastEndTime
    let endTime = time + (sample.duration ?? period ?? Self.defaultFrameDuration)
    lastEndTime = bounded(Self.snapped(endTime, to: period))
    return Frame(sample: sample, time: min(bounded(Self.snapped(time, to: period)), lastEndTime), endTime: lastEndTime)
  }

  /// Undoes a container's rounding, which would add up over many loops.
  private static func snapped(_ time: Double, to period: Double?) -> Double {
    guard let period, case let exact = (time / period).rounded() * period else { return time }
    return abs(exact - time) <= largestRounding ? exact : time
  }

  private func bounded(_ time: Double) -> Double { min(max(time, 0), PlayerRequest.latestTime) }
}

extension Sample {
  fileprivate var framePeriod: Double? {
    var frames: gint = 0
    var seconds: gint = 0
    gst_structure_get_fraction(gst_caps_get_structure(caps, 0), "framerate", &frames, &seconds)
    return frames > 0 ? Double(seconds) / Double(frames) : nil
  }
}
