import CLCMS
import Glibc

extension ColorSpace {
  /// A profile of lcms2, which the caller closes. Nil if the file's description is damaged.
  func openProfile() -> cmsHPROFILE? {
    switch self {
    case .profile(let bytes): return cmsOpenProfileFromMem(bytes, cmsUInt32Number(bytes.count))
    case .rgb(let primaries, let curve):
      func point(_ chromaticity: SIMD2<Double>) -> cmsCIExyY { cmsCIExyY(x: chromaticity.x, y: chromaticity.y, Y: 1) }
      guard let toneCurve = curve.makeToneCurve() else { return nil }
      defer { cmsFreeToneCurve(toneCurve) }
      var white = point(primaries.white)
      var corners = cmsCIExyYTRIPLE(
        Red: point(primaries.red), Green: point(primaries.green), Blue: point(primaries.blue))
      return cmsCreateRGBProfile(&white, &corners, [toneCurve, toneCurve, toneCurve])
    }
  }
}

extension ColorSpace.Curve {
  /// The ICC's parametric curve with a straight piece, and its parameters for sRGB.
  private static let sRGBCurveType: Int32 = 4
  private static let sRGBParameters: [Double] = [2.4, 1 / 1.055, 0.055 / 1.055, 1 / 12.92, 0.04045]
  private static let tableSize: Int = 1024
  /// In cd/m², the white of a page in an HDR picture, by ITU-R BT.2408.
  private static let referenceWhite: Double = 203
  /// Light above this share of white is compressed, so that highlights keep some detail.
  private static let knee: Double = 0.75

  fileprivate func makeToneCurve() -> OpaquePointer? {
    switch self {
    case .sRGB: cmsBuildParametricToneCurve(nil, Self.sRGBCurveType, Self.sRGBParameters)
    case .power(let gamma): cmsBuildGamma(nil, gamma)
    case .perceptualQuantizer: Self.toneMapped(Self.luminance(ofPQ:))
    case .hybridLogGamma: Self.toneMapped(Self.luminance(ofHLG:))
    }
  }

  private static func toneMapped(_ luminance: (Double) -> Double) -> OpaquePointer? {
    let table = (0..<tableSize).map { index -> Float in
      let light = luminance(Double(index) / Double(tableSize - 1)) / referenceWhite
      return Float(light <= knee ? light : 1 - (1 - knee) * exp((knee - light) / (1 - knee)))
    }
    return cmsBuildTabulatedToneCurveFloat(nil, cmsUInt32Number(table.count), table)
  }

  /// By SMPTE ST 2084.
  private static func luminance(ofPQ value: Double) -> Double {
    let root = pow(value, 1 / 78.84375)
    return 10_000 * pow(max(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125)
  }

  /// By ITU-R BT.2100, on a display of 1,000 cd/m².
  private static func luminance(ofHLG value: Double) -> Double {
    let scene: Double = value <= 0.5 ? value * value / 3 : (exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return 1000 * pow(scene, 1.2)
  }
}
