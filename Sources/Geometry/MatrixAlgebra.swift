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

  /// Nil for a singular matrix. Found by Gauss-Jordan elimination.
  public var inverse: Matrix? {
    var rows = [row1, row2, row3, row4]
    var result = [Matrix.identity.row1, Matrix.identity.row2, Matrix.identity.row3, Matrix.identity.row4]
    for column in 0..<4 {
      let pivot = (column..<4).max { abs(rows[$0][column]) < abs(rows[$1][column]) } ?? column
      let divisor = rows[pivot][column]
      guard abs(divisor) > 1e-15 else { return nil }
      rows.swapAt(column, pivot)
      result.swapAt(column, pivot)
      rows[column] /= divisor
      result[column] /= divisor
      for row in 0..<4 where row != column {
        result[row] -= result[column] * rows[row][column]
        rows[row] -= rows[column] * rows[row][column]
      }
    }
    return Matrix(result[0], result[1], result[2], result[3])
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
