import Geometry

public enum CalculationMode: String, CaseIterable, Sendable {
  case linear, discrete, paced, cubic, cubicPaced

  public var isPaced: Bool { self == .paced || self == .cubicPaced }
  public var isCubic: Bool { self == .cubic || self == .cubicPaced }
}

/// Says which keyframes make up the value at a given progress. It knows nothing of the values themselves.
public struct KeyframeSchedule: Sendable {
  /// The Kochanek-Bartels parameters of one keyframe.
  public struct Knot: Sendable {
    public var tension: Double
    public var continuity: Double
    public var bias: Double

    public init(tension: Double = 0, continuity: Double = 0, bias: Double = 0) {
      (self.tension, self.continuity, self.bias) = (tension, continuity, bias)
    }
  }

  /// The value lies `fraction` of the way from keyframe `index` to the next.
  public struct Place: Equatable, Sendable {
    public var index: Int
    public var fraction: Double

    public init(index: Int, fraction: Double) { (self.index, self.fraction) = (index, fraction) }
  }

  public let mode: CalculationMode
  private let count: Int
  private let times: [Double]
  private let curves: [TimingFunction]
  private let knots: [Knot]

  /// `times` has one entry per keyframe, and one more when discrete; nil spaces them evenly.
  public init(
    count: Int, mode: CalculationMode, times: [Double]? = nil, curves: [TimingFunction] = [], knots: [Knot] = []
  ) {
    let intervals = max(mode == .discrete ? count : count - 1, 1)
    self.count = count
    self.mode = mode
    self.times = times ?? (0...intervals).map { Double($0) / Double(intervals) }
    self.curves = curves
    self.knots = knots
  }

  /// Key times that cover `distances` at a constant pace, or nil if there is no way to go.
  public static func pacedTimes(distances: [Double]) -> [Double]? {
    let total = distances.reduce(0, +)
    guard total > 0, total.isFinite else { return nil }
    var covered = 0.0
    return [0]
      + distances.map {
        covered += $0
        return covered / total
      }
  }

  public func place(at progress: Double) -> Place {
    guard count > 1 else { return Place(index: 0, fraction: 0) }
    let index = lastIndex(below: times.count - 1) { times[$0] <= progress + MediaTiming.tolerance }
    guard mode != .discrete else { return Place(index: index, fraction: 0) }
    let span = times[index + 1] - times[index]
    var fraction = span > 0 ? (progress - times[index]) / span : progress < times[index] ? 0 : 1
    // Only an overshooting curve goes past the ends; key times that start late or stop early hold the value.
    if times[0] > 0 { fraction = max(fraction, 0) }
    if times[times.count - 1] < 1 { fraction = min(fraction, 1) }
    return Place(index: index, fraction: index < curves.count ? curves[index].progress(at: fraction) : fraction)
  }

  /// The stretch of progress in which keyframe `index` shows, or mixes with the next.
  public func stretch(from index: Int) -> ClosedRange<Double> {
    count > 1 ? min(times[index], times[index + 1])...times[index + 1] : 0...1
  }

  /// The spline's weights for the keyframes from `place.index - 1` to `place.index + 2`. Missing ones weigh 0.
  public func cubicWeights(at place: Place) -> SIMD4<Double> {
    guard count > 1 else { return SIMD4(0, 1, 0, 0) }
    let (index, t) = (place.index, place.fraction)
    let span = times[index + 1] - times[index]
    let leaving = tangent(at: index, span: span, isLeaving: true) * (t * (t - 1) * (t - 1))
    let arriving = tangent(at: index + 1, span: span, isLeaving: false) * (t * t * (t - 1))
    let blend = t * t * (3 - 2 * t)
    let chord = leaving.y + arriving.x
    return SIMD4(-leaving.x, 1 - blend + leaving.x - chord, blend + chord - arriving.y, arriving.y)
  }

  /// The tangent at a keyframe, as factors of the chord before it and the chord after it.
  private func tangent(at index: Int, span: Double, isLeaving: Bool) -> Point {
    let knot = index < knots.count ? knots[index] : Knot()
    let slack = 1 - knot.tension
    if index == 0 { return Point(0, slack) }
    if index == count - 1 { return Point(slack, 0) }
    let around = times[index + 1] - times[index - 1]
    guard around > 0 else { return .zero }
    let corner = isLeaving ? knot.continuity : -knot.continuity
    return Point((1 + corner) * (1 + knot.bias), (1 - corner) * (1 - knot.bias)) * (slack * span / around)
  }
}
