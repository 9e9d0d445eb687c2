import Geometry
import Layers
import Wire

/// How far a fitted value may be from the file's.
enum Tolerance {
  /// In points.
  static let length: Double = 0.05
  /// For angles in radians and for scales. Far from the pivot a little of either goes a long way.
  static let factor: Double = 5e-4
  /// For opacities and colours.
  static let level: Double = 2e-3
}

/// Where in a file something is read: in which layer, at what time, and how deep.
struct Scope {
  private static let deepest: Int = 48

  let file: LottieDocument
  var timeline: Timeline
  var fitter: KeyframeFitter
  /// For warnings.
  var layerName: String = ""
  private var depth: Int = 0

  init(file: LottieDocument, timeline: Timeline, fitter: KeyframeFitter) {
    self.file = file
    self.timeline = timeline
    self.fitter = fitter
  }

  var budget: ImportBudget { file.budget }

  /// For a precomp, a matte or a group.
  func nested() throws -> Scope {
    guard depth < Self.deepest else { throw LottieError("its precomps and groups nest more than \(Self.deepest) deep") }
    var scope = self
    scope.depth += 1
    return scope
  }

  /// `feature` is the subject of "… is left out".
  func warn(_ feature: String) { file.warn(feature, in: layerName) }

  // MARK: Reading properties

  func keyedNumbers(_ property: JSON?, read: (JSON) -> [Double] = \.numbers) -> KeyedNumbers? {
    guard let property = property.map(file.resolvingSlot), budget.spend(property.footprint / ImportBudget.bytesPerStep)
    else { return nil }
    if property["x"]?.string != nil { warn("an expression") }
    return KeyedNumbers(property, read: read)
  }

  func numbers(_ property: JSON?, or fallback: [Double] = [], read: (JSON) -> [Double] = \.numbers) -> Signal<[Double]>
  {
    guard let keyed = keyedNumbers(property, read: read) else { return Signal(constant: fallback) }
    return Signal(keyTimes: timeline.keyTimes(of: keyed)) { [timeline, budget] frame in
      let value = keyed.value(at: timeline.frame(at: frame))
      budget.spend(1 + value.count / ImportBudget.numbersPerStep)
      return value
    }
  }

  func number(_ property: JSON?, or fallback: Double = 0) -> Signal<Double> {
    numbers(property, or: [fallback]).map { $0[padded: 0] }
  }
  func point(_ property: JSON?, or fallback: Point = .zero) -> Signal<Point> {
    numbers(property, or: [fallback.x, fallback.y]).map(\.point)
  }

  /// From 0 to 1.
  func opacity(_ property: JSON?) -> Signal<Double> { number(property, or: 100).map(\.share) }

  /// Whether the time of the scope is from `start` to just before `end`.
  func isWithin(_ start: Double, _ end: Double) -> Signal<Bool> {
    Signal(keyTimes: timeline.keyTimes(at: [start, end].filter(\.isFinite))) { [timeline] frame in
      let own = timeline.frame(at: frame) + KeyedNumbers.snapDistance / 100
      return own >= start && own < end
    }
  }

  // MARK: Making settings

  func settings(_ path: PropertyPath, _ signal: Signal<Double>, tolerance: Double) throws -> [Setting] {
    let lanes = signal.map { SIMD4.zero.replacing(with: $0, where: path.mask) }
    return try fitter.settings(path, lanes, tolerance: tolerance)
  }

  func settings(_ path: PropertyPath, _ signal: Signal<Point>) throws -> [Setting] {
    try fitter.settings(path, signal.map { SIMD4($0) }, tolerance: Tolerance.length)
  }

  func settings(opacity: Signal<Double>) throws -> [Setting] {
    try settings(.whole(.opacity), opacity, tolerance: Tolerance.level)
  }

  func settings(isShown: Signal<Bool>) throws -> [Setting] {
    try settings(.whole(.hidden), isShown.map { $0 ? 0 : 1 }, tolerance: Tolerance.level)
  }

  func settings(path: Signal<Path>) throws -> [Setting] {
    try fitter.settings(.whole(.path), path, tolerance: Tolerance.length)
  }
}
