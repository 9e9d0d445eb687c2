import Geometry

/// Estimates a finger's velocity by a straight line fitted to its last tenth of a second.
struct VelocityTracker {
  /// A little more, so that rounding does not drop a sample that is exactly that old.
  private static let window: Double = 0.1 + 1e-6
  /// A finger that has not moved for this long has stopped.
  private static let pause: Double = 0.08
  /// Samples are kept no closer together than this, which bounds their number.
  private static let spacing: Double = 0.003
  /// In square seconds. Samples whose times vary less than this give no slope.
  private static let leastSpread: Double = 1e-9

  private var samples: [(point: Point, time: Double)] = []

  mutating func restart(at point: Point, time: Double) {
    samples.removeAll(keepingCapacity: true)
    samples.append((point, time))
  }

  mutating func add(_ point: Point, at time: Double) {
    let count = samples.count
    if count > 0, time <= samples[count - 1].time || (count > 1 && time - samples[count - 2].time < Self.spacing) {
      samples.removeLast()
    }
    samples.append((point, time))
    // Two always stay, for the sake of a source that reports seldom.
    while samples.count > 2, time - samples[0].time > Self.window { samples.removeFirst() }
  }

  func velocity(at now: Double) -> Point {
    guard let last = samples.last, now - last.time < Self.pause else { return .zero }
    let meanTime = samples.reduce(0) { $0 + ($1.time - last.time) } / Double(samples.count)
    var spread = 0.0
    var travel = Point.zero
    for sample in samples {
      let time = sample.time - last.time - meanTime
      spread += time * time
      travel = travel + (sample.point - last.point) * time
    }
    return spread > Self.leastSpread ? travel / spread : .zero
  }
}
