import Platform

/// The time in seconds, on the clock that the display and the input devices use for their events.
public protocol EngineClock {
  var now: Double { get }
}

public struct MonotonicClock: EngineClock {
  public init() {}

  public var now: Double { monotonicTime() }
}

/// Nil stands for never.
public func earliest(_ a: Double?, _ b: Double?) -> Double? {
  guard let a, let b else { return a ?? b }
  return min(a, b)
}
