import Geometry
import Layers
import Wire

extension Attachment: BehaviorDetails {
  static let properties: JSONObject = [
    "kind": Schema.choice(Kind.self), "item": Schema.string, "to": Schema.string, "anchor": Schema.pair,
    "offset": Schema.pair, "toOffset": Schema.pair, "length": Schema.unsigned, "frequency": Schema.unsigned,
    "damping": Schema.unsigned, "frictionTorque": Schema.unsigned, "axis": Schema.pair,
    "range": Schema.list(of: Schema.angle, count: 2),
  ]
  static let required: [String] = ["item"]
  private static let shortestAxis: Double = 1e-9

  init(_ fields: Fields) throws {
    self.init()
    let kind: Kind = try fields.optional("kind") { try $0.asChoice("attachment kind") } ?? .rod
    self.kind = kind
    item = try fields.required("item") { try $0.asString() }
    to = try fields.optional("to") { try $0.asString() }
    anchor = try fields.vector("anchor")
    offset = try fields.vector("offset")
    toOffset = try fields.vector("toOffset")
    length = try fields.number("length", in: Behavior.unsigned)
    frequency = try fields.number("frequency", in: Behavior.unsigned) ?? (kind == .spring ? 1 : 0)
    damping = try fields.number("damping", in: Behavior.unsigned) ?? damping
    frictionTorque = try fields.number("frictionTorque", in: Behavior.unsigned) ?? frictionTorque
    axis = try fields.optional("axis", Self.axis(in:)) ?? axis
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
    guard axis.length > shortestAxis else {
      throw RequestError(.invalidValue, "the axis has no direction; give one such as [1, 0]")
    }
    return axis / axis.length
  }
}
