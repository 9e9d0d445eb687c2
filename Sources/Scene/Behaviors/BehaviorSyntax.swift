import Geometry
import Wire

extension Behavior {
  /// No number in a behavior may be larger. The solver works in single precision, which still resolves a tenth of a
  /// point at this distance.
  public static let reach: Double = 1e6

  static let signed: ClosedRange<Double> = -reach...reach
  static let unsigned: ClosedRange<Double> = 0...reach
}

extension Fields {
  /// `items`, with repeats dropped.
  func itemIDs() throws -> [String] {
    var seen: Set<String> = []
    return try required("items") { try $0.asList { try $0.asString() } }.filter { seen.insert($0).inserted }
  }

  func vector(_ key: String) throws -> Point? { try optional(key) { try $0.asVector() } }
  func flag(_ key: String) throws -> Bool? { try optional(key) { try $0.asBool() } }

  func number(_ key: String, in range: ClosedRange<Double>) throws -> Double? {
    try optional(key) { try $0.asNumber(in: range) }
  }
}

extension JSON {
  /// A point within the solver's reach.
  func asVector() throws -> Point {
    let point = try asPoint()
    _ = try asList { try $0.asNumber(in: Behavior.signed) }
    return point
  }

  /// `[minimum, maximum]`, each read by `read`.
  func asRange(_ read: (JSON) throws -> Double) throws -> ClosedRange<Double> {
    guard array?.count == 2 else { throw mismatch("[minimum, maximum]") }
    let ends = try asList(read)
    guard ends[0] <= ends[1] else {
      let message = "the minimum \(ends[0].shortText) is above the maximum \(ends[1].shortText); swap them"
      throw RequestError(.invalidValue, message)
    }
    return ends[0]...ends[1]
  }

  /// A path as runs of straight lines within the solver's reach. A closed run ends on its first point.
  func asOutlines() throws -> [[Point]] {
    let path = try asPath()
    try Outline.checkSize(path.segments.count)
    let outlines = path.flattened(tolerance: 0.2).map { $0.isClosed ? $0.points + $0.points.prefix(1) : $0.points }
    for point in outlines.joined() {
      _ = try (point.x.checked(in: Behavior.signed), point.y.checked(in: Behavior.signed))
    }
    try Outline.checkSize(outlines.joined().count)
    return outlines
  }
}

/// Pieces of JSON Schema for behaviors and touch.
enum Schema {
  static let string: JSON = ["type": "string"]
  static let boolean: JSON = ["type": "boolean"]
  static let ids: JSON = ["type": "array", "items": string]
  static let signed: JSON = number(Behavior.signed)
  static let unsigned: JSON = number(Behavior.unsigned)
  static let angle: JSON = either(signed, string)
  static let pair: JSON = list(of: signed, count: 2)
  static let quad: JSON = list(of: signed, count: 4)

  static func number(_ range: ClosedRange<Double>) -> JSON {
    ["type": "number", "minimum": .number(range.lowerBound), "maximum": .number(range.upperBound)]
  }

  static func list(of item: JSON, count: Int) -> JSON {
    ["type": "array", "items": item, "minItems": JSON(count), "maxItems": JSON(count)]
  }

  static func choice(_ type: (some RawRepresentable<String> & CaseIterable).Type) -> JSON {
    ["enum": JSON(strings: type.allCases.map(\.rawValue))]
  }

  static func either(_ forms: JSON...) -> JSON { ["anyOf": .array(forms)] }

  static func object(_ properties: JSONObject, _ required: [String] = []) -> JSON {
    [
      "type": "object", "properties": .object(properties), "required": JSON(strings: required),
      "additionalProperties": false,
    ]
  }
}
