/// A distance inward from each side of a rectangle, in the order of `UIEdgeInsets`.
public struct Insets: Hashable, Sendable {
  public var top: Double
  public var left: Double
  public var bottom: Double
  public var right: Double

  @inlinable public init(top: Double, left: Double, bottom: Double, right: Double) {
    self.top = top
    self.left = left
    self.bottom = bottom
    self.right = right
  }

  @inlinable public init(_ sides: SIMD4<Double>) {
    self.init(top: sides.x, left: sides.y, bottom: sides.z, right: sides.w)
  }

  @inlinable public static var zero: Insets { Insets(.zero) }

  @inlinable public var horizontal: Double { left + right }
  @inlinable public var vertical: Double { top + bottom }

  @inlinable public func applied(to rect: Rect) -> Rect {
    Rect(minX: rect.minX + left, minY: rect.minY + top, maxX: rect.maxX - right, maxY: rect.maxY - bottom)
  }

  /// `size` with the insets around it.
  @inlinable public func added(to size: Size) -> Size { Size(size.width + horizontal, size.height + vertical) }
}
