import Geometry

extension Projection {
  /// Whether rectangles stay upright rectangles, perhaps turned by quarters or mirrored.
  @inline(__always) var isAxisAligned: Bool {
    isAffine && (abs(row1.y) + abs(row2.x) < 1e-9 || abs(row1.x) + abs(row2.y) < 1e-9)
  }

  /// The same map with weight 1, if its weight is the same everywhere.
  @inline(__always) var normalized: Projection {
    guard row3.z != 1, row3.z > 0, abs(row1.z) + abs(row2.z) < 1e-13 else { return self }
    let keep = SIMD3(1 / row3.z, 1 / row3.z, 0)
    return Projection(row1 * keep, row2 * keep, row3 * keep + SIMD3(0, 0, 1))
  }

  /// The image of `rect` under a map that is axis-aligned. Each edge is mapped alone, so shared edges stay shared.
  @inline(__always) func upright(_ rect: Rect) -> Rect {
    let isTurned = abs(row1.x) + abs(row2.y) < abs(row1.y) + abs(row2.x)
    let x = (isTurned ? SIMD2(rect.minY, rect.maxY) * row2.x : SIMD2(rect.minX, rect.maxX) * row1.x) + row3.x
    let y = (isTurned ? SIMD2(rect.minX, rect.maxX) * row1.y : SIMD2(rect.minY, rect.maxY) * row2.y) + row3.y
    return Rect(minX: min(x.x, x.y), minY: min(y.x, y.y), maxX: max(x.x, x.y), maxY: max(y.x, y.y))
  }

  /// How many pixels one moves away from a vertical and from a horizontal edge, per unit, at `point`.
  @inline(__always) func edgeScale(at point: Point) -> Point {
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
  @inline(__always) var snapped: Rect {
    func snap(_ edge: Double) -> Double {
      let whole = Double(Int(nearest: edge))
      return abs(edge - whole) < 0x1p-9 ? whole : edge
    }
    return Rect(minX: snap(minX), minY: snap(minY), maxX: snap(maxX), maxY: snap(maxY))
  }
}

extension PixelRect {
  /// The pixels whose centres lie in `rect`.
  @inline(__always) init(centersIn rect: Rect) {
    self.init(
      minX: Int(ceilingOf: rect.minX - 0.5), minY: Int(ceilingOf: rect.minY - 0.5),
      maxX: Int(ceilingOf: rect.maxX - 0.5), maxY: Int(ceilingOf: rect.maxY - 0.5))
  }

  /// The pixels that lie wholly in `rect`.
  @inline(__always) init(inside rect: Rect) {
    self.init(
      minX: Int(ceilingOf: rect.minX), minY: Int(ceilingOf: rect.minY),
      maxX: Int(floorOf: rect.maxX), maxY: Int(floorOf: rect.maxY))
  }

  /// Visits up to four rectangles that make up this one without `hole`, which must lie within it.
  @inline(__always) func forEachPart(around hole: PixelRect, _ visit: (PixelRect) -> Void) {
    if hole.minY > minY { visit(PixelRect(minX: minX, minY: minY, maxX: maxX, maxY: hole.minY)) }
    if hole.minX > minX { visit(PixelRect(minX: minX, minY: hole.minY, maxX: hole.minX, maxY: hole.maxY)) }
    if hole.maxX < maxX { visit(PixelRect(minX: hole.maxX, minY: hole.minY, maxX: maxX, maxY: hole.maxY)) }
    if hole.maxY < maxY { visit(PixelRect(minX: minX, minY: hole.maxY, maxX: maxX, maxY: maxY)) }
  }
}

/// A convex polygon without heap storage. Each vertex is x, y and a value that varies linearly with them.
struct Polygon {
  private var vertices = InlineArray<20, SIMD3<Double>>(repeating: .zero)
  private(set) var count: Int = 4

  init(_ a: SIMD3<Double>, _ b: SIMD3<Double>, _ c: SIMD3<Double>, _ d: SIMD3<Double>) {
    (vertices[0], vertices[1], vertices[2], vertices[3]) = (a, b, c, d)
  }

  init(_ rect: Rect) {
    self.init(
      SIMD3(rect.minX, rect.minY, 1), SIMD3(rect.maxX, rect.minY, 1), SIMD3(rect.maxX, rect.maxY, 1),
      SIMD3(rect.minX, rect.maxY, 1))
  }

  var capacity: Int { vertices.count }

  subscript(index: Int) -> SIMD3<Double> { vertices[index] }

  /// The least and the greatest value of a line's function.
  func range(of line: SIMD3<Double>) -> (low: Double, high: Double) {
    var range = (low: Double.infinity, high: -Double.infinity)
    for index in 0..<count {
      let value = Self.side(line, vertices[index])
      range = (min(range.low, value), max(range.high, value))
    }
    return range
  }

  /// All of it must lie in front of the viewer.
  func area(seenThrough projection: Projection) -> Double {
    func corner(_ index: Int) -> Point { projection.project(Point(vertices[index].x, vertices[index].y)) ?? .zero }
    return abs((0..<count).reduce(0) { $0 + corner($1).cross(corner(($1 + 1) % count)) }) / 2
  }

  /// Keeps the side on which the line's function is positive.
  mutating func keep(_ line: SIMD3<Double>) {
    guard count > 0, !(range(of: line).low >= 0) else { return }
    let old = self
    count = 0
    var previous = old[old.count - 1]
    for index in 0..<old.count {
      let (vertex, before, now) = (old[index], Self.side(line, previous), Self.side(line, old[index]))
      if (before >= 0) != (now >= 0) {
        // From the inner end, so that two polygons that share the edge get the same vertex.
        append(
          now >= 0
            ? vertex + (previous - vertex) * (now / (now - before))
            : previous + (vertex - previous) * (before / (before - now)))
      }
      if now >= 0 { append(vertex) }
      previous = vertex
    }
  }

  /// Keeps what `projection` shows within `rect`, and in front of the viewer.
  mutating func keep(within rect: Rect, seenThrough projection: Projection) {
    if !projection.isAffine { keep(projection.pullBack(SIMD3(0, 0, 1)) - SIMD3(0, 0, Projection.nearestWeight)) }
    keep(projection.pullBack(SIMD3(1, 0, -rect.minX)))
    keep(projection.pullBack(SIMD3(-1, 0, rect.maxX)))
    keep(projection.pullBack(SIMD3(0, 1, -rect.minY)))
    keep(projection.pullBack(SIMD3(0, -1, rect.maxY)))
  }

  private mutating func append(_ vertex: SIMD3<Double>) {
    guard count < capacity else { return }
    vertices[count] = vertex
    count += 1
  }

  private static func side(_ line: SIMD3<Double>, _ vertex: SIMD3<Double>) -> Double {
    line.x * vertex.x + line.y * vertex.y + line.z
  }
}
