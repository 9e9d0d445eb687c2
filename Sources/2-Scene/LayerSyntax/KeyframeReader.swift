import Geometry
import Layers
import Memory
import Motion
import Wire

/// Reads the fields that only a keyframe animation has.
struct KeyframeReader {
  private let fields: Fields
  private let path: PropertyPath
  private let mode: CalculationMode

  private static let mostValues = 100_000
  /// Of tension, continuity and bias.
  private static let knotValues: ClosedRange<Double> = -1000...1000

  init(_ fields: Fields, _ path: PropertyPath) throws {
    self.fields = fields
    self.path = path
    mode = try fields.optional("calculationMode") { try $0.asChoice("calculation mode") } ?? .linear
  }

  func source(_ read: (JSON) throws -> Value) throws -> PropertyAnimation.Source {
    try fields.atMostOne(of: "values", "path")
    let rotation: MotionPath.Rotation =
      try fields.optional("rotationMode") { try $0.asChoice("rotation mode") } ?? .none
    if let measure = try fields.optional("path", measure) {
      return .path(
        MotionPath(measure: measure, schedule: try schedule(count: measure.segmentCount + 1), rotation: rotation))
    }
    guard rotation == .none else {
      throw RequestError(
        .conflictingFields, "\"rotationMode\" needs a \"path\" to follow", path: [.key("rotationMode")])
    }
    let values = try fields.required("values") { json in
      guard (1...Self.mostValues).contains(json.array?.count ?? 1) else {
        throw RequestError(.invalidValue, "there must be from 1 to \(Self.mostValues) values")
      }
      return try json.asList(read)
    }
    let distances = mode.isPaced ? zip(values, values.dropFirst()).map(Self.distance) : []
    return .keyframes(values, try schedule(count: values.count, distances: distances))
  }

  private func measure(_ json: JSON) throws -> PathMeasure {
    guard path.lanes == 0..<2 else {
      throw RequestError(.invalidValue, "a path moves a point such as \"position\", and \(path.name.quoted) is none")
    }
    let outline = try json.asPath()
    let bytes = outline.segments.count * Footprint.motionPathSegment
    let memory = try MemoryBudget.shared.reserve(bytes, .request, for: "measuring the path")
    let measure = withExtendedLifetime(memory) { PathMeasure(outline) }
    guard measure.segmentCount > 0 else { throw RequestError(.invalidValue, "the path needs a line or a curve") }
    return measure
  }

  private func schedule(count: Int, distances: [Double] = []) throws -> KeyframeSchedule {
    let times = try fields.optional("keyTimes") { try keyTimes($0, count: count) }
    let curves = try fields.optional("timingFunctions") { json in
      let curves = try json.asList(TimingFunction.init(json:))
      guard curves.count == count - 1 else {
        let message = "\(count) keyframes need \(count - 1) timing functions, one per segment, but got \(curves.count)"
        throw RequestError(.invalidValue, message)
      }
      return curves
    }
    let lists: [[Double]] = try ["tensionValues", "continuityValues", "biasValues"].map { key in
      try fields.optional(key) { json in
        guard json.array?.count ?? 0 <= count else {
          throw RequestError(.invalidValue, "there may be at most \(count), one per keyframe")
        }
        return try json.asList { try $0.asNumber(in: Self.knotValues) }
      } ?? []
    }
    let knotCount: Int = lists.map(\.count).max() ?? 0
    let knots = (0..<knotCount).map { (index: Int) in
      let parts: [Double] = lists.map { index < $0.count ? $0[index] : 0 }
      return KeyframeSchedule.Knot(tension: parts[0], continuity: parts[1], bias: parts[2])
    }
    return mode.isPaced
      ? KeyframeSchedule(
        count: count, mode: mode, times: KeyframeSchedule.pacedTimes(distances: distances), knots: knots)
      : KeyframeSchedule(count: count, mode: mode, times: times, curves: curves ?? [], knots: knots)
  }

  private func keyTimes(_ json: JSON, count: Int) throws -> [Double] {
    var times = try json.asList { try $0.asNumber(in: 0...1) }
    guard times.count == count || (mode == .discrete && times.count == count + 1) else {
      let rule = mode == .discrete ? "one per keyframe, or one more for the end," : "one per keyframe,"
      throw RequestError(.invalidValue, "expected \(count) key times, \(rule) but got \(times.count)")
    }
    if mode == .discrete, times.count == count { times.append(1) }
    if let index = times.indices.dropFirst().first(where: { times[$0] < times[$0 - 1] }) {
      let message = "key times must not decrease, but \(times[index].shortText) follows \(times[index - 1].shortText)"
      throw RequestError(.invalidValue, message, path: [.index(index)])
    }
    return times
  }

  private static func distance(_ a: Value, _ b: Value) -> Double {
    switch (a, b) {
    case (.vector(let start), .vector(let end)): ((end - start) * (end - start)).sum().squareRoot()
    case (.transform(let start), .transform(let end)):
      Decomposition(end.matrix).aligned(with: Decomposition(start.matrix))
        .adding(Decomposition(start.matrix), times: -1).magnitude
    default: 1
    }
  }
}
