import Geometry
import Glibc
import Testing

private func expect(_ got: Matrix, near wanted: Matrix, at location: SourceLocation = #_sourceLocation) {
  let isNear = zip(got.numbers, wanted.numbers).allSatisfy { abs($0 - $1) < 1e-9 }
  #expect(isNear, "got \(got.numbers), want \(wanted.numbers)", sourceLocation: location)
}

private func mixed(_ from: String, _ to: String, by fraction: Double) throws -> Matrix {
  Decomposition(try RelativeTransform(css: from).matrix).mixed(
    with: Decomposition(try RelativeTransform(css: to).matrix), by: fraction
  ).matrix
}

/// Full matrices with no structure, whose m44 is 1.
private let scattered: [Matrix] = (1...40).map { (seed: Int) in
  Matrix((1...15).map { (index: Int) in sin(Double(seed * seed + 7 * index * index * seed)) } + [1])
}

@Suite struct MatrixTests {
  @Test func theLeftFactorAppliesFirstAndATurnIsClockwise() {
    let matrix = Matrix.translation(10, 0, 0) * .rotation(.pi / 2, axis: SIMD3(0, 0, 5))
    #expect((matrix.apply(to: SIMD4(1, 0, 0, 1)).xyz - SIMD3(0, 11, 0)).length < 1e-12)
  }

  @Test func anglesTurnAboutXThenYThenZ() {
    let (x, y) = (Matrix.rotation(0.3, axis: SIMD3(1, 0, 0)), Matrix.rotation(-1.1, axis: SIMD3(0, 1, 0)))
    expect(.rotation(angles: SIMD3(0.3, -1.1, 2)), near: x * y * .rotation(2, axis: SIMD3(0, 0, 1)))
  }

  @Test func anInverseUndoesItsMatrix() throws {
    for matrix in scattered { expect(matrix * (try #require(matrix.inverse)), near: .identity) }
    #expect(Matrix.scale(1, 0, 1).inverse == nil)
    #expect(Matrix.scale(2, 3, -4).determinant == -24)
  }

  @Test func aPowerRepeatsTheMatrix() {
    let matrix = scattered[0]
    expect(matrix.raised(to: 3), near: matrix * matrix * matrix)
    expect(matrix.raised(to: 0), near: .identity)
  }

  @Test func aTurnedLayerFacesAwayButAMirroredOneDoesNot() {
    #expect(Matrix.rotation(2, axis: SIMD3(0, 1, 0)).facesAway)
    #expect(!Matrix.rotation(1, axis: SIMD3(0, 1, 0)).facesAway)
    #expect(!Matrix.scale(-1, 1, 1).facesAway)
  }

  @Test func perspectiveEnlargesWhatIsNearAndHidesWhatIsBehind() throws {
    let near = (Matrix.translation(0, 0, 50) * .perspective(distance: 100)).flattened
    #expect(near.project(Point(3, 4)) == Point(6, 8))
    #expect(try #require(near.inverse).project(Point(6, 8)) == Point(3, 4))
    #expect(near.bounds(of: Rect(x: 1, y: 1, width: 2, height: 3)) == Rect(x: 2, y: 2, width: 4, height: 6))
    let behind = (Matrix.translation(0, 0, 150) * .perspective(distance: 100)).flattened
    #expect(behind.project(Point(3, 4)) == nil)
    #expect(behind.bounds(of: Rect(x: 1, y: 1, width: 2, height: 3)).isEmpty)
  }
}

@Suite struct DecompositionTests {
  @Test(arguments: [Decomposition.Mirroring.allAxes, .oneAxis])
  func thePartsMakeUpTheMatrix(mirroring: Decomposition.Mirroring) {
    for matrix in scattered {
      let parts = Decomposition(matrix, mirroring: mirroring)
      expect(parts.matrix, near: matrix)
      expect(parts.matrix(rotatedBy: .rotation(angles: parts.angles)), near: matrix)
    }
  }

  @Test(arguments: [
    "scale(0)", "scale3d(0, 0, 0)", "translate(4, 5) rotate(1rad) scaleX(0)", "rotateY(1rad) scale3d(2, 0, 0)",
    "rotateX(90deg) scale3d(0, 0, 3)", "rotate3d(1, -1, 0, 180deg)", "rotateZ(1rad) rotateY(90deg)",
    "matrix(1, 2, 2, 4, 0, 0)", "scaleX(0) rotate(30deg)",
  ])
  func soDoThoseOfCollapsedAndHalfTurnedMatrices(text: String) throws {
    let matrix = try RelativeTransform(css: text).matrix
    let parts = Decomposition(matrix)
    expect(parts.matrix, near: matrix)
    expect(parts.matrix(rotatedBy: .rotation(angles: parts.angles)), near: matrix)
  }

  @Test func aMirrorCanBeReadAsOneNegativeScale() {
    let parts = Decomposition(.scale(2, -3, 1), mirroring: .oneAxis)
    #expect(parts.scale == SIMD3(2, -3, 1) && parts.angles == .zero)
    #expect(Decomposition(.scale(2, -3, 1)).scale == SIMD3(-2, -3, -1))
  }

  @Test(
    arguments: [
      ("none", "translate(8, 4) rotate(80deg) scale(5)", 0.25, "translate(2, 1) rotate(20deg) scale(2)"),
      ("rotate(160deg)", "rotate(-160deg)", 0.25, "rotate(170deg)"),
      ("none", "rotate3d(1, 2, 3, 100deg)", 1.5, "rotate3d(1, 2, 3, 150deg)"),
      ("none", "matrix(1, 0, 2, 1, 0, 0)", 0.5, "skewX(45deg)"),
      ("none", "perspective(100)", 0.25, "perspective(400)"),
      ("scale(0)", "none", 0.5, "scale(0.5)"),
    ] as [(String, String, Double, String)])
  func mixesPartByPart(from: String, to: String, fraction: Double, wanted: String) throws {
    expect(try mixed(from, to, by: fraction), near: try RelativeTransform(css: wanted).matrix)
  }

  @Test func aMatrixOfZerosMixesToFiniteNumbers() {
    let zeros = Decomposition(Matrix([Double](repeating: 0, count: 16)))
    #expect(zeros.mixed(with: Decomposition(.identity), by: 0.5).matrix.numbers.allSatisfy { $0.isFinite })
  }
}
