import Geometry
import Layers
import Wire

extension Draggable {
  private static let properties: JSONObject = [
    "axis": TouchAxis.schema, "limits": Schema.either(Schema.pair, Schema.quad),
    "stops": ["type": "array", "items": Schema.signed], "edge": Schema.choice(TouchEdge.self),
    "exclusive": Schema.boolean, "includesSublayers": Schema.boolean, "toggles": Schema.boolean,
  ]
  public static let schema: JSON = Schema.either(Schema.boolean, Schema.object(properties))

  /// `false` gives one that is not enabled.
  public init(json: JSON) throws {
    if let isEnabled = json.bool {
      self.init(movesX: isEnabled, movesY: isEnabled, limits: .everything)
      return
    }
    guard json.object != nil else { throw json.mismatch("true, false, or an object with \"axis\" and \"limits\"") }
    let fields = try Fields(json, known: Self.properties.members.map(\.key))
    let axis = try fields.optional("axis", TouchAxis.init(json:)) ?? .both
    let limits: Rect =
      try fields.optional("limits") { json in
        guard axis != .both, json.array?.count == 2 else { return try json.asRect() }
        let range = try json.asRange { try $0.asNumber() }
        return Rect(minX: range.lowerBound, minY: range.lowerBound, maxX: range.upperBound, maxY: range.upperBound)
      } ?? .everything
    self.init(movesX: axis != .y, movesY: axis != .x, limits: limits)
    stops = try fields.optional("stops") { try Self.stops($0, along: axis) } ?? []
    toggles = try fields.flag("toggles") ?? false
    guard !toggles || !stops.isEmpty else {
      throw RequestError(.missingField, "a layer that toggles needs \"stops\" to go between", path: [.key("stops")])
    }
    edge = try fields.optional("edge") { try $0.asChoice("edge") }
    isExclusive = try fields.flag("exclusive") ?? false
    includesSublayers = try fields.flag("includesSublayers") ?? false
  }

  private static func stops(_ json: JSON, along axis: TouchAxis) throws -> [Double] {
    guard json.array?.count ?? 0 <= ValueKind.longestList else {
      throw RequestError(.invalidValue, "this list may have at most \(ValueKind.longestList) entries")
    }
    let stops = try json.asList { try $0.asNumber() }
    guard axis != .both || stops.isEmpty else {
      throw RequestError(.conflictingFields, "stops lie along one axis, so \"axis\" must be \"x\" or \"y\"")
    }
    return stops
  }
}
