import Geometry
import Layers
import Wire

extension ForceField: BehaviorDetails {
  private static let falloffs: ClosedRange<Double> = -16...16

  static let properties: JSONObject = [
    "kind": Schema.choice(Kind.self), "items": Schema.ids, "position": Schema.pair, "region": FieldRegion.schema,
    "strength": Schema.signed, "falloff": Schema.number(falloffs), "minimumRadius": Schema.unsigned,
    "direction": Schema.pair, "smoothness": Schema.number(0...1), "animationSpeed": Schema.unsigned,
  ]
  static let required: [String] = ["kind", "items"]

  init(_ fields: Fields) throws {
    self.init()
    kind = try fields.required("kind") { try $0.asChoice("field kind") }
    items = try fields.itemIDs()
    position = try fields.vector("position") ?? position
    region = try fields.optional("region", FieldRegion.init(json:))
    strength = try fields.number("strength", in: Behavior.signed) ?? strength
    falloff = try fields.number("falloff", in: Self.falloffs) ?? falloff
    minimumRadius = try fields.number("minimumRadius", in: Behavior.unsigned) ?? minimumRadius
    direction = try fields.vector("direction") ?? (kind == .linearGravity ? Point(0, 1) : .zero)
    smoothness = try fields.number("smoothness", in: 0...1) ?? smoothness
    animationSpeed = try fields.number("animationSpeed", in: Behavior.unsigned) ?? animationSpeed
  }
}

extension FieldRegion {
  private static let areas: JSONObject = [
    "radius": Schema.unsigned, "size": Schema.pair, "rect": Schema.quad, "path": Schema.string,
  ]
  static let schema: JSON = Schema.either(
    Schema.unsigned, Schema.pair, Schema.quad, Schema.string,
    Schema.object(JSONObject(areas.members + [("inverse", Schema.boolean)])))

  init(json: JSON) throws {
    guard json.object != nil else {
      self.init(area: try Self.area(in: json), isInverse: false)
      return
    }
    let names = Self.areas.members.map(\.key)
    let fields = try Fields(json, known: names + ["inverse"])
    try fields.atMostOne(of: "radius", "size", "rect", "path")
    let area = try fields.required(names.first(where: fields.has) ?? "radius", Self.area(in:))
    self.init(area: area, isInverse: try fields.flag("inverse") ?? false)
  }

  private static func area(in json: JSON) throws -> Area {
    switch json {
    case .number: return .circle(radius: try json.asNumber(in: Behavior.unsigned))
    case .string: return .path(try json.asOutlines())
    case .array(let list) where list.count == 4: return .rect(try json.asRect())
    case .array(let list) where list.count == 2:
      let size = try json.asSize()
      return .rect(Rect(origin: Point(size.width, size.height) / -2, size: size))
    default: throw json.mismatch("a radius, [width, height], [x, y, width, height] or a path")
    }
  }

}
