import Geometry
import Motion
import Wire

/// The `input`, `output`, `clamp` and `step` of a binding: straight lines through points, and then rounding.
public struct NumberMap: Sendable {
  /// One straight piece.
  public struct Line: Sendable {
    @usableFromInline let start: Point
    @usableFromInline let end: Point
    @usableFromInline let limits: ClosedRange<Double>

    @inlinable @inline(__always) public func output(for number: Double) -> Double {
      let largest = JSON.largestMagnitude
      let input = number.clamped(limits.lowerBound, limits.upperBound)
      let fraction = ((input - start.x) / (end.x - start.x)).clamped(-largest, largest)
      return (fraction == 1 ? end.y : start.y + (end.y - start.y) * fraction).clamped(-largest, largest)
    }
  }

  /// Their x rises. With none, a number stays as it is.
  private let points: [Point]
  /// Where the input stops.
  private let limits: ClosedRange<Double>
  /// 0 rounds nothing.
  private let step: Double
  /// Set where the output only names a place among other values, so that it makes no sense to round it.
  private let roundsInput: Bool

  public init(points: [Point] = [], limits: ClosedRange<Double>, step: Double = 0, roundsInput: Bool = false) {
    self.points = points
    self.limits = limits
    self.step = step
    self.roundsInput = roundsInput
  }

  var count: Int { points.count }
  /// The least and the greatest output that the client has named, or 0.
  var ends: [Double] { [points.map(\.y).min() ?? 0, points.map(\.y).max() ?? 0] }

  /// Nil unless one line gives every output.
  public var line: Line? { points.count <= 2 && step == 0 ? line(at: 0) : nil }

  public func output(for number: Double) -> Double {
    roundsInput ? unrounded(Self.rounded(number, to: step)) : Self.rounded(unrounded(number), to: step)
  }

  /// For an input that falls: the highest at which the output may be another. It is `number` itself while the output
  /// changes all the time. Without a `step`, changes of less than `resolution` do not count.
  public func nextChange(below number: Double, resolution: Double) -> Double {
    guard number > limits.lowerBound else { return -.infinity }
    let input = min(number, limits.upperBound)
    let unit = step > 0 ? step : resolution
    guard !roundsInput || unit == 0 else { return min(input, Self.rounded(input, to: unit) - unit / 2) }
    let index = lastIndex(below: points.count - 1) { points[$0].x < input }
    let bend = max(index > 0 ? points[index].x : -.infinity, limits.lowerBound)
    let line = line(at: index)
    let slope = (line.end.y - line.start.y) / (line.end.x - line.start.x)
    guard slope != 0 else { return bend }
    let value = unrounded(input)
    let border = Self.rounded(value, to: unit) + (slope > 0 ? -unit : unit) / 2
    return max(bend, input - abs((border - value) / slope).clamped(0, .infinity))
  }

  private func unrounded(_ number: Double) -> Double {
    line(at: lastIndex(below: points.count - 1) { points[$0].x <= number }).output(for: number)
  }

  private func line(at index: Int) -> Line {
    guard !points.isEmpty else { return Line(start: .zero, end: Point(1, 1), limits: limits) }
    return Line(start: points[index], end: points[index + 1], limits: limits)
  }

  private static func rounded(_ number: Double, to unit: Double) -> Double {
    unit > 0 ? (number / unit).rounded() * unit : number
  }
}
