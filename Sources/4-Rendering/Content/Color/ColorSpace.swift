/// How a file says that its pixel values are to be read.
enum ColorSpace: Hashable, Sendable {
  case profile([UInt8])
  case rgb(Primaries, Curve)

  /// As chromaticities.
  struct Primaries: Hashable, Sendable {
    static let sRGB: Primaries = Primaries(red: [0.64, 0.33], green: [0.30, 0.60], blue: [0.15, 0.06])

    var red: SIMD2<Double>
    var green: SIMD2<Double>
    var blue: SIMD2<Double>
    /// D65 by default.
    var white: SIMD2<Double> = [0.3127, 0.3290]
  }

  /// From a pixel value to light.
  enum Curve: Hashable, Sendable {
    case sRGB
    case power(Double)
    case perceptualQuantizer
    case hybridLogGamma
  }

  /// Profiles for printing are the largest, with a megabyte or two.
  static let mostProfileBytes: Int = 4 << 20

  /// From the code points of ITU-T H.273, which HEIF's `nclx` and PNG's `cICP` hold. As in browsers, the curves of
  /// standard television count as that of sRGB.
  init(primariesCode: Int, transferCode: Int) {
    let p3 = Primaries(red: [0.68, 0.32], green: [0.265, 0.69], blue: [0.15, 0.06])
    let primaries: Primaries =
      switch primariesCode {
      case 5: Primaries(red: [0.64, 0.33], green: [0.29, 0.60], blue: [0.15, 0.06])
      case 6, 7: Primaries(red: [0.63, 0.34], green: [0.31, 0.595], blue: [0.155, 0.07])
      case 9: Primaries(red: [0.708, 0.292], green: [0.17, 0.797], blue: [0.131, 0.046])
      case 11: Primaries(red: p3.red, green: p3.green, blue: p3.blue, white: [0.314, 0.351])
      case 12: p3
      default: .sRGB
      }
    let curve: Curve =
      switch transferCode {
      case 4: .power(2.2)
      case 5: .power(2.8)
      case 8: .power(1)
      case 16: .perceptualQuantizer
      case 18: .hybridLogGamma
      default: .sRGB
      }
    self = .rgb(primaries, curve)
  }
}
