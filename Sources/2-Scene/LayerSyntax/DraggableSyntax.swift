import Geometry
import Layers
import Wire

extension Draggable {
  private enum Axis: String, CaseIterable { case x, y, both, horizontal, vertical }

  private static let properties: JSONObject = [
    "axis": Schema.choice(Axis.self), "limits": Schema.either(Schema.pair, Schema.quad),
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
    let axis: Axis = try fields.optional("axis") { try $0.asChoice("axis") } ?? .both
    let limits: Rect =
      try fields.optional("limits") { json in
        guard axis != .both, json.array?.count == 2 else { return try json.asRect() }
        let range = try json.asRange { try $0.asNumber() }
        return Rect(minX: range.lowerBound, minY: range.lowerBound, maxX: range.upperBound, maxY: range.upperBound)
      } ?? .everything
    self.init(movesX: axis != .y && axis != .vertical, movesY: axis != .x && axis != .horizontal, limits: limits)
  }

}
