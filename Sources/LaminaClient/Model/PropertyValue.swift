import Wire

/// A Swift type that stands for one of the protocol's kinds of value.
public protocol PropertyValue: Sendable {
  var json: JSON { get }
  init?(json: JSON)
}

/// `[x, y]`
public typealias Point = SIMD2<Double>
/// `[width, height]`
public typealias Size = SIMD2<Double>
/// `[x, y, width, height]`
public typealias Rect = SIMD4<Double>

extension JSON: PropertyValue {
  public var json: JSON { self }
  public init(json: JSON) { self = json }

  func read<V: PropertyValue>(_ key: String, as type: V.Type = V.self) throws -> V {
    guard let value = self[key].flatMap(V.init(json:)) else {
      throw (self[key] ?? .null).mismatch("\(type) for \(key)")
    }
    return value
  }
}

extension Bool: PropertyValue {
  public var json: JSON { .bool(self) }
  public init?(json: JSON) { if let value = json.bool { self = value } else { return nil } }
}

extension Int: PropertyValue {
  public var json: JSON { JSON(self) }
  public init?(json: JSON) { if let value = json.integer { self = value } else { return nil } }
}

extension Double: PropertyValue {
  /// JSON has no infinity or NaN, and `null` would mean the default, so they are sent as strings that the daemon refuses.
  public var json: JSON { isFinite ? .number(self) : .string(description) }
  public init?(json: JSON) { if let value = json.number { self = value } else { return nil } }
}

extension String: PropertyValue {
  public var json: JSON { .string(self) }
  public init?(json: JSON) { if let value = json.string { self = value } else { return nil } }
}

extension Array: PropertyValue where Element: PropertyValue {
  public var json: JSON { .array(map(\.json)) }

  public init?(json: JSON) {
    guard let items = json.array else { return nil }
    self = items.compactMap(Element.init(json:))
    if count != items.count { return nil }
  }
}

extension Optional: PropertyValue where Wrapped: PropertyValue {
  public var json: JSON { self?.json ?? .null }

  public init?(json: JSON) {
    let value = Wrapped(json: json)
    guard value != nil || json.isNull else { return nil }
    self = value
  }
}

extension SIMD2: PropertyValue where Scalar == Double {}
extension SIMD4: PropertyValue where Scalar == Double {}

extension PropertyValue where Self: SIMD, Scalar == Double {
  public var json: JSON { indices.map { self[$0] }.json }

  public init?(json: JSON) {
    guard let numbers = [Double](json: json), numbers.count == Self.scalarCount else { return nil }
    self.init(numbers)
  }
}

extension PropertyValue where Self: RawRepresentable<String> {
  public var json: JSON { .string(rawValue) }

  public init?(json: JSON) {
    guard let name = json.string else { return nil }
    self.init(rawValue: name)
  }
}

/// A value that may also be written as in CSS.
public protocol CSSValue: PropertyValue, Equatable, ExpressibleByStringInterpolation where StringLiteralType == String {
  init(json: JSON)
}

extension CSSValue {
  public init(stringLiteral css: String) { self.init(json: .string(css)) }
}

/// `"tomato"`, `"#ff634780"`, `"hsl(9 100% 64%)"`, or components.
public struct Color: CSSValue {
  public let json: JSON

  public init(json: JSON) { self.json = json }

  public init(red: Double, green: Double, blue: Double, alpha: Double = 1) { json = [red, green, blue, alpha].json }

  /// Red, green, blue and alpha in 0…1. The daemon always answers in this form; nil for a CSS string.
  public var components: SIMD4<Double>? { SIMD4(json: json) }
}

/// `"perspective(800px) rotateY(30deg)"`, or a matrix.
public struct Transform: CSSValue {
  public let json: JSON

  public init(json: JSON) { self.json = json }

  /// The 16 numbers m11…m44.
  public init(matrix: [Double]) { json = matrix.json }

  /// The daemon always answers in this form; nil for a CSS string.
  public var matrix: [Double]? { [Double](json: json) }
}

/// A named curve, a Bézier curve, or any CSS easing such as `"steps(4)"`.
public struct TimingFunction: CSSValue {
  public let json: JSON

  public init(json: JSON) { self.json = json }
  public init(_ x1: Double, _ y1: Double, _ x2: Double, _ y2: Double) { json = [x1, y1, x2, y2].json }

  public static let linear: TimingFunction = "linear"
  public static let easeIn: TimingFunction = "easeIn"
  public static let easeOut: TimingFunction = "easeOut"
  public static let easeInEaseOut: TimingFunction = "easeInEaseOut"
  public static let `default`: TimingFunction = "default"
}

extension JSONObject {
  /// Leaves out the members that are nil.
  package init(given members: KeyValuePairs<String, JSON?>) {
    self.init(members.compactMap { key, value in value.map { (key, $0) } })
  }
}
