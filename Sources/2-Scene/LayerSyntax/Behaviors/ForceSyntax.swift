import Geometry
import Layers
import Wire

extension Gravity: BehaviorDetails {
  static let properties: JSONObject = ["items": Schema.ids, "direction": Schema.pair]

  init(_ fields: Fields) throws {
    self.init()
    items = try fields.itemIDs()
    direction = try fields.vector("direction") ?? direction
  }
}

extension Snap: BehaviorDetails {
  static let properties: JSONObject = ["item": Schema.string, "point": Schema.pair, "damping": Schema.number(0...1)]
  static let required: [String] = ["item", "point"]

  init(_ fields: Fields) throws {
    self.init()
    item = try fields.required("item") { try $0.asString() }
    point = try fields.required("point") { try $0.asVector() }
    damping = try fields.number("damping", in: 0...1) ?? damping
  }
}

extension Push: BehaviorDetails {
  static let properties: JSONObject = [
    "items": Schema.ids, "mode": Schema.choice(Mode.self), "direction": Schema.pair, "offset": Schema.pair,
    "active": Schema.boolean,
  ]

  init(_ fields: Fields) throws {
    self.init()
    items = try fields.itemIDs()
    mode = try fields.optional("mode") { try $0.asChoice("push mode") } ?? mode
    direction = try fields.vector("direction") ?? direction
    offset = try fields.vector("offset") ?? offset
    active = try fields.flag("active") ?? active
  }
}
