import Geometry
import Glibc

/// A rectangle with antialiased edges.
public struct RoundedRect {
  @inlinable public static var allCorners: Int { 15 }
  /// In pixels: from an antialiased edge to where pixels are certainly covered whole.
  @inlinable public static var edgeWidth: Double { 1.5 }
  /// Apple's continuous corner starts this many radii from the corner, and passes through the middle of the plain one.
  private static let continuousReach = 1.528

  public var rect: Rect
  /// How far a corner reaches along the edges. It fits the rectangle.
  public var radius: Double = 0
  /// The corner is a superellipse of this degree.
  public var exponent: Double = 2
  /// Top left, top right, bottom left and bottom right, as bits from the lowest.
  public var corners: Int = RoundedRect.allCorners
  /// Only this much is filled, inward from the edge; infinite fills it all.
  public var border: Double = .infinity

  @inline(__always) public init(_ rect: Rect, radius: Double = 0, isContinuous: Bool = false) {
    self.rect = rect
    let room = min(rect.width, rect.height) / 2
    self.radius = radius.clamped(0, room)
    guard isContinuous, self.radius > 0 else { return }
    let reach = min(Self.continuousReach * self.radius, room)
    exponent = -1 / log2(1 - (1 - 0.5.squareRoot()) * self.radius / reach)
    self.radius = reach
  }

  /// Whether it differs from a circular corner by more than rounding.
  @inlinable public var isContinuous: Bool { exponent > 2.001 }
  @inlinable public var hasBorder: Bool { border.isFinite }

  /// The radius of the corner that is nearest to `point`.
  @inlinable public func radius(toward point: Point) -> Double {
    guard corners != Self.allCorners else { return radius }
    return corners >> ((point.x > rect.center.x ? 1 : 0) + (point.y > rect.center.y ? 2 : 0)) & 1 == 1 ? radius : 0
  }

  func resized(to new: Rect) -> RoundedRect {
    var resized = self
    resized.rect = new
    resized.radius = min(radius, new.width / 2, new.height / 2)
    return resized
  }

  func inset(by margin: Double) -> RoundedRect {
    var inner = self
    inner.rect = rect.outset(by: -margin)
    inner.radius = max(radius - margin, 0)
    return inner
  }

  /// Whether `area` lies inside, at least `margin` from the edge.
  @inlinable public func surrounds(_ area: Rect, margin: Point) -> Bool {
    let inner = rect.outset(x: -margin.x, y: -margin.y)
    return inner.outset(x: -radius, y: 0).contains(area) || inner.outset(x: 0, y: -radius).contains(area)
  }
}
