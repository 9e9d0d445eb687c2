import Geometry
import Wire

/// Ties an item to another item or to a fixed point.
public struct Attachment: Equatable, Sendable, BehaviorDetails {
  public enum Kind: String, CaseIterable, Sendable {
    case rod, spring, limit, fixed, pin, sliding

    /// Whether the two ends are held apart, where the other kinds join them at one point.
    public var hasLength: Bool { self == .rod || self == .spring || self == .limit }
  }

  public let kind: Kind
  public let item: String
  public let to: String?
  /// The fixed end; beside `to`, the place where the two items are joined.
  public let anchor: Point?
  /// From the centre of `item`, turning with it.
  public let offset: Point?
  /// From the centre of `to`, turning with it.
  public let toOffset: Point?
  /// Nil takes the distance between the ends when they are first tied.
  public let length: Double?
  /// In hertz; 0 is rigid.
  public let frequency: Double
  /// 1 is critical.
  public let damping: Double
  public let frictionTorque: Double
  /// Of length 1.
  public let axis: Point
  /// Points along a channel, or radians about a pin.
  public let range: ClosedRange<Double>?

  static let properties: JSONObject = [
    "kind": Schema.choice(Kind.self), "item": Schema.string, "to": Schema.string, "anchor": Schema.pair,
    "offset": Schema.pair, "toOffset": Schema.pair, "length": Schema.unsigned, "frequency": Schema.unsigned,
    "damping": Schema.unsigned, "frictionTorque": Schema.unsigned, "axis": Schema.pair,
    "range": Schema.list(of: Schema.angle, count: 2),
  ]
  static let required: [String] = ["item"]

  init(_ fields: Fields) throws {
    let kind: Kind = try fields.optional("kind") { try $0.asChoice("attachment kind") } ?? .rod
    self.kind = kind
    item = try fields.required("item") { try $0.asString() }
    to = try fields.optional("to") { try $0.asString() }
    anchor = try fields.vector("anchor")
    offset = try fields.vector("offset")
    toOffset = try fields.vector("toOffset")
    length = try fields.number("length", in: Behavior.unsigned)
    frequency = try fields.number("frequency", in: Behavior.unsigned) ?? (kind == .spring ? 1 : 0)
    damping = try fields.number("damping", in: Behavior.unsigned) ?? 0
    frictionTorque = try fields.number("frictionTorque", in: Behavior.unsigned) ?? 0
    axis = try fields.optional("axis", Self.axis(in:)) ?? Point(1, 0)
    range = try fields.optional("range") {
      try $0.asRange { try (kind == .pin ? $0.asAngle() : $0.asNumber()).checked(in: Behavior.signed) }
    }
    if kind.hasLength { try fields.atMostOne(of: "to", "anchor") }
    guard to != nil || anchor != nil else {
      let message = "an attachment needs another end: \"to\" (a layer's id) or \"anchor\" (a point)"
      throw RequestError(.missingField, message, path: [.key("anchor")])
    }
    guard to != item else {
      let message = "\(item.quoted) cannot be attached to itself; name another layer or give an \"anchor\""
      throw RequestError(.invalidValue, message, path: [.key("to")])
    }
  }

  private static func axis(in json: JSON) throws -> Point {
    let axis = try json.asVector()
    guard axis.length > 1e-9 else {
      throw RequestError(.invalidValue, "the axis has no direction; give one such as [1, 0]")
    }
    return axis / axis.length
  }
}
