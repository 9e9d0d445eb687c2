import Geometry
import Wire

/// A force that depends on where an item is and how it moves.
public struct ForceField: Equatable, Sendable, BehaviorDetails {
  public enum Kind: String, CaseIterable, Sendable {
    case linearGravity, radialGravity, velocity, spring, electric, magnetic, vortex, drag, noise, turbulence
  }

  public let kind: Kind
  public let items: [String]
  public let position: Point
  /// Nil is everywhere.
  public let region: FieldRegion?
  public let strength: Double
  /// The power of the distance by which the field weakens.
  public let falloff: Double
  /// Nearer than this, the field grows no stronger.
  public let minimumRadius: Double
  public let direction: Point
  public let smoothness: Double
  public let animationSpeed: Double

  private static let falloffs: ClosedRange<Double> = -16...16

  static let properties: JSONObject = [
    "kind": Schema.choice(Kind.self), "items": Schema.ids, "position": Schema.pair, "region": FieldRegion.schema,
    "strength": Schema.signed, "falloff": Schema.number(falloffs), "minimumRadius": Schema.unsigned,
    "direction": Schema.pair, "smoothness": Schema.number(0...1), "animationSpeed": Schema.unsigned,
  ]
  static let required: [String] = ["kind", "items"]

  init(_ fields: Fields) throws {
    kind = try fields.required("kind") { try $0.asChoice("field kind") }
    items = try fields.itemIDs()
    position = try fields.vector("position") ?? .zero
    region = try fields.optional("region", FieldRegion.init(json:))
    strength = try fields.number("strength", in: Behavior.signed) ?? 1
    falloff = try fields.number("falloff", in: Self.falloffs) ?? 0
    minimumRadius = try fields.number("minimumRadius", in: Behavior.unsigned) ?? 0
    direction = try fields.vector("direction") ?? (kind == .linearGravity ? Point(0, 1) : .zero)
    smoothness = try fields.number("smoothness", in: 0...1) ?? 0
    animationSpeed = try fields.number("animationSpeed", in: Behavior.unsigned) ?? 1
  }
}

/// Where a field acts, measured from its position.
public struct FieldRegion: Equatable, Sendable {
  private enum Area: Equatable {
    case circle(radius: Double)
    case rect(Rect)
    case path([[Point]])
  }

  private let area: Area
  private let isInverse: Bool

  private static let areas: JSONObject = [
    "radius": Schema.unsigned, "size": Schema.pair, "rect": Schema.quad, "path": Schema.string,
  ]
  static let schema: JSON = Schema.either(
    Schema.unsigned, Schema.pair, Schema.quad, Schema.string,
    Schema.object(JSONObject(areas.members + [("inverse", Schema.boolean)])))

  init(json: JSON) throws {
    guard json.object != nil else {
      (area, isInverse) = (try Self.area(in: json), false)
      return
    }
    let names = Self.areas.members.map(\.key)
    let fields = try Fields(json, known: names + ["inverse"])
    try fields.atMostOne(of: "radius", "size", "rect", "path")
    area = try fields.required(names.first(where: fields.has) ?? "radius", Self.area(in:))
    isInverse = try fields.flag("inverse") ?? false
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

  public func contains(_ offset: Point) -> Bool {
    switch area {
    case .circle(let radius): (offset.length <= radius) != isInverse
    case .rect(let rect): rect.contains(offset) != isInverse
    case .path(let outlines): Outline.encloses(offset, outlines) != isInverse
    }
  }
}
