import Geometry
import Glibc
import Motion
import Wire

/// Says how strongly a text animator applies to each letter, word or line.
struct RangeSelector {
  enum Unit: Int, CaseIterable {
    case letters = 1
    case lettersWithoutSpaces, words, lines
  }
  private enum Shape: Int {
    case square = 1
    case rampUp, rampDown, triangle, round, smooth
  }

  /// The value of `r` for a range that counts units, and not percent.
  private static let countsUnits: Int = 2

  let unit: Unit
  private let shape: Shape
  private let isInPercent: Bool
  private let start: Signal<Double>
  private let end: Signal<Double>
  private let offset: Signal<Double>
  private let amount: Signal<Double>
  private let easeLow: Signal<Double>
  private let easeHigh: Signal<Double>
  private let smoothness: Signal<Double>

  init(_ json: JSON, in scope: Scope) {
    if json.flag("t") { scope.warn("an expression") }
    if json.flag("rn") { scope.warn("the random order of a text animator") }
    unit = json.integer("b").flatMap(Unit.init) ?? .letters
    shape = json.integer("sh").flatMap(Shape.init) ?? .square
    isInPercent = json.integer("r") != Self.countsUnits
    start = scope.number(json["s"])
    end = scope.number(json["e"], or: isInPercent ? 100 : JSON.largestLottieNumber)
    offset = scope.number(json["o"])
    amount = scope.number(json["a"], or: 100)
    easeLow = scope.number(json["ne"])
    easeHigh = scope.number(json["xe"])
    smoothness = scope.number(json["sm"], or: 100)
  }

  var sources: [any AnySignal] { [start, end, offset, amount, easeLow, easeHigh, smoothness] }

  /// For the unit `index` of `count`.
  func strength(of index: Int, among count: Int, at frame: Double) -> Double {
    let scale = isInPercent ? Double(count).share : 1
    let (one, other) = ((start[frame] + offset[frame]) * scale, (end[frame] + offset[frame]) * scale)
    let selected = selection(of: Double(index), from: min(one, other), to: max(one, other))
    let (low, high) = (easeLow[frame].share.clamped(-1, 1), easeHigh[frame].share.clamped(-1, 1))
    let eased =
      low == 0 && high == 0
      ? selected : Bezier(max(low, 0), max(-low, 0), 1 - max(high, 0), 1 + min(high, 0)).y(atX: selected)
    let softness = shape == .square ? smoothness[frame].share.clamped(1e-6, 1) : 1
    return ((eased - (1 - softness) / 2) / softness).clamped(0, 1) * amount[frame].share
  }

  private func selection(of index: Double, from first: Double, to last: Double) -> Double {
    let along = ((index + 0.5 - first) / (last - first)).clamped(0, 1)
    return switch shape {
    case .square: max(min(index + 1, last) - max(index, first), 0)
    case .rampUp: along
    case .rampDown: 1 - along
    case .triangle: 1 - abs(2 * along - 1)
    case .round: (4 * along * (1 - along)).squareRoot()
    case .smooth: (1 - cos(2 * .pi * along)) / 2
    }
  }
}
