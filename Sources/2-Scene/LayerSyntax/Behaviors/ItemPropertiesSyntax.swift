import Geometry
import Layers
import Wire

extension ItemProperties: BehaviorDetails {
  private static let densities: ClosedRange<Double> = 1e-6...Behavior.reach

  static let properties: JSONObject = [
    "items": Schema.ids, "density": Schema.number(densities), "elasticity": Schema.number(0...1),
    "friction": Schema.unsigned, "resistance": Schema.unsigned, "angularResistance": Schema.unsigned,
    "charge": Schema.signed, "allowsRotation": Schema.boolean, "anchored": Schema.boolean, "shape": Schema.string,
    "addVelocity": Schema.pair, "addAngularVelocity": Schema.angle,
  ]

  init(_ fields: Fields) throws {
    self.init()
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
    addVelocity = try fields.vector("addVelocity") ?? addVelocity
    addAngularVelocity =
      try fields.optional("addAngularVelocity") { try $0.asAngle().checked(in: Behavior.signed) } ?? 0
  }
}

extension ItemProperties.Shape {
  init(json: JSON) throws {
    let text = try json.asString()
    if text.allSatisfy(\.isLetter) {
      self = try json.asChoice("shape", among: ["rectangle", "ellipse"]) == 0 ? .rectangle : .ellipse
    } else {
      self = .polygon(try Outline.convexCorners(of: json.asOutlines()))
    }
  }
}
