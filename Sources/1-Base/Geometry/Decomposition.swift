import Glibc

/// A matrix taken apart as in CSS Transforms 2. It applies scale, skew, rotation, translation, then perspective.
public struct Decomposition: Equatable, Sendable {
  public var scale: SIMD3<Double> = .one
  /// The xy, xz and yz shear factors.
  public var skew: SIMD3<Double> = .zero
  /// The shear of axes whose scale is 0, as lengths, since no factor of that scale could give it.
  private var collapsedSkew: SIMD3<Double> = .zero
  public var quaternion: SIMD4<Double> = SIMD4(0, 0, 0, 1)
  public var translation: SIMD3<Double> = .zero
  public var perspective: SIMD4<Double> = SIMD4(0, 0, 0, 1)

  /// Which scales turn negative in a matrix that mirrors.
  public enum Mirroring: Sendable {
    /// As CSS interpolates.
    case allAxes
    /// As a person would write it: `scaleX(-1)`.
    case oneAxis
  }

  public init() {}

  /// An axis that a singular matrix collapses gets scale 0 and a direction square to the others.
  public init(_ matrix: Matrix, mirroring: Mirroring = .allAxes) {
    let weight = matrix.row4.w == 0 ? 1 : matrix.row4.w
    var x = matrix.row1.xyz / weight
    var y = matrix.row2.xyz / weight
    var z = matrix.row3.xyz / weight
    translation = matrix.row4.xyz / weight

    let column = SIMD3(matrix.row1.w, matrix.row2.w, matrix.row3.w) / weight
    let determinant = x.dot(y.cross(z))
    var tilt = column
    if column != .zero, abs(determinant) > 1e-30 {
      let planar: SIMD3<Double> = y.cross(z) * column.x + z.cross(x) * column.y
      tilt = (planar + x.cross(y) * column.z) / determinant
    }
    perspective = SIMD4(tilt, matrix.row4.w / weight - translation.dot(tilt))

    scale.x = Self.normalize(&x)
    skew.x = x.dot(y)
    y -= x * skew.x
    scale.y = Self.normalize(&y)
    skew.y = x.dot(z)
    z -= x * skew.y
    skew.z = y.dot(z)
    z -= y * skew.z
    scale.z = Self.normalize(&z)
    let sheared = SIMD3(scale.y, scale.z, scale.z)
    collapsedSkew = skew.replacing(with: 0, where: sheared .!= 0)
    skew = (skew / sheared).replacing(with: 0, where: sheared .== 0)
    Self.complete(&x, &y, &z)

    if x.dot(y.cross(z)) < 0 {
      let flip: SIMD3<Double> =
        mirroring == .allAxes
        ? -.one : z.z < min(x.x, y.y) ? SIMD3(1, 1, -1) : y.y < x.x ? SIMD3(1, -1, 1) : SIMD3(-1, 1, 1)
      (x, y, z) = (x * flip.x, y * flip.y, z * flip.z)
      scale *= flip
      collapsedSkew *= SIMD3(flip.x, flip.x, flip.y)
      skew *= SIMD3(flip.x * flip.y, flip.x * flip.z, flip.y * flip.z)
    }
    quaternion = Self.quaternion(x, y, z)
  }

  public var matrix: Matrix { matrix(rotatedBy: .rotation(quaternion: quaternion)) }

  /// The matrix with `rotation` in place of the quaternion.
  public func matrix(rotatedBy rotation: Matrix) -> Matrix {
    let sheared: SIMD4<Double> = rotation.row1 * skew.y + rotation.row2 * skew.z
    var matrix = Matrix(
      rotation.row1 * scale.x, (rotation.row2 + rotation.row1 * skew.x) * scale.y,
      (rotation.row3 + sheared) * scale.z, SIMD4(translation, 1))
    if collapsedSkew != .zero {
      matrix.row2 += rotation.row1 * collapsedSkew.x
      matrix.row3 += rotation.row1 * collapsedSkew.y + rotation.row2 * collapsedSkew.z
    }
    guard perspective != SIMD4(0, 0, 0, 1) else { return matrix }
    matrix.row1.w = (matrix.row1 * perspective).sum()
    matrix.row2.w = (matrix.row2 * perspective).sum()
    matrix.row3.w = (matrix.row3 * perspective).sum()
    matrix.row4.w = (matrix.row4 * perspective).sum()
    return matrix
  }

