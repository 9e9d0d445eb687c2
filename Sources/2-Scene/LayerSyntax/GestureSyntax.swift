import Layers
import Wire

extension TouchAxis {
  private enum Name: String, CaseIterable { case x, y, both, horizontal, vertical }

  static let schema: JSON = Schema.choice(Name.self)

  init(json: JSON) throws {
    self =
      switch try json.asChoice("axis") as Name {
      case .x, .horizontal: .x
      case .y, .vertical: .y
      case .both: .both
      }
  }
}

extension GestureRule {
  private static let mostWithSettings: Int = 32
  private static let counts: ClosedRange<Int> = 1...10
  private static let durations: ClosedRange<Double> = 0...3600
  private static let movements: ClosedRange<Double> = 0...1e6
  private static let countSchema: JSON = [
    "type": "integer", "minimum": JSON(counts.lowerBound), "maximum": JSON(counts.upperBound),
  ]
  private static let properties: JSONObject = [
    "type": Schema.choice(Gesture.self), "taps": countSchema, "fingers": countSchema,
    "duration": Schema.either(Schema.number(durations), Schema.string), "movement": Schema.number(movements),
    "axis": TouchAxis.schema, "edge": Schema.choice(TouchEdge.self), "includesSublayers": Schema.boolean,
  ]
  /// The settings that only some types have.
  private static let owners: KeyValuePairs<String, [Gesture]> = [
    "taps": [.tap, .doubleTap],
    "fingers": [.tap, .doubleTap, .longPress, .pan, .swipe, .pinch, .rotate],
    "duration": [.tap, .doubleTap, .longPress, .swipe],
    "movement": [.tap, .doubleTap, .longPress, .pan, .swipe, .pinch],
    "axis": [.pan, .swipe],
    "includesSublayers": [.tap, .doubleTap, .longPress, .pan, .swipe, .pinch, .rotate],
  ]

  static let schema: JSON = Schema.either(Schema.choice(Gesture.self), Schema.object(properties, ["type"]))

  /// The plain names come first, each once and in a fixed order.
  static func list(_ json: JSON) throws -> [GestureRule] {
    let listed = try json.asList(GestureRule.init(json:))
    let withSettings = listed.filter { !$0.isPlain }
    guard withSettings.count <= mostWithSettings else {
      throw RequestError(.invalidValue, "a layer may have at most \(mostWithSettings) gestures with settings")
    }
    return Gesture.allCases.map(GestureRule.init).filter(listed.contains) + withSettings
  }

  var json: JSON {
    guard !isPlain else { return .string(type.rawValue) }
    var object: JSONObject = ["type": .string(type.rawValue)]
    object["taps"] = taps.map { JSON($0) }
    object["fingers"] = fingers.map { JSON($0) }
    object["duration"] = duration.map(JSON.number)
    object["movement"] = movement.map(JSON.number)
    object["axis"] = axis.map { .string($0.rawValue) }
    object["edge"] = edge.map { .string($0.rawValue) }
    if includesSublayers { object["includesSublayers"] = true }
    return .object(object)
  }

  private init(json: JSON) throws {
    guard json.object != nil else {
      guard json.string != nil else { throw json.mismatch("the name of a gesture, or an object with its \"type\"") }
      self.init(try json.asChoice("gesture"))
      return
    }
    let fields = try Fields(json, known: Self.properties.members.map(\.key))
    self.init(try fields.required("type") { try $0.asChoice("gesture") })
    for (key, types) in Self.owners where fields.has(key) && !types.contains(type) {
      let names = types.map(\.rawValue).joined(separator: ", ")
      let message = "the gesture \(type.rawValue.quoted) has no \(key.quoted); that is a setting of \(names)"
      throw RequestError(.unknownField, message, path: [.key(key)])
    }
    let leastFingers = type == .pinch || type == .rotate ? 2 : 1
    taps = try fields.optional("taps") { try $0.asInteger(in: Self.counts) }
    fingers = try fields.optional("fingers") { try $0.asInteger(in: leastFingers...Self.counts.upperBound) }
    duration = try fields.optional("duration") { try $0.asTime().checked(in: Self.durations) }
    movement = try fields.number("movement", in: Self.movements)
    axis = try fields.optional("axis", TouchAxis.init(json:))
    edge = try fields.optional("edge") { try $0.asChoice("edge") }
    includesSublayers = try fields.flag("includesSublayers") ?? false
  }
}
