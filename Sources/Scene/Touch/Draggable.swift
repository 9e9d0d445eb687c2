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

  /// What is left of a throw along the axis.
  public func velocity(_ thrown: Point) -> Point { Point(movesX ? thrown.x : 0, movesY ? thrown.y : 0) }

  /// Where a layer at `start` goes when the finger wants it at `target`.
  public func position(from start: Point, toward target: Point) -> Point {
    Point(
      movesX ? target.x.clamped(limits.minX, limits.maxX) : start.x,
      movesY ? target.y.clamped(limits.minY, limits.maxY) : start.y)
  }
}
