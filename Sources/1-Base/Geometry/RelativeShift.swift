/// A translation that is in proportion to the size of a layer.
public struct RelativeShift: Equatable, Sendable {
  /// The translation for each point of width, and for each of height.
  public var perWidth: SIMD3<Double>
  public var perHeight: SIMD3<Double>

  @inlinable public init(perWidth: SIMD3<Double> = .zero, perHeight: SIMD3<Double> = .zero) {
    self.perWidth = perWidth
    self.perHeight = perHeight
  }

  @inlinable public var isZero: Bool { perWidth == .zero && perHeight == .zero }

  @inlinable public func matrix(for size: Size) -> Matrix {
    let shift: SIMD3<Double> = perWidth * size.width + perHeight * size.height
    return .translation(shift.x, shift.y, shift.z)
  }

  public func adding(_ other: RelativeShift, times factor: Double = 1) -> RelativeShift {
    RelativeShift(perWidth: perWidth + other.perWidth * factor, perHeight: perHeight + other.perHeight * factor)
  }

  /// The same shift as it is after an affine transform.
  func transformed(by matrix: Matrix) -> RelativeShift {
    RelativeShift(
      perWidth: matrix.apply(to: SIMD4(perWidth, 0)).xyz, perHeight: matrix.apply(to: SIMD4(perHeight, 0)).xyz)
  }
}

/// A transform whose translations may be percentages: the shift `inner`, then `matrix`, and then the shift `outer`.
public struct RelativeTransform: Equatable, Sendable {
  /// It is used only where a perspective keeps a shift from being moved outside.
  public var inner: RelativeShift = RelativeShift()
  public var matrix: Matrix = .identity
  public var outer: RelativeShift = RelativeShift()

  public init() {}
}
