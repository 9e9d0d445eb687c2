import Geometry
import Wire

/// The type of a property, with its range.
public enum ValueKind: Sendable {
  case number(ClosedRange<Double>)
  case integer(ClosedRange<Int>)
  case angle, time, duration, bool, fontWeight, deceleration
  case point, size, offset, rect, color
  /// Three components of a transform that are written as one number.
  case uniformScale
  /// Top, left, bottom and right.
  case insets(ClosedRange<Double>)
  /// The kinds of layout. A dimension is a `Length`, and a margin, an inset and columns are lists of them.
  case gap, ratio, dimension, margin, inset, columns
  case choice([String])
  case flags([[String]])
  case transform, path, image, colors, filter
  case numbers(ClosedRange<Double>)
  case name, font, text, fontFeatures, layout, cells, gestures, pressed, draggable, key
  /// `variable` is any value, as JSON.
  case variables, variable, template, items
  case bindings, schedule
  case source, segment
  /// An object of the properties of a gradient.
  case gradient

  public static let real: ValueKind = .number(-JSON.largestMagnitude...JSON.largestMagnitude)
  public static let length: ValueKind = .number(0...JSON.largestMagnitude)
  public static let unit: ValueKind = .number(0...1)
  /// Small enough that the sum of 100,000 such lengths is still exact to a fraction of a pixel.
  public static let longestLayoutLength: Double = 1e9
  /// The most entries in a list of numbers, colours or cells.
  public static let longestList: Int = 256

  public static func choice<Choice: RawRepresentable<String> & CaseIterable>(of _: Choice.Type) -> ValueKind {
    .choice(Choice.allCases.map(\.rawValue))
  }

  /// How many lanes of a vector the value takes, or 0 if it is no vector.
  public var width: Int {
    switch self {
    case .number, .integer, .angle, .time, .duration, .bool, .fontWeight, .deceleration, .choice, .flags, .ratio: 1
    case .point, .size, .offset, .gap, .dimension: 2
    case .uniformScale: 3
    case .rect, .color, .insets: 4
    default: 0
    }
  }

  public var interpolation: PropertyRow.Interpolation {
    switch self {
    case .bool, .choice, .flags: .discrete
    case .image, .layout: .crossFade
    case .name, .font, .text, .fontFeatures, .cells, .gestures, .pressed, .draggable, .key: .none
    case .variables, .variable, .template, .items, .bindings, .schedule, .source, .segment, .gradient: .none
    default: .continuous
    }
  }

  /// The nearest value that a client could have set. Animations overshoot, and their values can reach the model.
  public func clamping(_ vector: SIMD4<Double>) -> SIMD4<Double> {
    var lower = SIMD4(repeating: -JSON.largestMagnitude)
    var upper = -lower
    switch self {
    case .number(let range), .insets(let range):
      lower = .init(repeating: range.lowerBound)
      upper = .init(repeating: range.upperBound)
    case .integer(let range):
      return .init(repeating: vector.x.rounded().clamped(Double(range.lowerBound), Double(range.upperBound)))
    case .bool: return .init(repeating: vector.x >= 1 ? 1 : 0)
    case .duration, .size: lower = .zero
    case .rect: lower.highHalf = .zero
    case .color:
      lower = .zero
      upper = .one
    default: break
    }
    var result = vector
    for lane in 0..<4 { result[lane] = vector[lane].clamped(lower[lane], upper[lane]) }
    return result
  }
}
