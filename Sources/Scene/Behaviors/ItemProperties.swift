import Geometry
import Wire

/// What items are made of. A nil property is left to other `item` behaviors, or to its default.
public struct ItemProperties: Equatable, Sendable, BehaviorDetails {
  public enum Shape: Equatable, Sendable {
    case rectangle
    case ellipse
    /// Corners from the item's centre: convex, clockwise on the screen, and at least three.
    case polygon([Point])

    init(json: JSON) throws {
      let text = try json.asString()
      if text.allSatisfy(\.isLetter) {
        self = try json.asChoice("shape", among: ["rectangle", "ellipse"]) == 0 ? .rectangle : .ellipse
      } else {
        self = .polygon(try Outline.convexCorners(of: json.asOutlines()))
      }
    }
  }

  public let items: [String]
  public let density: Double?
  public let elasticity: Double?
  public let friction: Double?
  public let resistance: Double?
  public let angularResistance: Double?
  public let charge: Double?
  public let allowsRotation: Bool?
  public let anchored: Bool?
  public let shape: Shape?
  /// Added once, when the behavior is added or updated.
  public let addVelocity: Point
  public let addAngularVelocity: Double

  private static let densities: ClosedRange<Double> = 1e-6...Behavior.reach

  static let properties: JSONObject = [
    "items": Schema.ids, "density": Schema.number(densities), "elasticity": Schema.number(0...1),
    "friction": Schema.unsigned, "resistance": Schema.unsigned, "angularResistance": Schema.unsigned,
    "charge": Schema.signed, "allowsRotation": Schema.boolean, "anchored": Schema.boolean, "shape": Schema.string,
    "addVelocity": Schema.pair, "addAngularVelocity": Schema.angle,
  ]

  init(_ fields: Fields) throws {
    items = try fields.itemIDs()
    density = try fields.number("density", in: Self.densities)
    elasticity = try fields.number("elasticity", in: 0...1)
    friction = try fields.number("friction", in: Behavior.unsigned)
    resistance = try fields.number("resistance", in: Behavior.unsigned)
    angularResistance = try fields.number("angularResistance", in: Behavior.unsigned)
    charge = try fields.number("charge", in: Behavior.signed)
    allowsRotation = try fields.flag("allowsRotation")
    anchored = try fields.flag("anchored")
    shape = try fields.optional("shape", Shape.init(json:))
    addVelocity = try fields.vector("addVelocity") ?? .zero
    addAngularVelocity =
      try fields.optional("addAngularVelocity") { try $0.asAngle().checked(in: Behavior.signed) } ?? 0
  }
}
