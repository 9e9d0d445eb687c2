import Glibc

extension Matrix {
  /// Turns about x, then y, then z.
  public static func rotation(angles: SIMD3<Double>) -> Matrix {
    guard angles != .zero else { return .identity }
    let (sz, cz) = (sin(angles.z), cos(angles.z))
    let aboutZ = Matrix(SIMD4(cz, sz, 0, 0), SIMD4(-sz, cz, 0, 0), SIMD4(0, 0, 1, 0), SIMD4(0, 0, 0, 1))
    guard angles.x != 0 || angles.y != 0 else { return aboutZ }
    let (sx, cx, sy, cy) = (sin(angles.x), cos(angles.x), sin(angles.y), cos(angles.y))
    let tilt = Matrix(
      SIMD4(cy, 0, -sy, 0), SIMD4(sx * sy, cx, sx * cy, 0), SIMD4(cx * sy, -sx, cx * cy, 0), SIMD4(0, 0, 0, 1))
    return tilt * aboutZ
  }

  public var determinant: Double {
    let (a, b, c, d) = (row1.xyz, row2.xyz, row3.xyz, row4.xyz)
    let upper: Double = row4.w * a.dot(b.cross(c)) - row3.w * a.dot(b.cross(d))
    return upper + row2.w * a.dot(c.cross(d)) - row1.w * b.dot(c.cross(d))
  }

  /// Nil for a singular matrix.
  public var inverse: Matrix? {
    let determinant = determinant
    guard abs(determinant) > 1e-30, determinant.isFinite else { return nil }
    /// The vector that is square to three rows, and so a column of the adjugate.
    func normal(_ a: SIMD4<Double>, _ b: SIMD4<Double>, _ c: SIMD4<Double>) -> SIMD4<Double> {
      let (ab, bc, ca) = (a.xyz.cross(b.xyz), b.xyz.cross(c.xyz), c.xyz.cross(a.xyz))
      let partial: SIMD3<Double> = bc * a.w + ca * b.w
      return SIMD4(partial + ab * c.w, -a.xyz.dot(bc)) / determinant
    }
    let (x, y) = (normal(row2, row3, row4), -normal(row1, row3, row4))
    let (z, w) = (normal(row1, row2, row4), -normal(row1, row2, row3))
    return Matrix(
      SIMD4(x.x, y.x, z.x, w.x), SIMD4(x.y, y.y, z.y, w.y), SIMD4(x.z, y.z, z.z, w.z), SIMD4(x.w, y.w, z.w, w.w))
  }

  /// The matrix applied a whole number of times, by repeated squaring.
  public func raised(to count: Double) -> Matrix {
    var (result, square, remaining) = (Matrix.identity, self, Int(count.clamped(0, 0x1p62)))
    while remaining > 0 {
      if remaining & 1 == 1 { result = result * square }
      square = square * square
      remaining >>= 1
    }
    return result
  }

  /// Whether the viewer sees the back of the plane z = 0. A mirror image still faces front.
  public var facesAway: Bool { determinant < 0 ? flattened.determinant > 0 : flattened.determinant < 0 }
}

extension SIMD4 where Scalar == Double {
  @inlinable public var xyz: SIMD3<Double> { SIMD3(x, y, z) }
}
