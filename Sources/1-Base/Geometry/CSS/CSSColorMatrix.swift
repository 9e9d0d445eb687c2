/// A linear map between colours, given by where it takes each of the three components.
struct ColorMatrix {
  private typealias Vector = SIMD3<Double>

  static let identity: ColorMatrix = ColorMatrix(columns: [1, 0, 0], [0, 1, 0], [0, 0, 1])
  static let whiteD50: SIMD3<Double> = xyz([0.3457, 0.3585])
  private static let whiteD65: Vector = xyz([0.3127, 0.3290])

  // From linear RGB to XYZ.
  static let sRGB: ColorMatrix = ColorMatrix(red: [0.64, 0.33], green: [0.30, 0.60], blue: [0.15, 0.06])
  static let displayP3: ColorMatrix = ColorMatrix(red: [0.68, 0.32], green: [0.265, 0.69], blue: [0.15, 0.06])
  static let a98: ColorMatrix = ColorMatrix(red: [0.64, 0.33], green: [0.21, 0.71], blue: [0.15, 0.06])
  static let rec2020: ColorMatrix = ColorMatrix(red: [0.708, 0.292], green: [0.17, 0.797], blue: [0.131, 0.046])
  static let proPhoto: ColorMatrix = ColorMatrix(
    red: [0.734699, 0.265301], green: [0.159597, 0.840403], blue: [0.036598, 0.000105], white: whiteD50)

  /// Bradford's chromatic adaptation.
  static let d50ToD65: ColorMatrix = {
    let cones = ColorMatrix(rows: [0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296])
    let gains = (cones * whiteD65) / (cones * whiteD50)
    func adapted(_ column: Vector) -> Vector { cones.inverse * (column * gains) }
    return ColorMatrix(columns: adapted(cones.first), adapted(cones.second), adapted(cones.third))
  }()

  // The two steps of Oklab. A cube root lies between them.
  static let xyzToCones: ColorMatrix = ColorMatrix(
    rows: [0.8190224380, 0.3619062601, -0.1288737815], [0.0329836539, 0.9292868616, 0.0361446664],
    [0.0481771894, 0.2642395318, 0.6335478285])
  static let conesToOklab: ColorMatrix = ColorMatrix(
    rows: [0.2104542683, 0.7936177747, -0.0040720430], [1.9779985324, -2.4285922420, 0.4505937096],
    [0.0259040425, 0.7827717125, -0.8086757549])

  private let first: Vector
  private let second: Vector
  private let third: Vector

  private init(columns first: Vector, _ second: Vector, _ third: Vector) {
    self.first = first
    self.second = second
    self.third = third
  }

  private init(rows a: Vector, _ b: Vector, _ c: Vector) {
    self.init(columns: Vector(a.x, b.x, c.x), Vector(a.y, b.y, c.y), Vector(a.z, b.z, c.z))
  }

  /// From the chromaticities of the primaries, each made so bright that together they give `white`.
  private init(red: SIMD2<Double>, green: SIMD2<Double>, blue: SIMD2<Double>, white: Vector = whiteD65) {
    let unscaled = ColorMatrix(columns: Self.xyz(red), Self.xyz(green), Self.xyz(blue))
    let gains = unscaled.inverse * white
    self.init(columns: unscaled.first * gains.x, unscaled.second * gains.y, unscaled.third * gains.z)
  }

  var inverse: ColorMatrix {
    let determinant = first.dot(second.cross(third))
    return ColorMatrix(
      rows: second.cross(third) / determinant, third.cross(first) / determinant, first.cross(second) / determinant)
  }

  static func * (matrix: ColorMatrix, color: SIMD3<Double>) -> SIMD3<Double> {
    let red: Vector = matrix.first * color.x
    let green: Vector = matrix.second * color.y
    return red + green + matrix.third * color.z
  }

  private static func xyz(_ chromaticity: SIMD2<Double>) -> Vector {
    Vector(chromaticity.x, chromaticity.y, 1 - chromaticity.x - chromaticity.y) / chromaticity.y
  }
}
