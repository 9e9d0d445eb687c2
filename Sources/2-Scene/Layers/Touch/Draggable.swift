import Geometry

/// How a finger may move a layer.
public struct Draggable: Equatable, Sendable {
  public let movesX: Bool
  public let movesY: Bool
  /// Where the layer's `position` may go, edges included.
  public let limits: Rect
  /// The positions along its only axis at which the layer can rest. It rests anywhere if there are none.
  public var stops: [Double] = []
  /// Whether a tap sends it to the next of those.
  public var toggles: Bool = false
  public var edge: TouchEdge?
  /// Whether no other layer may take its touch.
  public var isExclusive: Bool = false
  public var includesSublayers: Bool = false

  public init(movesX: Bool, movesY: Bool, limits: Rect) {
    self.movesX = movesX
    self.movesY = movesY
    self.limits = limits
  }

  public var isEnabled: Bool { movesX || movesY }
  public var axis: TouchAxis { movesX == movesY ? .both : movesX ? .x : .y }

  /// What is left of a throw along the axis.
  public func velocity(_ thrown: Point) -> Point { Point(movesX ? thrown.x : 0, movesY ? thrown.y : 0) }

  /// Where a layer at `start` goes when the finger wants it at `target`.
  public func position(from start: Point, toward target: Point) -> Point {
    Point(
      movesX ? target.x.clamped(limits.minX, limits.maxX) : start.x,
      movesY ? target.y.clamped(limits.minY, limits.maxY) : start.y)
  }
}
