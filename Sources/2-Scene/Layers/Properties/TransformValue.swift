import Geometry

/// A transform as it was set: either a whole matrix, or components, whose angles may hold any number of turns.
public struct TransformValue: Equatable, Sendable {
  @inlinable public static var slotCount: Int { 9 }
  // Counted from the first slot of the property.
  @inlinable static var translationSlot: Int { 0 }
  @inlinable static var anglesSlot: Int { 1 }
  @inlinable static var scaleSlot: Int { 2 }
  @inlinable static var skewSlot: Int { 3 }
  /// Relative.
  private static let roundingTolerance: Double = 1e-11

  /// The translation. Its last lane is 1 when the other four vectors hold the rows of a whole matrix instead.
  @usableFromInline var translation: SIMD4<Double> = .zero
  @usableFromInline var angles: SIMD4<Double> = .zero
  @usableFromInline var scale: SIMD4<Double> = SIMD4(1, 1, 1, 0)
  @usableFromInline var skew: SIMD4<Double> = .zero
  @usableFromInline var perspective: SIMD4<Double> = SIMD4(0, 0, 0, 1)
  /// The percentages of a CSS list, as in `RelativeTransform`. Key paths do not reach them.
  public var innerShift: RelativeShift = RelativeShift()
  public var outerShift: RelativeShift = RelativeShift()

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

  @inlinable public var isRelative: Bool { !innerShift.isZero || !outerShift.isZero }

  /// The whole transform, for a layer of that size.
  @inlinable public func matrix(for size: Size) -> Matrix {
    isRelative ? innerShift.matrix(for: size) * matrix * outerShift.matrix(for: size) : matrix
  }

  /// With its percentages turned into points.
  public func resolved(for size: Size) -> TransformValue { isRelative ? TransformValue(matrix(for: size)) : self }

  public mutating func addShifts(of other: TransformValue, times factor: Double = 1) {
    innerShift = innerShift.adding(other.innerShift, times: factor)
    outerShift = outerShift.adding(other.outerShift, times: factor)
  }

  /// Without the percentages.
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
    var value = TransformValue(residue: matrix) ?? TransformValue(decomposing: matrix)
    value.addShifts(of: self)
    return value
  }

  private init(decomposing matrix: Matrix) {
    let parts = Decomposition(matrix, mirroring: .oneAxis)
    translation = SIMD4(parts.translation, 0)
    angles = SIMD4(parts.angles, 0)
    scale = SIMD4(parts.scale, 0)
    skew = SIMD4(parts.skew, 0)
    perspective = parts.perspective
  }

  /// The inverse of `residue.matrix`, if `matrix` has that form. A dump has such a matrix followed by the components,
  /// and a decomposition would divide it by m44, which changes what the components then mean.
  private init?(residue matrix: Matrix) {
    let hasUnitDiagonal = matrix.row1.xyz == SIMD3(1, 0, 0) && matrix.row2.y == 1 && matrix.row3.z == 1
    guard hasUnitDiagonal, matrix.row2.z == 0, matrix.row4.xyz == .zero else { return nil }
    skew = SIMD4(matrix.row2.x, matrix.row3.x, matrix.row3.y, 0)
    perspective.x = matrix.row1.w
    perspective.y = matrix.row2.w - skew.x * perspective.x
    perspective.z = matrix.row3.w - skew.y * perspective.x - skew.z * perspective.y
    perspective.w = matrix.row4.w
  }

  /// What no key path reaches: the skew and the perspective of components, and the percentages.
  public var residue: TransformValue {
    var value = TransformValue()
    value.skew = skew
    value.perspective = perspective
    value.addShifts(of: self)
    return value
  }

  /// The vectors in the order of their slots.
  @inlinable public subscript(index: Int) -> SIMD4<Double> {
    get {
      switch index {
      case 0: translation
      case 1: angles
      case 2: scale
      case 3: skew
      case 4: perspective
      case 5: SIMD4(innerShift.perWidth, 0)
      case 6: SIMD4(innerShift.perHeight, 0)
      case 7: SIMD4(outerShift.perWidth, 0)
      default: SIMD4(outerShift.perHeight, 0)
      }
    }
    set {
      switch index {
      case 0: translation = newValue
      case 1: angles = newValue
      case 2: scale = newValue
      case 3: skew = newValue
      case 4: perspective = newValue
      case 5: innerShift.perWidth = newValue.xyz
      case 6: innerShift.perHeight = newValue.xyz
      case 7: outerShift.perWidth = newValue.xyz
      default: outerShift.perHeight = newValue.xyz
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
