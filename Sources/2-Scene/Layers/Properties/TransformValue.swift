import Geometry

/// A transform as it was set: either a whole matrix, or components, whose angles may hold any number of turns.
public struct TransformValue: Equatable, Sendable {
  @inlinable public static var slotCount: Int { 5 }
  /// Relative.
  private static let roundingTolerance: Double = 1e-11

  /// The translation. Its last lane is 1 when the other four vectors hold the rows of a whole matrix instead.
  @usableFromInline var translation: SIMD4<Double> = .zero
  @usableFromInline var angles: SIMD4<Double> = .zero
  @usableFromInline var scale: SIMD4<Double> = SIMD4(1, 1, 1, 0)
  @usableFromInline var skew: SIMD4<Double> = .zero
  @usableFromInline var perspective: SIMD4<Double> = SIMD4(0, 0, 0, 1)

  @inlinable public init() {}

  @inlinable public init(_ matrix: Matrix) {
    guard matrix != .identity else { return }
    translation.w = 1
    angles = matrix.row1
    scale = matrix.row2
    skew = matrix.row3
    perspective = matrix.row4
  }

  @inlinable public var isWhole: Bool { translation.w != 0 }

  @inlinable public var matrix: Matrix {
    if isWhole { return Matrix(angles, scale, skew, perspective) }
    var parts = Decomposition()
    parts.translation = translation.xyz
    parts.scale = scale.xyz
    parts.skew = skew.xyz
    parts.perspective = perspective
    return parts.matrix(rotatedBy: .rotation(angles: angles.xyz))
  }

  /// The same transform as components.
  public var components: TransformValue {
    guard isWhole else { return self }
    let parts = Decomposition(matrix, mirroring: .oneAxis)
    var value = TransformValue()
    value.translation = SIMD4(parts.translation, 0)
    value.angles = SIMD4(parts.angles, 0)
    value.scale = SIMD4(parts.scale, 0)
    value.skew = SIMD4(parts.skew, 0)
    value.perspective = parts.perspective
    return value
  }

  /// What no key path reaches: the skew and the perspective of components.
  public var residue: TransformValue {
    var value = TransformValue()
    value.skew = skew
    value.perspective = perspective
    return value
  }

  /// The vectors in the order of their slots.
  @inlinable public subscript(index: Int) -> SIMD4<Double> {
    get { index == 0 ? translation : index == 1 ? angles : index == 2 ? scale : index == 3 ? skew : perspective }
    set {
      switch index {
      case 0: translation = newValue
      case 1: angles = newValue
      case 2: scale = newValue
      case 3: skew = newValue
      default: perspective = newValue
      }
    }
  }

  /// Equal but for the rounding of a decomposition.
  func isClose(to other: TransformValue) -> Bool {
    (0..<Self.slotCount).allSatisfy { index in
      (0..<4).allSatisfy {
        abs(self[index][$0] - other[index][$0]) <= Self.roundingTolerance * (1 + abs(self[index][$0]))
      }
    }
  }
}
