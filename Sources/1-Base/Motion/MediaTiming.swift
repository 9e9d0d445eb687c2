import Geometry

/// Maps a parent's time into one run of an animation, as `CAMediaTiming` does.
public struct MediaTiming: Equatable, Sendable {
  /// Times this close count as equal, so that an instant reached by adding up steps is the instant itself.
  @inlinable public static var tolerance: Double { 1e-8 }

  public var beginTime: Double = 0
  /// Of one run in one direction. Positive, and infinite for a spring that never settles.
  public var duration: Double
  /// Of all repeats together, before `speed` applies.
  public var activeDuration: Double
  /// A negative speed plays from the end to the start; zero holds the animation at `timeOffset`.
  public var speed: Double = 1
  public var timeOffset: Double = 0
  public var autoreverses: Bool = false
  public var fillsBackwards: Bool = false
  public var fillsForwards: Bool = false

  public init(duration: Double) {
    self.duration = duration
    activeDuration = duration
  }

  public enum Phase: Sendable { case before, active, after }

  public struct Moment: Sendable {
    public var phase: Phase
    /// Within `0...duration`.
    public var time: Double
    /// The number of repeats that are over.
    public var iteration: Double

    @inlinable public init(phase: Phase, time: Double, iteration: Double) {
      (self.phase, self.time, self.iteration) = (phase, time, iteration)
    }
  }

  /// In the parent's time. The instant itself still belongs to the animation.
  @inlinable public var endTime: Double { beginTime + activeDuration / abs(speed) }

  @inlinable public func shows(_ phase: Phase) -> Bool {
    phase == .active || (phase == .before ? fillsBackwards : fillsForwards)
  }

  @inlinable @inline(__always) public func moment(at parentTime: Double) -> Moment {
    let pace = abs(speed)
    let unbounded = (parentTime - beginTime) * pace
    let phase: Phase =
      parentTime < beginTime - Self.tolerance
      ? .before : unbounded > activeDuration + Self.tolerance * pace ? .after : .active
    let isAtEnd = max(unbounded, 0) >= activeDuration - Self.tolerance
    let elapsed = isAtEnd ? activeDuration : unbounded.clamped(0, activeDuration)
    let backward = speed < 0
    let local = timeOffset + (backward ? (activeDuration.isFinite ? activeDuration : 0) - elapsed : elapsed)
    guard duration.isFinite else { return Moment(phase: phase, time: max(local, 0), iteration: 0) }

    // On the border between two repeats the later one shows, except where there is none in that direction.
    let takesEarlier = backward ? !isAtEnd : isAtEnd || (speed == 0 && local > 0)
    let cycle = autoreverses ? 2 * duration : duration
    let iteration = Self.floor((local + (takesEarlier ? -Self.tolerance : Self.tolerance)) / cycle)
    let time = (local - iteration * cycle).clamped(0, cycle)
    return Moment(phase: phase, time: time > duration ? cycle - time : time, iteration: iteration)
  }

  /// `rounded(.down)` is a library call on baseline x86-64, and this runs for every animation in every frame.
  @inlinable static func floor(_ value: Double) -> Double {
    value >= 0 && value < 0x1p52 ? Double(Int(value)) : value.rounded(.down)
  }
}

/// A linear map from the daemon's time to a layer's.
public struct TimeMap: Equatable, Sendable {
  public var rate: Double = 1
  public var offset: Double = 0

  public init() {}

  @inlinable public func local(_ time: Double) -> Double { time * rate + offset }

  /// When the layer's time is `local`. Not finite if the layer is frozen.
  @inlinable public func global(_ local: Double) -> Double { (local - offset) / rate }

  /// The map of a sublayer. It saturates, because nested speeds multiply.
  public func nested(beginTime: Double, speed: Double, timeOffset: Double) -> TimeMap {
    var map = self
    map.rate = (rate * speed).clamped(-1e30, 1e30)
    map.offset = ((offset - beginTime) * speed + timeOffset).clamped(-1e60, 1e60)
    return map
  }
}
