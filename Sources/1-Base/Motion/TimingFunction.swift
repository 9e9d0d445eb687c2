import Geometry

/// Maps the elapsed fraction of an animation to its progress, which may overshoot 0…1.
public enum TimingFunction: Equatable, Sendable {
  case linear
  case bezier(Bezier)
  case steps(count: Int, jumpsAtStart: Bool, jumpsAtEnd: Bool)
  /// Straight lines through at least two points whose x never decreases, as CSS `linear()`.
  case polyline([Point])

  public static let easeIn: TimingFunction = .bezier(Bezier(0.42, 0, 1, 1))
  public static let easeOut: TimingFunction = .bezier(Bezier(0, 0, 0.58, 1))
  public static let easeInEaseOut: TimingFunction = .bezier(Bezier(0.42, 0, 0.58, 1))
  public static let `default`: TimingFunction = .bezier(Bezier(0.25, 0.1, 0.25, 1))

  /// `isWaiting` is for an animation that has yet to start: a step at its very start has then not been taken.
  @inlinable public func progress(at fraction: Double, isWaiting: Bool = false) -> Double {
    switch self {
    case .linear: return fraction
    case .bezier(let curve): return curve.y(atX: fraction)
    case .steps(let count, let jumpsAtStart, let jumpsAtEnd):
      let jumps = Double(count - 1 + (jumpsAtStart ? 1 : 0) + (jumpsAtEnd ? 1 : 0))
      let taken = (fraction * Double(count) + MediaTiming.tolerance).rounded(.down)
      let step = taken + (jumpsAtStart && !(isWaiting && fraction == 0) ? 1 : 0)
      // Beyond 0…1, where an outer curve overshoots, the stairs go on.
      return (fraction > 1 + MediaTiming.tolerance ? step : min(step, jumps)) / jumps
    case .polyline(let points):
      let index = lastIndex(below: points.count - 1) { points[$0].x <= fraction + MediaTiming.tolerance }
      let (a, b) = (points[index], points[index + 1])
      return a.x == b.x ? b.y : a.y.mixed(with: b.y, by: (fraction - a.x) / (b.x - a.x))
    }
  }
}

/// A cubic Bézier curve from (0, 0) to (1, 1). Outside that range it goes on along its end tangents.
public struct Bezier: Equatable, Sendable {
  public let x1: Double
  public let y1: Double
  public let x2: Double
  public let y2: Double

  /// `x1` and `x2` must be in 0…1, which makes the curve a function of x.
  public init(_ x1: Double, _ y1: Double, _ x2: Double, _ y2: Double) {
    (self.x1, self.y1, self.x2, self.y2) = (x1, y1, x2, y2)
  }

  @inlinable @inline(__always) public func y(atX x: Double) -> Double {
    guard x > 0 else { return x * (x1 > 0 ? y1 / x1 : y1 == 0 && x2 > 0 ? y2 / x2 : 0) }
    guard x < 1 else {
      return 1 + (x - 1) * (x2 < 1 ? (1 - y2) / (1 - x2) : y2 == 1 && x1 < 1 ? (1 - y1) / (1 - x1) : 0)
    }
    let t = parameter(atX: x)
    let square = 3 * (y2 - 2 * y1)
    return (((1 - 3 * y1 - square) * t + square) * t + 3 * y1) * t
  }

  /// Halley's method, kept inside a shrinking bracket where the curve is too flat for it.
  @inlinable @inline(__always) func parameter(atX x: Double) -> Double {
    let c = 3 * x1
    let b = 3 * x2 - 2 * c
    let a = 1 - b - c
    var (low, t, high) = (0.0, x, 1.0)
    for _ in 0..<60 {
      let error = ((a * t + b) * t + c) * t - x
      let slope = (3 * a * t + 2 * b) * t + c
      let step = error * slope / (slope * slope - error * (3 * a * t + b))
      if abs(step) < 1e-3 * slope { return t - step }
      if error == 0 { return t }
      if error > 0 { high = t } else { low = t }
      t = t - step > low && t - step < high ? t - step : (low + high) / 2
    }
    return t
  }
}

/// The last index below `count` that passes `test`, or 0. The test must hold up to some index and fail after it.
@inlinable public func lastIndex(below count: Int, where test: (Int) -> Bool) -> Int {
  var (low, high) = (0, count - 1)
  while low < high {
    let middle = (low + high + 1) / 2
    if test(middle) { low = middle } else { high = middle - 1 }
  }
  return low
}
