import Glibc

/// One function of a CSS filter list.
public struct FilterFunction: Hashable, Sendable {
  public enum Kind: String, CaseIterable, Sendable {
    case brightness, contrast, grayscale, invert, saturate, sepia
    case hueRotate = "hue-rotate"

    /// The amount that changes nothing.
    public var neutral: Double { self == .brightness || self == .contrast || self == .saturate ? 1 : 0 }

    /// Larger amounts count as the end of it.
    fileprivate var range: ClosedRange<Double> {
      switch self {
      case .grayscale, .invert, .sepia: 0...1
      case .brightness, .contrast, .saturate: 0...FilterFunction.largestGain
      case .hueRotate: -largestCSSNumber...largestCSSNumber
      }
    }
  }

  /// The shader has room for one matrix for each.
  public static let longestList: Int = 12
  /// It takes the faintest level to full, and the sums of a matrix still fit half precision.
  private static let largestGain: Double = 1000

  public let kind: Kind
  /// For `hue-rotate` in degrees.
  public let amount: Double

  public init(_ kind: Kind, _ amount: Double) {
    self.kind = kind
    self.amount = amount.clamped(kind.range.lowerBound, kind.range.upperBound)
  }

  /// Reads a list of functions, or `none`.
  public static func list(css: String) throws -> [FilterFunction] {
    guard css.trimmed.lowercased() != "none" else { return [] }
    let functions = try CSSFunction.list(in: css).map(FilterFunction.init)
    guard functions.count <= longestList else {
      throw SyntaxError("a filter may have at most \(longestList) functions, and this has \(functions.count)")
    }
    return functions
  }

  private init(_ function: CSSFunction) throws {
    guard let kind = Kind(rawValue: function.name) else { throw SyntaxError(Self.refusal(of: function.name)) }
    try function.requireArguments(0...1)
    guard let text = function.arguments.first else {
      self.init(kind, kind == .hueRotate ? 0 : 1)
      return
    }
    guard kind != .hueRotate else {
      let degrees: KeyValuePairs<String, Double> = [
        "deg": 1, "": 180 / .pi, "rad": 180 / .pi, "grad": 0.9, "turn": 360,
      ]
      self.init(kind, try parseNumber(text, units: degrees, expected: "an angle such as 45deg, 0.5turn or 1.2rad"))
      return
    }
    let amount = try parseNumber(text, units: ["": 1, "%": 0.01], expected: "an amount such as 0.5 or 50%")
    guard amount >= 0 else { throw SyntaxError("\(function.name)() takes an amount that is not negative") }
    self.init(kind, amount)
  }

  private static func refusal(of name: String) -> String {
    switch name {
    case "blur": "blur() is not a colour filter; use \"blurRadius\" or \"backdropBlurRadius\""
    case "opacity": "opacity() is not a colour filter; use the property \"opacity\""
    case "drop-shadow": "drop-shadow() is not a colour filter; use \"shadowOpacity\" and the other shadow properties"
    default:
      "unknown filter function \(name.excerpt); expected \(Kind.allCases.map(\.rawValue).sorted().joined(separator: ", "))"
    }
  }

  /// The numbers are those of the Filter Effects specification.
  public var matrix: FilterMatrix {
    let amount = Float(amount)
    let grey = FilterMatrix(grey: SIMD3(0.213, 0.715, 0.072))
    switch kind {
    case .brightness: return FilterMatrix(gain: amount)
    case .contrast: return FilterMatrix(gain: amount, offset: (1 - amount) / 2)
    case .invert: return FilterMatrix(gain: 1 - 2 * amount, offset: amount)
    case .grayscale:
      return FilterMatrix.identity.mixed(with: FilterMatrix(grey: SIMD3(0.2126, 0.7152, 0.0722)), by: amount)
    case .saturate: return grey.mixed(with: .identity, by: amount)
    case .sepia:
      let sepia = FilterMatrix(
        red: SIMD4(0.393, 0.769, 0.189, 0), green: SIMD4(0.349, 0.686, 0.168, 0), blue: SIMD4(0.272, 0.534, 0.131, 0))
      return FilterMatrix.identity.mixed(with: sepia, by: amount)
    case .hueRotate:
      let angle = self.amount.truncatingRemainder(dividingBy: 360) * .pi / 180
      let quarterTurn = FilterMatrix(
        red: SIMD4(-0.213, -0.715, 0.928, 0), green: SIMD4(0.143, 0.140, -0.283, 0),
        blue: SIMD4(-0.787, 0.715, 0.072, 0))
      return grey.mixed(with: .identity, by: Float(cos(angle))).adding(quarterTurn, times: Float(sin(angle)))
    }
  }

  /// Visits the functions of a list that is `fraction` of the way from one to another. As in CSS, the shorter list is
  /// filled up with functions that change nothing, and lists that do not match switch halfway.
  public static func mix(
    _ start: [FilterFunction], _ end: [FilterFunction], by fraction: Double, visit: (FilterFunction) -> Void
  ) {
    guard fraction != 0, fraction != 1, zip(start, end).allSatisfy({ $0.kind == $1.kind }) else {
      return (fraction < 0.5 ? start : end).forEach(visit)
    }
    for index in 0..<max(start.count, end.count) {
      let kind = index < start.count ? start[index].kind : end[index].kind
      let from = index < start.count ? start[index].amount : kind.neutral
      let to = index < end.count ? end[index].amount : kind.neutral
      visit(FilterFunction(kind, from.mixed(with: to, by: fraction)))
    }
  }
}

/// Folds the functions of a filter into as few matrices as give the same colours. CSS clamps after each function, so a
/// matrix ends where its result can leave the range.
public struct FilterFolder {
  /// The matrix that more functions may still join.
  public private(set) var last: FilterMatrix?

  public init() {}

  /// Returns the matrix that ends before this function, if one does.
  public mutating func add(_ function: FilterFunction) -> FilterMatrix? {
    guard function.amount != function.kind.neutral else { return nil }
    let ended = last?.staysInRange == false ? last.take() : nil
    last = last?.followed(by: function.matrix) ?? function.matrix
    return ended
  }
}
