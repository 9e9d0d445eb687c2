import Geometry
import Layers
import Motion

struct Keyframe {
  var frame: Double
  var value: Value
  /// The way from the keyframe before.
  var curve: TimingFunction = .linear
}

/// Turns signals into keyframes.
///
/// Between two key times it tries the easing curves that start there, so a plain property keeps the keyframes that
/// its designer made. Where no curve fits, as along a motion path or under a time remap, it halves the interval until
/// straight lines do, or until it is as short as a frame of the display.
struct KeyframeFitter {
  /// In frames. A value may jump at a key time, so it is read just to either side.
  private static let margin: Double = KeyedNumbers.snapDistance / 10
  /// They are in no simple ratio, so that no periodic motion is at rest at all of them.
  private static let probes: [Double] = [0.47, 0.81, 0.19, 0.95, 0.06]
  private static let leastSamplesPerSecond: Double = 50
  /// Within the shortest interval a value jumps if, half way, it misses the line by this share of its change.
  private static let jumpShare: Double = 0.35

  /// The frames in which the signals can be seen.
  var shown: ClosedRange<Double>
  private let frames: Composition.Segment
  /// The shortest interval, in frames.
  private let step: Double
  private let budget: ImportBudget

  init(frames: Composition.Segment, frameRate: Double, _ budget: ImportBudget) {
    self.frames = frames
    self.budget = budget
    shown = frames.from...frames.to
    step = 1 / (Self.leastSamplesPerSecond / frameRate).rounded(.up)
  }

  /// What makes `path` follow the signal to within `tolerance`. Empty if that is its default throughout.
  func settings<Output: Interpolable>(_ path: PropertyPath, _ signal: Signal<Output>, tolerance: Double) throws
    -> [Setting]
  {
    let keys = try signal.fitted ?? fit(signal, tolerance: tolerance)
    signal.fitted = keys
    guard keys.contains(where: { $0.value != keys[0].value }) else { return Setting.constant(path, keys[0].value) }
    try budget.reserve(keys.count * Footprint.keyframe(of: path))
    let times = keys.map { (($0.frame - frames.from) / (frames.to - frames.from)).clamped(0, 1) }
    return [Setting(path: path, values: keys.map(\.value), times: times, curves: keys.dropFirst().map(\.curve))]
  }

  /// The part of `shown` from the first frame at which `isShown` holds to the last. Nil if there is none.
  func narrowed(to isShown: Signal<Bool>) -> KeyframeFitter? {
    let times = intervalEnds(of: isShown.keyTimes).map { $0.clamped(shown.lowerBound, shown.upperBound) }
    let visible = zip(times, times.dropFirst()).filter { $0 < $1 && isShown[($0 + $1) / 2] }
    guard let first = visible.first, let last = visible.last else { return nil }
    var fitter = self
    fitter.shown = first.0...last.1
    return fitter
  }

  private func fit<Output: Interpolable>(_ signal: Signal<Output>, tolerance: Double) throws -> [Keyframe] {
    var run = Run(signal: signal, tolerance: tolerance, step: step, budget: budget)
    if let value = signal.constant {
      try run.append(value, at: frames.from)
      return run.keys
    }
    let times = intervalEnds(of: signal.keyTimes)
    for (start, end) in zip(times, times.dropFirst()) {
      let first = signal[start + Self.margin]
      try run.append(first, at: start)
      try run.fit(
        from: (start, first), to: (end, signal[end - Self.margin]), curves: signal.keyTimes.curves[start] ?? [])
    }
    return run.keys
  }

  /// The key times in `shown` and the next one on either side, so that an eased stretch is not cut in two.
  private func intervalEnds(of keyTimes: KeyTimes) -> [Double] {
    budget.spend(keyTimes.curves.count)
    let all = keyTimes.curves.keys.sorted()
    let first = max(all.last { $0 <= shown.lowerBound } ?? shown.lowerBound, frames.from)
    let last = min(all.first { $0 >= shown.upperBound } ?? shown.upperBound, frames.to)
    var times = [first]
    for time in all where time > times[times.count - 1] + 2 * Self.margin && time < last - 2 * Self.margin {
      times.append(time)
    }
    return times + [last]
  }

  /// The keyframes of one signal, as they are found.
  private struct Run<Output: Interpolable> {
    typealias Sample = (frame: Double, value: Output)

    /// A difference below this share of the tolerance is rounding.
    private static var roundingShare: Double { 0.01 }

    let signal: Signal<Output>
    let tolerance: Double
    let step: Double
    let budget: ImportBudget
    private(set) var keys: [Keyframe] = []
    private var last: Output?
    private var isFlat: Bool = false

    init(signal: Signal<Output>, tolerance: Double, step: Double, budget: ImportBudget) {
      self.signal = signal
      self.tolerance = tolerance
      self.step = step
      self.budget = budget
    }

    mutating func fit(from start: Sample, to end: Sample, curves: [TimingFunction]) throws {
      try budget.check()
      if let curve = (curves + [.linear]).first(where: { fits($0, from: start, to: end) }) {
        return try append(end.value, at: end.frame, by: curve)
      }
      let middle = ((start.frame + end.frame) / 2 / step).rounded() * step
      guard middle > start.frame + margin, middle < end.frame - margin else { return try bridge(from: start, to: end) }
      let sample = (middle, signal[middle])
      try fit(from: start, to: sample, curves: [])
      try fit(from: sample, to: end, curves: [])
    }

    mutating func append(_ value: Output, at frame: Double, by curve: TimingFunction = .linear) throws {
      guard let previous = keys.last, let last, value.distance(to: last) <= tolerance * Self.roundingShare else {
        keys.append(Keyframe(frame: frame, value: value.value, curve: curve))
        self.last = value
        isFlat = false
        return try budget.reserve(for: keys[keys.count - 1].value)
      }
      guard frame > previous.frame else { return }
      if isFlat { keys.removeLast() }
      keys.append(Keyframe(frame: frame, value: previous.value))
      isFlat = true
    }

    private func fits(_ curve: TimingFunction, from start: Sample, to end: Sample) -> Bool {
      probes.allSatisfy { probe in
        budget.spend(1)
        let value = signal[start.frame.mixed(with: end.frame, by: probe)]
        return value.distance(fromMixOf: start.value, end.value, by: curve.progress(at: probe)) <= tolerance
      }
    }

    /// The shortest interval is a line, or a hold if the value jumps in it.
    private mutating func bridge(from start: Sample, to end: Sample) throws {
      let change = end.value.distance(to: start.value)
      let miss = signal[(start.frame + end.frame) / 2].distance(fromMixOf: start.value, end.value, by: 0.5)
      if !change.isFinite || (miss.isFinite && miss > change * jumpShare) { try append(start.value, at: end.frame) }
      try append(end.value, at: end.frame)
    }
  }
}
