import Geometry

extension Projection {
  /// Whether the axes stay parallel to the target's. They may be swapped or mirrored.
  @inlinable @inline(__always) public var isAxisAligned: Bool {
    let rounding = 1e-9
    return isAffine && (abs(row1.y) + abs(row2.x) < rounding || abs(row1.x) + abs(row2.y) < rounding)
  }

  /// The same map with weight 1, if its weight is the same everywhere.
  @inline(__always) var normalized: Projection {
    let rounding = 1e-13
    guard row3.z != 1, row3.z > 0, abs(row1.z) + abs(row2.z) < rounding else { return self }
    let keep = SIMD3(1 / row3.z, 1 / row3.z, 0)
    return Projection(row1 * keep, row2 * keep, row3 * keep + SIMD3(0, 0, 1))
  }

  /// The image of `rect` under a map that is axis-aligned. Each edge is mapped alone, so shared edges stay shared.
  @inlinable @inline(__always) public func mapAxisAligned(_ rect: Rect) -> Rect {
    let swapsAxes = abs(row1.x) + abs(row2.y) < abs(row1.y) + abs(row2.x)
    let x = (swapsAxes ? SIMD2(rect.minY, rect.maxY) * row2.x : SIMD2(rect.minX, rect.maxX) * row1.x) + row3.x
    let y = (swapsAxes ? SIMD2(rect.minX, rect.maxX) * row1.y : SIMD2(rect.minY, rect.maxY) * row2.y) + row3.y
    return Rect(minX: min(x.x, x.y), minY: min(y.x, y.y), maxX: max(x.x, x.y), maxY: max(y.x, y.y))
  }

  /// How many pixels one moves away from a vertical and from a horizontal edge, per unit, at `point`.
  @inlinable @inline(__always) public func edgeScale(at point: Point) -> Point {
    let (x, y) = tangents(at: point)
    let area = abs(x.cross(y))
    return Point(area / y.length, area / x.length)
  }

  /// How many pixels a unit along each axis covers at `point`.
  func lengthScale(at point: Point) -> Point {
    let (x, y) = tangents(at: point)
    return Point(x.length, y.length)
  }
}

extension Rect {
  /// With edges that miss a pixel boundary by rounding alone moved onto it.
  @inlinable @inline(__always) public var snapped: Rect {
    func snap(_ edge: Double) -> Double {
      let whole = Double(Int(nearest: edge))
      let invisible = 0x1p-9
      return abs(edge - whole) < invisible ? whole : edge
    }
    return Rect(minX: snap(minX), minY: snap(minY), maxX: snap(maxX), maxY: snap(maxY))
  }
}

extension PixelRect {
  /// The pixels whose centres lie in `rect`.
  @inlinable @inline(__always) public init(centersIn rect: Rect) {
    self.init(
      minX: Int(ceilingOf: rect.minX - 0.5), minY: Int(ceilingOf: rect.minY - 0.5),
      maxX: Int(ceilingOf: rect.maxX - 0.5), maxY: Int(ceilingOf: rect.maxY - 0.5))
  }

  /// The pixels that lie wholly in `rect`.
  @inlinable @inline(__always) public init(inside rect: Rect) {
    self.init(
      minX: Int(ceilingOf: rect.minX), minY: Int(ceilingOf: rect.minY),
      maxX: Int(floorOf: rect.maxX), maxY: Int(floorOf: rect.maxY))
  }

  /// Visits up to four rectangles that make up this one without `hole`, which must lie within it.
  @inlinable @inline(__always) public func forEachPart(around hole: PixelRect, _ visit: (PixelRect) -> Void) {
    if hole.minY > minY { visit(PixelRect(minX: minX, minY: minY, maxX: maxX, maxY: hole.minY)) }
    if hole.minX > minX { visit(PixelRect(minX: minX, minY: hole.minY, maxX: hole.minX, maxY: hole.maxY)) }
    if hole.maxX < maxX { visit(PixelRect(minX: hole.maxX, minY: hole.minY, maxX: maxX, maxY: hole.maxY)) }
    if hole.maxY < maxY { visit(PixelRect(minX: minX, minY: hole.maxY, maxX: maxX, maxY: maxY)) }
  }
}

extension Projection {
  /// Whether whole pixels map onto whole pixels, across the largest of screens.
  var keepsPixels: Bool {
    let longestSide = 4096.0
    let screen = Rect(size: Size(longestSide, longestSide))
    let image = mapAxisAligned(screen).snapped
    return isAxisAligned && image.size == screen.size && PixelRect(covering: image).rect == image
  }
}
