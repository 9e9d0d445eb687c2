/// A position or an offset in a plane whose y axis runs down.
public struct Point: Hashable, Sendable {
  public var x: Double
  public var y: Double

  @inlinable public init(_ x: Double, _ y: Double) {
    self.x = x
    self.y = y
  }

  @inlinable public static var zero: Point { Point(0, 0) }

  @inlinable public var length: Double { dot(self).squareRoot() }
  /// The same direction with length 1. Nil if rounding is all that gives it one.
  @inlinable @inline(__always) public var unit: Point? {
    let length = length
    return length > 1e-9 ? self / length : nil
  }
  @inlinable public func dot(_ other: Point) -> Double { x * other.x + y * other.y }
  @inlinable public func cross(_ other: Point) -> Double { x * other.y - y * other.x }

  @inlinable public static func + (a: Point, b: Point) -> Point { Point(a.x + b.x, a.y + b.y) }
  @inlinable public static func - (a: Point, b: Point) -> Point { Point(a.x - b.x, a.y - b.y) }
  @inlinable public static func * (a: Point, factor: Double) -> Point { Point(a.x * factor, a.y * factor) }
  @inlinable public static func / (a: Point, divisor: Double) -> Point { Point(a.x / divisor, a.y / divisor) }
  @inlinable public static prefix func - (a: Point) -> Point { Point(-a.x, -a.y) }
}

public struct Size: Hashable, Sendable {
  public var width: Double
  public var height: Double

  @inlinable public init(_ width: Double, _ height: Double) {
    self.width = width
    self.height = height
  }

  @inlinable public static var zero: Size { Size(0, 0) }
  @inlinable public var isEmpty: Bool { !(width > 0 && height > 0) }
}

extension Point {
  @inlinable public func mixed(with end: Point, by fraction: Double) -> Point {
    Point(x.mixed(with: end.x, by: fraction), y.mixed(with: end.y, by: fraction))
  }
}
