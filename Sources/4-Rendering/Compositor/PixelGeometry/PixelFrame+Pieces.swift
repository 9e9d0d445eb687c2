import Geometry

/// How a shape covers a rectangle of pixels.
public enum PieceCoverage {
  /// All of it, to this degree.
  case even(Float)
  /// Each pixel by its distance to the shape's edge.
  case distance
}

extension PixelFrame {
  /// Cuts the shape along pixel boundaries, so that only its corners and its border need distances. Some of the pieces
  /// may be empty. A rounded shape of up to `smallArea` pixels stays in one piece.
  @inlinable @inline(__always) public func forEachPiece(
    of shape: RoundedRect, under map: Projection, smallArea: Double, _ visit: (PixelRect, PieceCoverage) -> Void
  ) {
    func piece(_ minX: Int, _ minY: Int, _ maxX: Int, _ maxY: Int, _ coverage: PieceCoverage) {
      visit(PixelRect(minX: minX, minY: minY, maxX: maxX, maxY: maxY), coverage)
    }
    let isSharp = shape.radius == 0 && !shape.hasBorder
    if isSharp, outer == inner { return visit(outer, .even(1)) }
    if box.width * box.height <= smallArea, shape.corners == RoundedRect.allCorners, !isSharp {
      return visit(outer, .distance)
    }

    let (left, right) = (Float(Double(inner.minX) - box.minX), Float(box.maxX - Double(inner.maxX)))
    let (top, bottom) = (Float(Double(inner.minY) - box.minY), Float(box.maxY - Double(inner.maxY)))
    piece(outer.minX, outer.minY, core.minX, core.minY, isSharp ? .even(left * top) : .distance)
    piece(core.maxX, outer.minY, outer.maxX, core.minY, isSharp ? .even(right * top) : .distance)
    piece(outer.minX, core.maxY, core.minX, outer.maxY, isSharp ? .even(left * bottom) : .distance)
    piece(core.maxX, core.maxY, outer.maxX, outer.maxY, isSharp ? .even(right * bottom) : .distance)
    guard !shape.hasBorder else {
      let hole = PixelRect(inside: map.mapAxisAligned(shape.rect.outset(by: -shape.border)).snapped)
      piece(core.minX, outer.minY, core.maxX, min(hole.minY, core.minY), .distance)
      piece(core.minX, max(hole.maxY, core.maxY), core.maxX, outer.maxY, .distance)
      piece(outer.minX, core.minY, min(hole.minX, core.minX), core.maxY, .distance)
      return piece(max(hole.maxX, core.maxX), core.minY, outer.maxX, core.maxY, .distance)
    }
    piece(core.minX, outer.minY, core.maxX, inner.minY, .even(top))
    piece(core.minX, inner.maxY, core.maxX, outer.maxY, .even(bottom))
    piece(outer.minX, core.minY, inner.minX, core.maxY, .even(left))
    piece(inner.maxX, core.minY, outer.maxX, core.maxY, .even(right))
    piece(core.minX, inner.minY, core.maxX, core.minY, .even(1))
    piece(inner.minX, core.minY, inner.maxX, core.maxY, .even(1))
    piece(core.minX, core.maxY, core.maxX, inner.maxY, .even(1))
  }
}

extension RoundedRect {
  /// Down to this ratio of its two scales, a shape is drawn as if it were scaled evenly.
  @inlinable public static var evenEnough: Double { 0.95 }

  /// A shape thinner than a pixel is drawn one pixel thick, and that much fainter. Returns the share of its colour that
  /// is left, or nil if it was thick enough.
  @inlinable @inline(__always) public mutating func widen(toOnePixelAt scale: Point) -> Float? {
    let pixels = Point(rect.width * scale.x, rect.height * scale.y)
    guard pixels.x < 1 || pixels.y < 1 else { return nil }
    rect = rect.outset(x: max(1 - pixels.x, 0) / scale.x / 2, y: max(1 - pixels.y, 0) / scale.y / 2)
    return Float(min(pixels.x, 1) * min(pixels.y, 1))
  }
}

extension Primitive {
  /// One of a primitive's sprites as a primitive of its own.
  @inlinable public func showing(_ sprite: Sprite) -> Primitive {
    let axis = SIMD2<Double>(sprite.axis)
    let placement = Projection(SIMD3(axis, 0), SIMD3(-axis.y, axis.x, 0), SIMD3(SIMD2<Double>(sprite.center), 1))
    var single = self
    single.sprites = 0..<0
    single.toTarget = placement * toTarget
    single.paint.color = sprite.color * paint.color
    if shape != nil { single.region = .everything }
    return single
  }
}
