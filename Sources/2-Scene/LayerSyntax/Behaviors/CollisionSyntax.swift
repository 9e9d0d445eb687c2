import Geometry
import Layers
import Wire

extension Collision: BehaviorDetails {
  static let properties: JSONObject = [
    "items": Schema.ids, "mode": Schema.choice(Mode.self),
    "referenceBounds": Schema.either(
      Schema.boolean, Schema.signed, Schema.quad, Schema.object(JSONObject(Insets.names.map { ($0, Schema.signed) }))),
    "boundaries": ["type": "object", "additionalProperties": Schema.string],
  ]

  init(_ fields: Fields) throws {
    self.init()
    items = try fields.itemIDs()
    mode = try fields.optional("mode") { try $0.asChoice("collision mode") } ?? mode
    referenceBounds = try fields.optional("referenceBounds", Insets.init(json:)) ?? nil
    boundaries = try fields.optional("boundaries", Self.boundaries(in:)) ?? []
  }

  private static func boundaries(in json: JSON) throws -> [Boundary] {
    var points = 0
    return try json.asObject().sortedMembers.map { name, path in
      try at(.key(name)) {
        let outlines = try path.asOutlines()
        points += outlines.reduce(1) { $0 + $1.count }
        try Outline.checkSize(points)
        return Boundary(name: name, outlines: outlines)
      }
    }
  }
}

extension Collision.Insets {
  static let names: [String] = ["top", "left", "bottom", "right"]

  /// Nil for `false`.
  init?(json: JSON) throws {
    switch json {
    case .bool(false): return nil
    case .bool(true): self.init(sides: [0, 0, 0, 0])
    case .number: self.init(sides: Array(repeating: try json.asNumber(in: Behavior.signed), count: 4))
    case .array(let list) where list.count == 4:
      self.init(sides: try json.asList { try $0.asNumber(in: Behavior.signed) })
    case .object:
      let fields = try Fields(json, known: Self.names)
      self.init(sides: try Self.names.map { try fields.number($0, in: Behavior.signed) ?? 0 })
    default: throw json.mismatch("true, one inset, or [top, left, bottom, right]")
    }
  }
}
