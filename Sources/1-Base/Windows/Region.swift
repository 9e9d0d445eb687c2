import Geometry

/// A set of points, kept as the rectangles that were added to it and taken from it.
public struct Region: Sendable {
  public struct Step: Sendable {
    let rect: Rect
    let isAdded: Bool
  }

  public private(set) var steps: [Step] = []

  public init() {}

  public mutating func add(_ rect: Rect) { steps.append(Step(rect: rect, isAdded: true)) }
  public mutating func subtract(_ rect: Rect) { steps.append(Step(rect: rect, isAdded: false)) }

  public func contains(_ point: Point) -> Bool { steps.last { $0.rect.contains(point) }?.isAdded ?? false }

  /// It may answer false for a rectangle that only several steps together cover.
  public func surelyContains(_ rect: Rect) -> Bool {
    steps.last { $0.isAdded ? $0.rect.contains(rect) : $0.rect.intersects(rect) }?.isAdded ?? false
  }
}
