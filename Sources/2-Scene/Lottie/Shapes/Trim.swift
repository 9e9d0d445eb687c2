import Geometry
import Wire

/// The values of `strokeStart`, `strokeEnd` and `strokeOffset`.
struct TrimSpan {
  var start: Double
  var end: Double
  var offset: Double = 0

  var range: StrokeRange { StrokeRange(start: start, end: end, offset: offset) }
}

/// Trim Paths.
struct Trim {
  /// What it costs to measure a curve.
  static let stepsPerSegment: Int = 20
  /// The mode in which the paths count as one long path.
  private static let sequentialMode: Int = 2

  private let span: Signal<TrimSpan>
  private let isSequential: Bool
  private let scope: Scope

  init(_ json: JSON, in scope: Scope) {
    let (start, end, offset) = (scope.number(json["s"]), scope.number(json["e"], or: 100), scope.number(json["o"]))
    span = Signal(from: [start, end, offset], scope.budget) { frame in
      let (one, other) = (start[frame].share, end[frame].share)
      return TrimSpan(start: min(one, other), end: max(one, other), offset: offset[frame] / 360)
    }
    isSequential = json.integer("m") == Self.sequentialMode
    self.scope = scope
  }

  func apply(to slots: [PathSlot]) throws {
    for slot in slots { try slot.replace(in: scope) { $0 } }
    guard isSequential, slots.count > 1 else {
      for slot in slots { slot.setTrim(span) }
      return
    }
    let budget = scope.budget
    let lengths = slots.map {
      $0.path.map { budget.spend($0.segments.count * Self.stepsPerSegment) ? PathMeasure($0).length : 0 }
    }
    let ends = Signal(from: lengths, budget) { frame in
      lengths.reduce(into: [0.0]) { $0.append($0[$0.count - 1] + $1[frame]) }
    }
    for (index, slot) in slots.enumerated() {
      let own = Signal(from: [span, ends], budget) { [span] frame in
        let ends = ends[frame]
        return Self.part(of: span[frame].range, total: ends[ends.count - 1], from: ends[index], to: ends[index + 1])
      }
      // The trim may enter a short path and leave it again between two key times.
      slot.setTrim(own.atEveryFrame(of: scope))
    }
  }

  /// What `range` of all the paths leaves of one that lies between two distances along them.
  private static func part(of range: StrokeRange, total: Double, from first: Double, to last: Double) -> TrimSpan {
    guard last > first else { return TrimSpan(start: 0, end: 0) }
    func own(_ share: Double) -> Double { ((share * total - first) / (last - first)).clamped(0, 1) }
    let (start, end, wrappedEnd) = (own(range.start), own(range.end), own(range.end - 1))
    guard wrappedEnd > 0 else { return TrimSpan(start: start, end: end) }
    return start < end
      ? TrimSpan(start: 0, end: end - start + wrappedEnd, offset: start) : TrimSpan(start: 0, end: wrappedEnd)
  }
}

extension Signal {
  /// The same signal with a key time at each whole frame between its own, so that no short change is missed.
  func atEveryFrame(of scope: Scope) -> Signal {
    let shown = scope.fitter.shown
    guard let earliest = keyTimes.curves.keys.min(), let latest = keyTimes.curves.keys.max() else { return self }
    let (first, last) = (Int(ceilingOf: max(earliest, shown.lowerBound)), Int(floorOf: min(latest, shown.upperBound)))
    let stepsPerFrame = 50
    guard first < last, scope.budget.spend((last - first) * stepsPerFrame) else { return self }
    var times = keyTimes
    for frame in first...last { times.add(Double(frame)) }
    return Signal(keyTimes: times) { self[$0] }
  }
}
