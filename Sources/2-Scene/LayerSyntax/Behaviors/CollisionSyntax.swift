import Geometry
import Layers
import Wire

extension Collision: BehaviorDetails {
  static let properties: JSONObject = [
    "items": Schema.ids, "mode": Schema.choice(Mode.self),
    "referenceBounds": Schema.either(
      Schema.boolean, Schema.signed, Schema.quad,
      Schema.object(JSONObject(LayoutSyntax.sideNames.map { ($0, Schema.signed) }))),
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

extension Insets {
  /// Nil for `false`.
  fileprivate init?(json: JSON) throws {
    if json == false { return nil }
    self.init(json == true ? .zero : try LayoutSyntax.insets(json, in: Behavior.signed))
  }
}
