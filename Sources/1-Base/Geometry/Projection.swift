/// A projective map of the plane, for row vectors (x, y, 1): `a * b` applies `a` first.
public struct Projection: Hashable, Sendable {
  public var row1: SIMD3<Double>
  public var row2: SIMD3<Double>
  public var row3: SIMD3<Double>

  /// Points whose homogeneous weight is below this count as behind the viewer.
  @inlinable public static var nearestWeight: Double { 1e-4 }

  @inlinable public init(_ row1: SIMD3<Double>, _ row2: SIMD3<Double>, _ row3: SIMD3<Double>) {
    self.row1 = row1
    self.row2 = row2
    self.row3 = row3
  }

  /// Scales, then shifts.
  @inlinable public init(scaleX: Double = 1, scaleY: Double = 1, shift: Point = .zero) {
    self.init(SIMD3(scaleX, 0, 0), SIMD3(0, scaleY, 0), SIMD3(shift.x, shift.y, 1))
  }

  /// The map that takes `source` onto `target`.
  @inlinable public init(from source: Rect, to target: Rect) {
    let (x, y) = (target.width / source.width, target.height / source.height)
    self.init(scaleX: x, scaleY: y, shift: Point(target.minX - source.minX * x, target.minY - source.minY * y))
  }

  @inlinable public static var identity: Projection { Projection() }

  @inlinable public var isAffine: Bool { row1.z == 0 && row2.z == 0 && row3.z == 1 }

  @inlinable public var determinant: Double {
    let minor: SIMD3<Double> = row2.cross(row3)
    return row1.dot(minor)
  }

  @inlinable public var inverse: Projection? {
    let determinant = isAffine ? row1.x * row2.y - row1.y * row2.x : determinant
    guard abs(determinant) > 1e-30, determinant.isFinite else { return nil }
    if isAffine {
      let shift = Point(row2.x * row3.y - row2.y * row3.x, row3.x * row1.y - row3.y * row1.x) / determinant
      return Projection(
        SIMD3(row2.y / determinant, -row1.y / determinant, 0), SIMD3(-row2.x / determinant, row1.x / determinant, 0),
        SIMD3(shift.x, shift.y, 1))
    }
    let (a, b, c) = (row2.cross(row3) / determinant, row3.cross(row1) / determinant, row1.cross(row2) / determinant)
    return Projection(SIMD3(a.x, b.x, c.x), SIMD3(a.y, b.y, c.y), SIMD3(a.z, b.z, c.z))
  }

  @inlinable @inline(__always) public func apply(to vector: SIMD3<Double>) -> SIMD3<Double> {
    let planar: SIMD3<Double> = row1 * vector.x + row2 * vector.y
    return planar + row3 * vector.z
  }

  /// The image of `point` before the division by its weight.
  @inlinable @inline(__always) public func lift(_ point: Point) -> SIMD3<Double> {
    apply(to: SIMD3(point.x, point.y, 1))
  }

  /// Nil for a point behind the viewer.
  @inlinable public func project(_ point: Point) -> Point? {
    let image = lift(point)
    return image.z > 0 ? Point(image.x / image.z, image.y / image.z) : nil
  }

  /// The line in the source plane that maps onto `line`. A line holds a, b, c of ax + by + c = 0.
  @inlinable public func pullBack(_ line: SIMD3<Double>) -> SIMD3<Double> {
    SIMD3(row1.dot(line), row2.dot(line), row3.dot(line))
  }

  @inlinable @inline(__always) public static func * (first: Projection, second: Projection) -> Projection {
    Projection(second.apply(to: first.row1), second.apply(to: first.row2), second.apply(to: first.row3))
  }

  /// The box around the image of the part of `rect` that lies in front of the viewer.
  @inlinable @inline(__always) public func bounds(of rect: Rect) -> Rect {
    guard !rect.isEmpty else { return .null }
    guard isAffine else { return perspectiveBounds(of: rect) }
    let center = lift(rect.center)
    let x = (abs(row1.x) * rect.width + abs(row2.x) * rect.height) / 2
    let y = (abs(row1.y) * rect.width + abs(row2.y) * rect.height) / 2
    return Rect(minX: center.x - x, minY: center.y - y, maxX: center.x + x, maxY: center.y + y)
      .intersection(.everything)
  }

  @usableFromInline func perspectiveBounds(of rect: Rect) -> Rect {
    var box = Rect.null
    var previous = lift(rect.corner(3))
    for index in 0..<4 {
      let corner = lift(rect.corner(index))
      if (corner.z >= Self.nearestWeight) != (previous.z >= Self.nearestWeight) {
        let crossing = previous + (corner - previous) * ((Self.nearestWeight - previous.z) / (corner.z - previous.z))
        box = box.union(Point(crossing.x, crossing.y) / Self.nearestWeight)
      }
      if corner.z >= Self.nearestWeight { box = box.union(Point(corner.x, corner.y) / corner.z) }
      previous = corner
    }
    return box.intersection(.everything)
  }

  /// The images of unit steps along x and y, taken at `point`.
  @inlinable @inline(__always) public func tangents(at point: Point) -> (x: Point, y: Point) {
    let image = lift(point)
    let weight = max(image.z, Self.nearestWeight)
    let at = Point(image.x, image.y) / weight
    return ((Point(row1.x, row1.y) - at * row1.z) / weight, (Point(row2.x, row2.y) - at * row2.z) / weight)
  }
}

extension SIMD3 where Scalar == Double {
  @inlinable public func dot(_ other: Self) -> Double { x * other.x + y * other.y + z * other.z }

  @inlinable public func cross(_ other: Self) -> Self {
    Self(y * other.z - z * other.y, z * other.x - x * other.z, x * other.y - y * other.x)
  }

  @inlinable public var length: Double { dot(self).squareRoot() }
}
