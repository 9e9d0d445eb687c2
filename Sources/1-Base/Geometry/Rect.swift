/// An axis-aligned rectangle, kept by its edges because it is mostly intersected and joined.
public struct Rect: Hashable, Sendable {
  public var minX: Double
  public var minY: Double
  public var maxX: Double
  public var maxY: Double

  @inlinable public init(minX: Double, minY: Double, maxX: Double, maxY: Double) {
    self.minX = minX
    self.minY = minY
    self.maxX = maxX
    self.maxY = maxY
  }

  @inlinable public init(x: Double, y: Double, width: Double, height: Double) {
    self.init(minX: x, minY: y, maxX: x + width, maxY: y + height)
  }

  @inlinable public init(origin: Point = .zero, size: Size) {
    self.init(x: origin.x, y: origin.y, width: size.width, height: size.height)
  }

  /// Holds no point, and leaves any rectangle that it is joined with as it was.
  @inlinable public static var null: Rect { Rect(minX: .infinity, minY: .infinity, maxX: -.infinity, maxY: -.infinity) }
  /// Larger than anything drawn, yet finite, so that arithmetic on it gives no NaN.
  @inlinable public static var everything: Rect { Rect(minX: -1e12, minY: -1e12, maxX: 1e12, maxY: 1e12) }
  @inlinable public static var unit: Rect { Rect(minX: 0, minY: 0, maxX: 1, maxY: 1) }

  @inlinable public var width: Double { maxX - minX }
  @inlinable public var height: Double { maxY - minY }
  @inlinable public var origin: Point { Point(minX, minY) }
  @inlinable public var size: Size { Size(width, height) }
  @inlinable public var center: Point { Point((minX + maxX) / 2, (minY + maxY) / 2) }
  /// Also true when an edge is NaN.
  @inlinable public var isEmpty: Bool { !(maxX > minX && maxY > minY) }

  /// The corners clockwise from the top left, for an index of 0 to 3.
  @inlinable public func corner(_ index: Int) -> Point {
    Point(index == 1 || index == 2 ? maxX : minX, index >= 2 ? maxY : minY)
  }

  @inlinable public func contains(_ point: Point) -> Bool {
    point.x >= minX && point.x < maxX && point.y >= minY && point.y < maxY
  }

  @inlinable public func contains(_ other: Rect) -> Bool {
    other.minX >= minX && other.maxX <= maxX && other.minY >= minY && other.maxY <= maxY
  }

  @inlinable public func intersects(_ other: Rect) -> Bool {
    other.minX < maxX && other.maxX > minX && other.minY < maxY && other.maxY > minY
  }

  /// The common part, or `null` if there is none.
  @inlinable public func intersection(_ other: Rect) -> Rect {
    let common = Rect(
      minX: max(minX, other.minX), minY: max(minY, other.minY),
      maxX: min(maxX, other.maxX), maxY: min(maxY, other.maxY))
    return common.isEmpty ? .null : common
  }

  @inlinable public func union(_ other: Rect) -> Rect {
    Rect(
      minX: min(minX, other.minX), minY: min(minY, other.minY),
      maxX: max(maxX, other.maxX), maxY: max(maxY, other.maxY))
  }

  @inlinable public func union(_ point: Point) -> Rect {
    union(Rect(minX: point.x, minY: point.y, maxX: point.x, maxY: point.y))
  }

  @inlinable public func outset(x: Double, y: Double) -> Rect {
    Rect(minX: minX - x, minY: minY - y, maxX: maxX + x, maxY: maxY + y)
  }

  @inlinable public func outset(by margin: Double) -> Rect { outset(x: margin, y: margin) }

  @inlinable public func offset(by shift: Point) -> Rect {
    Rect(minX: minX + shift.x, minY: minY + shift.y, maxX: maxX + shift.x, maxY: maxY + shift.y)
  }

  /// Both factors must be positive.
  @inlinable public func scaled(x: Double, y: Double) -> Rect {
    Rect(minX: minX * x, minY: minY * y, maxX: maxX * x, maxY: maxY * y)
  }
}