  /// Turns the short way round, at a constant rate.
  public func mixed(with end: Decomposition, by fraction: Double) -> Decomposition {
    var result = adding(end.adding(self, times: -1), times: fraction)
    let target = end.aligned(with: self).quaternion
    let angle = acos((quaternion * target).sum().clamped(-1, 1))
    result.quaternion = quaternion
    if angle > 1e-7 {
      let (from, to) = (sin((1 - fraction) * angle) / sin(angle), sin(fraction * angle) / sin(angle))
      result.quaternion = quaternion * from + target * to
    }
    return result
  }

  /// A part-by-part sum, for splines and velocities. Use `normalized` on the final result.
  public func adding(_ other: Decomposition, times factor: Double) -> Decomposition {
    var sum = self
    sum.scale += other.scale * factor
    sum.skew += other.skew * factor
    sum.collapsedSkew += other.collapsedSkew * factor
    sum.quaternion += other.quaternion * factor
    sum.translation += other.translation * factor
    sum.perspective += other.perspective * factor
    return sum
  }

  /// The length of all parts as one vector, which measures a difference.
  public var magnitude: Double {
    let squares: Double = scale.dot(scale) + skew.dot(skew) + translation.dot(translation)
    return (squares + (quaternion * quaternion).sum() + (perspective * perspective).sum()).squareRoot()
  }

  public var normalized: Decomposition {
    var result = self
    let length = (quaternion * quaternion).sum().squareRoot()
    result.quaternion = length > 0 ? quaternion / length : SIMD4(0, 0, 0, 1)
    return result
  }

  /// The same transform, with whichever of its two quaternions is nearer to that of `other`.
  public func aligned(with other: Decomposition) -> Decomposition {
    var result = self
    if (quaternion * other.quaternion).sum() < 0 { result.quaternion = -quaternion }
    return result
  }

  /// The rotation as turns about x, then y, then z: of the two such triples, the one that turns less.
  public var angles: SIMD3<Double> {
    let turn = Matrix.rotation(quaternion: quaternion)
    let y = atan2(-turn.row1.z, hypot(turn.row1.x, turn.row1.y))
    guard abs(turn.row1.z) < 1 - 1e-14 else { return SIMD3(0, y, atan2(-turn.row2.x, turn.row2.y)) }
    let first = SIMD3(atan2(turn.row2.z, turn.row3.z), y, atan2(turn.row1.y, turn.row1.x))
    func opposite(_ angle: Double) -> Double { angle > 0 ? angle - .pi : angle + .pi }
    func total(_ angles: SIMD3<Double>) -> Double { abs(angles.x) + abs(angles.y) + abs(angles.z) }
    let second = SIMD3(opposite(first.x), -opposite(y), opposite(first.z))
    return total(second) < total(first) - 1e-9 ? second : first
  }

  private static func normalize(_ axis: inout SIMD3<Double>) -> Double {
    let length = axis.length
    axis = length > 1e-12 ? axis / length : .zero
    return length > 1e-12 ? length : 0
  }

  private static func complete(_ x: inout SIMD3<Double>, _ y: inout SIMD3<Double>, _ z: inout SIMD3<Double>) {
    func square(to axis: SIMD3<Double>, near wanted: SIMD3<Double>, else other: SIMD3<Double>) -> SIMD3<Double> {
      var result = wanted - axis * axis.dot(wanted)
      return normalize(&result) > 0 ? result : other
    }
    if z == .zero, x == .zero || y == .zero { z = square(to: x + y, near: SIMD3(0, 0, 1), else: SIMD3(1, 0, 0)) }
    if x == .zero, y == .zero { y = square(to: z, near: SIMD3(0, 1, 0), else: SIMD3(0, 0, 1)) }
    if x == .zero { x = y.cross(z) }
    if y == .zero { y = z.cross(x) }
    if z == .zero { z = x.cross(y) }
  }

  /// Solves for the largest component first, which keeps half turns accurate.
  private static func quaternion(_ x: SIMD3<Double>, _ y: SIMD3<Double>, _ z: SIMD3<Double>) -> SIMD4<Double> {
    let trace = x.x + y.y + z.z
    let scaled: SIMD4<Double> =
      if trace > 0 {
        SIMD4(y.z - z.y, z.x - x.z, x.y - y.x, 1 + trace)
      } else if x.x > y.y, x.x > z.z {
        SIMD4(1 + 2 * x.x - trace, x.y + y.x, z.x + x.z, y.z - z.y)
      } else if y.y > z.z {
        SIMD4(x.y + y.x, 1 + 2 * y.y - trace, y.z + z.y, z.x - x.z)
      } else {
        SIMD4(z.x + x.z, y.z + z.y, 1 + 2 * z.z - trace, x.y - y.x)
      }
    let length = (scaled * scaled).sum().squareRoot()
    return scaled / (scaled.w < -1e-12 ? -length : length)
  }
}
