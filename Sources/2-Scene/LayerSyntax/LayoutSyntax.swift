import Geometry
import Layers
import Layout
import Wire

/// Reads and writes the kinds of value that layout has.
enum LayoutSyntax {
  static let sideNames: [String] = ["top", "left", "bottom", "right"]
  static let unsigned: ClosedRange<Double> = 0...ValueKind.longestLayoutLength
  static let signed: ClosedRange<Double> = -ValueKind.longestLayoutLength...ValueKind.longestLayoutLength
  private static let ratios: ClosedRange<Double> = 1e-6...1e6

  /// One value for all sides, a list of four, or an object. A side that is left out or null is `absent`.
  static func sides<Side>(_ json: JSON, absent: Side, _ read: (JSON) throws -> Side) throws -> [Side] {
    switch json {
    case .number, .string: return Array(repeating: try read(json), count: sideNames.count)
    case .array(let list) where list.count == sideNames.count:
      return try json.asList { try $0.isNull ? absent : read($0) }
    case .object:
      let fields = try Fields(json, known: sideNames)
      return try sideNames.map { try fields.optional($0, read) ?? absent }
    default: throw json.mismatch("one number, [top, left, bottom, right], or an object with those names")
    }
  }

  static func insets(_ json: JSON, in range: ClosedRange<Double>) throws -> SIMD4<Double> {
    SIMD4(try sides(json, absent: 0) { try $0.asNumber(in: range) })
  }

  static func margin(_ json: JSON) throws -> Value {
    let sides = try sides(json, absent: Length.points(0)) { try length($0, in: signed) }
    return sides.allSatisfy { $0 == .points(0) } ? .none : .list(sides.map(\.vector))
  }

  static func inset(_ json: JSON) throws -> Value {
    .list(try sides(json, absent: Length.auto) { try length($0, in: signed) }.map(\.vector))
  }

  static func gap(_ json: JSON) throws -> SIMD4<Double> {
    guard json.number != nil || json.array?.count == 2 else { throw json.mismatch("a number, or [x, y]") }
    let gaps = try json.array == nil ? [json.asNumber(in: unsigned)] : json.asList { try $0.asNumber(in: unsigned) }
    return SIMD4(gaps[0], gaps[gaps.count - 1], 0, 0)
  }

  /// `auto` is 0.
  static func ratio(_ json: JSON) throws -> Double {
    if json == "auto" || json == 0 { return 0 }
    if json.number != nil { return try json.asNumber(in: ratios) }
    let terms = json.string?.split(separator: "/", omittingEmptySubsequences: false).map(number) ?? []
    guard terms.count == 2, let width = terms[0], let height = terms[1], height > 0 else {
      throw json.mismatch("a number, \"16/9\" or \"auto\"")
    }
    return try (width / height).checked(in: ratios)
  }

  static func length(_ json: JSON, in range: ClosedRange<Double> = unsigned) throws -> Length {
    if json.number != nil { return .points(try json.asNumber(in: range)) }
    if json == "auto" { return .auto }
    guard let percent = number(json, before: "%") else { throw json.mismatch("points, \"50%\" or \"auto\"") }
    return .percent(try percent.checked(in: range))
  }

  static func column(_ json: JSON) throws -> Length {
    if let share = number(json, before: "fr") { return .fraction(try share.checked(in: unsigned)) }
    guard json.number != nil || json == "auto" || number(json, before: "%") != nil else {
      throw json.mismatch("points, \"auto\", \"2fr\" or \"50%\"")
    }
    return try length(json)
  }

  /// `auto` is how the property writes a length that is not set.
  static func json(_ vector: SIMD4<Double>, auto: JSON) -> JSON {
    switch Length(vector) {
    case .auto: auto
    case .points(let points): .number(points)
    case .percent(let percent): .string(percent.shortText + "%")
    case .fraction(let share): .string(share.shortText + "fr")
    }
  }

  private static func number(_ json: JSON, before unit: String) -> Double? {
    guard let text = json.string, text.hasSuffix(unit) else { return nil }
    return number(text.dropLast(unit.count))
  }

  private static func number(_ text: Substring) -> Double? {
    let words = text.split(separator: " ")
    return words.count == 1 ? Double(words[0]).flatMap { $0.isFinite ? $0 : nil } : nil
  }
}

// Their schemas.
extension LayoutSyntax {
  static func lengthSchema(_ range: ClosedRange<Double>, units: String = "%") -> JSON {
    Schema.either(
      Schema.number(range), ["enum": ["auto"]], ["type": "string", "pattern": .string("^[-+.0-9e]+(\(units))$")])
  }

  static func sidesSchema(of side: JSON) -> JSON {
    let optional = Schema.either(side, ["type": "null"])
    return Schema.either(
      side, Schema.list(of: optional, count: sideNames.count),
      Schema.object(JSONObject(sideNames.map { ($0, optional) })))
  }
}
