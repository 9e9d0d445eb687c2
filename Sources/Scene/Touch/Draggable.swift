import Geometry
import Wire

/// How a finger may move a layer.
public struct Draggable: Equatable, Sendable {
  private enum Axis: String, CaseIterable { case x, y, both, horizontal, vertical }

  public let movesX: Bool
  public let movesY: Bool
  /// Where the layer's `position` may go, edges included.
  public let limits: Rect

  private static let properties: JSONObject = [
    "axis": Schema.choice(Axis.self), "limits": Schema.either(Schema.pair, Schema.quad),
  ]
  public static let schema: JSON = Schema.either(Schema.boolean, Schema.object(properties))

  /// `false` gives one that is not enabled.
  public init(json: JSON) throws {
    if let isEnabled = json.bool {
      (movesX, movesY, limits) = (isEnabled, isEnabled, .everything)
      return
    }
    guard json.object != nil else { throw json.mismatch("true, false, or an object with \"axis\" and \"limits\"") }
    let fields = try Fields(json, known: Self.properties.members.map(\.key))
    let axis: Axis = try fields.optional("axis") { try $0.asChoice("axis") } ?? .both
    movesX = axis != .y && axis != .vertical
    movesY = axis != .x && axis != .horizontal
    limits =
      try fields.optional("limits") { json in
        guard axis != .both, json.array?.count == 2 else { return try json.asRect() }
        let range = try json.asRange { try $0.asNumber() }
        return Rect(minX: range.lowerBound, minY: range.lowerBound, maxX: range.upperBound, maxY: range.upperBound)
      } ?? .everything
  }

  public var isEnabled: Bool { movesX || movesY }

  /// Where a layer that was picked up at `start` goes when the finger has moved by `translation`.
  public func position(from start: Point, movedBy translation: Point) -> Point {
    Point(
      movesX ? (start.x + translation.x).clamped(limits.minX, limits.maxX) : start.x,
      movesY ? (start.y + translation.y).clamped(limits.minY, limits.maxY) : start.y)
  }
}
