import Motion

/// When each frame of an animated image is shown.
public struct FrameTimeline: Sendable {
  /// A frame, and the time during which it stays.
  public struct Position {
    public let frame: Int
    public let start: Double
    public let end: Double
  }

  /// In seconds from the start, when each frame gives way to the next.
  private let ends: [Double]
  private let ownPlays: Double

  /// There are at least two durations, and all are positive. A nil `plays` is for ever.
  public init(durations: [Double], plays: Int?) {
    ends = durations.reduce(into: []) { $0.append(($0.last ?? 0) + $1) }
    ownPlays = plays.map(Double.init) ?? .infinity
  }

  /// The first frame stays before the start, and the last one shown after the end. A negative `repeatCount` stands for
  /// the file's own.
  public func position(at time: Double, repeatCount: Double) -> Position {
    let length = ends[ends.count - 1]
    let total = length * (repeatCount < 0 ? ownPlays : repeatCount)
    let lastMoment = max(total - 2 * MediaTiming.tolerance, 0)
    let elapsed = (time + MediaTiming.tolerance).clamped(0, lastMoment)
    let cycleStart = (elapsed / length).rounded(.down) * length
    let frame = frame(at: elapsed - cycleStart)
    let start = cycleStart + (frame > 0 ? ends[frame - 1] : 0)
    let end = cycleStart + ends[frame]
    return Position(frame: frame, start: start > 0 ? start : -.infinity, end: end < lastMoment ? end : .infinity)
  }

  /// By bisection.
  private func frame(at time: Double) -> Int {
    var candidates = 0...ends.count - 1
    while candidates.count > 1 {
      let middle = (candidates.lowerBound + candidates.upperBound) / 2
      candidates = time < ends[middle] ? candidates.lowerBound...middle : middle + 1...candidates.upperBound
    }
    return candidates.lowerBound
  }
}

/// Decodes the coming frames of an animated image for one layer, and holds them. It lives on the render thread.
public protocol FramePrefetching: AnyObject {}
