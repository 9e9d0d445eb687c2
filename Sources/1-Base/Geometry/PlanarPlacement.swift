import Glibc

/// Places something in a plane: scales and turns it about its pivot, and moves the pivot to `position`.
public struct PlanarPlacement: Sendable {
  public var pivot: Point
  public var scale: Point
  public var angle: Double
  public var position: Point

  @inlinable public init(pivot: Point, scale: Point, angle: Double, position: Point) {
    self.pivot = pivot
    self.scale = scale
    self.angle = angle
    self.position = position
  }

  @inlinable @inline(__always) public var projection: Projection {
    let direction = angle == 0 ? Point(1, 0) : Point(cos(angle), sin(angle))
    let across = direction * scale.x
    let down = Point(-direction.y, direction.x) * scale.y
    let origin = position - (across * pivot.x + down * pivot.y)
    return Projection(SIMD3(across.x, across.y, 0), SIMD3(down.x, down.y, 0), SIMD3(origin.x, origin.y, 1))
  }
}
