import Geometry

/// An axis-aligned shape in pixels.
public struct PixelFrame {
  public let box: Rect
  /// All that it touches.
  public let outer: PixelRect
  /// All that its box covers whole.
  public let inner: PixelRect
  /// What lies between its corners.
  public let core: PixelRect

  @inlinable public init(_ shape: RoundedRect, _ map: Projection) {
    box = map.mapAxisAligned(shape.rect).snapped
    outer = PixelRect(covering: box)
    inner = PixelRect(inside: box)
    let reach = shape.hasBorder ? max(shape.radius, shape.border) : shape.radius
    let corner = map.mapAxisAligned(Rect(size: Size(reach, reach)))
    var core = PixelRect(inside: box.outset(x: -corner.width, y: -corner.height).snapped)
    if core.maxX < core.minX {
      core.minX = Int(nearest: box.center.x)
      core.maxX = Int(nearest: box.center.x)
    }
    if core.maxY < core.minY {
      core.minY = Int(nearest: box.center.y)
      core.maxY = Int(nearest: box.center.y)
    }
    self.core = core
  }

  /// Two rectangles, which overlap, that the shape covers whole.
  var wide: PixelRect { PixelRect(minX: inner.minX, minY: core.minY, maxX: inner.maxX, maxY: core.maxY) }
  var tall: PixelRect { PixelRect(minX: core.minX, minY: inner.minY, maxX: core.maxX, maxY: inner.maxY) }
}
