import Glibc

/// A 4x4 transform for row vectors, as `CATransform3D`: `a * b` applies `a` first.
public struct Matrix: Hashable, Sendable {
  public var row1: SIMD4<Double>
  public var row2: SIMD4<Double>
  public var row3: SIMD4<Double>
  public var row4: SIMD4<Double>

  @inlinable public init(_ row1: SIMD4<Double>, _ row2: SIMD4<Double>, _ row3: SIMD4<Double>, _ row4: SIMD4<Double>) {
    self.row1 = row1
    self.row2 = row2
    self.row3 = row3
    self.row4 = row4
  }

  /// Reads m11…m44 from sixteen numbers that begin at `start`.
  @inlinable public init(_ numbers: [Double], at start: Int = 0) {
    func row(_ at: Int) -> SIMD4<Double> { SIMD4(numbers[at], numbers[at + 1], numbers[at + 2], numbers[at + 3]) }
    self.init(row(start), row(start + 4), row(start + 8), row(start + 12))
  }

  @inlinable public static var identity: Matrix { translation(0, 0, 0) }

  @inlinable public static func translation(_ x: Double, _ y: Double, _ z: Double) -> Matrix {
    Matrix(SIMD4(1, 0, 0, 0), SIMD4(0, 1, 0, 0), SIMD4(0, 0, 1, 0), SIMD4(x, y, z, 1))
  }

  @inlinable public static func scale(_ x: Double, _ y: Double, _ z: Double) -> Matrix {
    Matrix(SIMD4(x, 0, 0, 0), SIMD4(0, y, 0, 0), SIMD4(0, 0, z, 0), SIMD4(0, 0, 0, 1))
  }

  /// A turn about `axis`, which need not have length 1. A zero axis gives the identity.
  public static func rotation(_ angle: Double, axis: SIMD3<Double>) -> Matrix {
    let length = (axis * axis).sum().squareRoot()
    guard length > 0 else { return .identity }
    return rotation(quaternion: SIMD4(axis / length * sin(angle / 2), cos(angle / 2)))
  }

  public static func rotation(quaternion: SIMD4<Double>) -> Matrix {
    let (x, y, z, w) = (quaternion.x, quaternion.y, quaternion.z, quaternion.w)
    return Matrix(
      SIMD4(1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0),
      SIMD4(2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0),
      SIMD4(2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0),
      SIMD4(0, 0, 0, 1))
  }

  public static func perspective(distance: Double) -> Matrix {
    var matrix = identity
    matrix.row3.w = -1 / distance
    return matrix
  }

  /// m11…m44 for an index of 0 to 15.
  @inlinable public subscript(index: Int) -> Double {
    (index < 8 ? (index < 4 ? row1 : row2) : (index < 12 ? row3 : row4))[index & 3]
  }

  public var numbers: [Double] { (0..<16).map { self[$0] } }

  @inlinable @inline(__always) public func apply(to vector: SIMD4<Double>) -> SIMD4<Double> {
    let planar: SIMD4<Double> = row1 * vector.x + row2 * vector.y
    return planar + row3 * vector.z + row4 * vector.w
  }

  @inlinable public static func * (first: Matrix, second: Matrix) -> Matrix {
    Matrix(
      second.apply(to: first.row1), second.apply(to: first.row2),
      second.apply(to: first.row3), second.apply(to: first.row4))
  }

  /// What the transform does to the plane z = 0, seen along the z axis.
  @inlinable public var flattened: Projection {
    Projection(SIMD3(row1.x, row1.y, row1.w), SIMD3(row2.x, row2.y, row2.w), SIMD3(row4.x, row4.y, row4.w))
  }
}
