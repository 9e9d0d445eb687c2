import Geometry
import Wire

/// Keeps items out of each other and on their side of boundaries.
public struct Collision: Equatable, Sendable, BehaviorDetails {
  public enum Mode: String, CaseIterable, Sendable { case everything, items, boundaries }

  public struct Boundary: Equatable, Sendable {
    public let name: String
    /// Runs of straight lines. A closed run ends on its first point.
    public let outlines: [[Point]]
  }

  public struct Insets: Equatable, Sendable {
    /// Top, left, bottom and right, the order of `UIEdgeInsets`.
    let sides: [Double]

    static let names: [String] = ["top", "left", "bottom", "right"]

    /// Nil for `false`.
    init?(json: JSON) throws {
      switch json {
      case .bool(false): return nil
      case .bool(true): sides = [0, 0, 0, 0]
      case .number: sides = Array(repeating: try json.asNumber(in: Behavior.signed), count: 4)
      case .array(let list) where list.count == 4: sides = try json.asList { try $0.asNumber(in: Behavior.signed) }
      case .object:
        let fields = try Fields(json, known: Self.names)
        sides = try Self.names.map { try fields.number($0, in: Behavior.signed) ?? 0 }
      default: throw json.mismatch("true, one inset, or [top, left, bottom, right]")
      }
    }

    public func applied(to rect: Rect) -> Rect {
      Rect(
        minX: rect.minX + sides[1], minY: rect.minY + sides[0], maxX: rect.maxX - sides[3], maxY: rect.maxY - sides[2])
    }
  }

  public let items: [String]
  public let mode: Mode
  /// Makes a boundary of the holding layer's bounds.
  public let referenceBounds: Insets?
  /// In the order of their names.
  public let boundaries: [Boundary]

  static let properties: JSONObject = [
    "items": Schema.ids, "mode": Schema.choice(Mode.self),
    "referenceBounds": Schema.either(
      Schema.boolean, Schema.signed, Schema.quad, Schema.object(JSONObject(Insets.names.map { ($0, Schema.signed) }))),
    "boundaries": ["type": "object", "additionalProperties": Schema.string],
  ]

  init(_ fields: Fields) throws {
    items = try fields.itemIDs()
    mode = try fields.optional("mode") { try $0.asChoice("collision mode") } ?? .everything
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
