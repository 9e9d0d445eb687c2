import Geometry

/// A convex polygon without heap storage. Each vertex is x, y and a value that varies linearly with them.
public struct Polygon {
  /// Room for a quadrangle and sixteen cuts, each of which adds at most one vertex.
  @usableFromInline var vertices: InlineArray<20, SIMD3<Double>> = InlineArray(repeating: .zero)
  public private(set) var count: Int = 4

  public init(_ a: SIMD3<Double>, _ b: SIMD3<Double>, _ c: SIMD3<Double>, _ d: SIMD3<Double>) {
    vertices[0] = a
    vertices[1] = b
    vertices[2] = c
    vertices[3] = d
  }

  public init(_ rect: Rect) {
    self.init(
      SIMD3(rect.minX, rect.minY, 1), SIMD3(rect.maxX, rect.minY, 1), SIMD3(rect.maxX, rect.maxY, 1),
      SIMD3(rect.minX, rect.maxY, 1))
  }

  var capacity: Int { vertices.count }

  @inlinable public subscript(index: Int) -> SIMD3<Double> { vertices[index] }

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
  public mutating func keep(_ line: SIMD3<Double>) {
    guard count > 0, !(range(of: line).low >= 0) else { return }
    let old = self
    count = 0
    var previous = old[old.count - 1]
    for index in 0..<old.count {
      let vertex = old[index]
      let before = Self.side(line, previous)
      let now = Self.side(line, old[index])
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
  public mutating func keep(within rect: Rect, seenThrough projection: Projection) {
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
