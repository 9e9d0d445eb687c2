import Layers
import Memory
import Wire

extension Behavior {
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

  static func described(_ json: JSON) throws -> Described<Behavior> {
    let behavior = try Behavior(json: json)
    let bytes = 2 * json.footprint + Footprint.playback + behavior.segmentCount * Footprint.boundarySegment
    return Described(
      behavior, source: json, memory: try MemoryBudget.shared.reserve(bytes, .lasting, for: "the behavior"))
  }

  /// The straight pieces that its paths were flattened to.
  private var segmentCount: Int {
    switch self {
    case .collision(let collision): collision.boundaries.reduce(0) { $0 + $1.outlines.joined().count }
    case .field(let field): field.region?.segmentCount ?? 0
    default: 0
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
