import Geometry
import Layers

/// A value that the stage can animate.
protocol Interpolable {
  /// How far `self` is from what the stage shows `fraction` of the way between two keyframes. Infinite if the three
  /// do not have the same structure.
  func distance(fromMixOf start: Self, _ end: Self, by fraction: Double) -> Double
  var value: Value { get }
}

extension Interpolable {
  func distance(to other: Self) -> Double { distance(fromMixOf: other, other, by: 0) }
}

extension SIMD4<Double>: Interpolable {
  func distance(fromMixOf start: Self, _ end: Self, by fraction: Double) -> Double {
    let error = start + (end - start) * fraction - self
    return Swift.max(error.max(), -error.min())
  }

  var value: Value { .vector(self) }
}

extension [SIMD4<Double>]: Interpolable {
  func distance(fromMixOf start: Self, _ end: Self, by fraction: Double) -> Double {
    guard start.count == count, end.count == count else { return .infinity }
    return indices.reduce(0) { Swift.max($0, self[$1].distance(fromMixOf: start[$1], end[$1], by: fraction)) }
  }

  var value: Value { isEmpty ? .none : .list(self) }
}

extension Path: Interpolable {
  func distance(fromMixOf start: Path, _ end: Path, by fraction: Double) -> Double {
    guard hasSegments(like: start), hasSegments(like: end) else { return .infinity }
    var square = 0.0
    func note(_ a: Point, _ b: Point) { square = max(square, (a - b).dot(a - b)) }
    for index in segments.indices {
      switch (segments[index], start.segments[index].mixed(with: end.segments[index], by: fraction)) {
      case (.move(let a), .move(let b)), (.line(let a), .line(let b)): note(a, b)
      case (.curve(let a1, let a2, let a), .curve(let b1, let b2, let b)):
        note(a1, b1)
        note(a2, b2)
        note(a, b)
      default: break
      }
    }
    return square.squareRoot()
  }

  var value: Value { segments.isEmpty ? .none : .outline(SharedPath(self)) }
}

extension Matrix: Interpolable {
  func distance(fromMixOf start: Matrix, _ end: Matrix, by fraction: Double) -> Double {
    let first = Decomposition(start)
    let mixed =
      fraction == 0 ? start : first.mixed(with: Decomposition(end).aligned(with: first), by: fraction).normalized.matrix
    return max(row1.distance(to: mixed.row1), row2.distance(to: mixed.row2))
  }

  var value: Value { .transform(TransformValue(self)) }
}
