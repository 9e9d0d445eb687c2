import Geometry
import Wire

/// One rule of a simulation, as a client described it. Lengths are points in the layer that holds the behavior.
public enum Behavior: Equatable, Sendable {
  case gravity(Gravity)
  case collision(Collision)
  case snap(Snap)
  case push(Push)
  case attachment(Attachment)
  case item(ItemProperties)
  case field(ForceField)

  enum Name: String, CaseIterable {
    case gravity, collision, snap, push, attachment, item, field

    var details: any BehaviorDetails.Type {
      switch self {
      case .gravity: Gravity.self
      case .collision: Collision.self
      case .snap: Snap.self
      case .push: Push.self
      case .attachment: Attachment.self
      case .item: ItemProperties.self
      case .field: ForceField.self
      }
    }
  }

  public init(json: JSON) throws {
    let keys = try json.asObject().members.map(\.key)
    let name: Name = try Fields(json, known: keys).required("type") { try $0.asChoice("behavior type") }
    let fields = try Fields(json, known: ["type"] + name.details.properties.members.map(\.key))
    self =
      switch name {
      case .gravity: .gravity(try Gravity(fields))
      case .collision: .collision(try Collision(fields))
      case .snap: .snap(try Snap(fields))
      case .push: .push(try Push(fields))
      case .attachment: .attachment(try Attachment(fields))
      case .item: .item(try ItemProperties(fields))
      case .field: .field(try ForceField(fields))
      }
  }

  /// Every layer that the behavior names, each once.
  public var itemIDs: [String] {
    switch self {
    case .gravity(let gravity): gravity.items
    case .collision(let collision): collision.items
    case .snap(let snap): [snap.item]
    case .push(let push): push.items
    case .attachment(let attachment): [attachment.item] + (attachment.to.map { [$0] } ?? [])
    case .item(let properties): properties.items
    case .field(let field): field.items
    }
  }

  public static let schema: JSON = [
    "oneOf": .array(
      Name.allCases.map { name in
        let type: JSONObject.Member = ("type", ["const": .string(name.rawValue)])
        return Schema.object(JSONObject([type] + name.details.properties.members), ["type"] + name.details.required)
      })
  ]
}

/// What each type of behavior says about its fields. The schema and the parser share the list.
protocol BehaviorDetails {
  static var properties: JSONObject { get }
  static var required: [String] { get }
}

extension BehaviorDetails {
  static var required: [String] { ["items"] }
}

/// A constant acceleration.
public struct Gravity: Equatable, Sendable, BehaviorDetails {
  public let items: [String]
  /// Its length is the magnitude; 1 is 1000 pt/s².
  public let direction: Point

  static let properties: JSONObject = ["items": Schema.ids, "direction": Schema.pair]

  init(_ fields: Fields) throws {
    items = try fields.itemIDs()
    direction = try fields.vector("direction") ?? Point(0, 1)
  }
}

/// Springs an item to a point and turns it upright.
public struct Snap: Equatable, Sendable, BehaviorDetails {
  public let item: String
  public let point: Point
  /// From 0, which swings most, to 1, which does not overshoot.
  public let damping: Double

  static let properties: JSONObject = ["item": Schema.string, "point": Schema.pair, "damping": Schema.number(0...1)]
  static let required: [String] = ["item", "point"]

  init(_ fields: Fields) throws {
    item = try fields.required("item") { try $0.asString() }
    point = try fields.required("point") { try $0.asVector() }
    damping = try fields.number("damping", in: 0...1) ?? 0.5
  }
}

/// A force, or one second's worth of it at once.
public struct Push: Equatable, Sendable, BehaviorDetails {
  public enum Mode: String, CaseIterable, Sendable { case continuous, instantaneous }

  public let items: [String]
  public let mode: Mode
  /// Its length is the magnitude; 1 gives a mass of 1 an acceleration of 100 pt/s².
  public let direction: Point
  /// Where it acts, from each item's centre.
  public let offset: Point
  public let active: Bool

  static let properties: JSONObject = [
    "items": Schema.ids, "mode": Schema.choice(Mode.self), "direction": Schema.pair, "offset": Schema.pair,
    "active": Schema.boolean,
  ]

  init(_ fields: Fields) throws {
    items = try fields.itemIDs()
    mode = try fields.optional("mode") { try $0.asChoice("push mode") } ?? .continuous
    direction = try fields.vector("direction") ?? .zero
    offset = try fields.vector("offset") ?? .zero
    active = try fields.flag("active") ?? true
  }
}
