import Glibc

/// The colour spaces of CSS Color 4. Each but XYZ is defined by a step from another, its `base`.
enum CSSColorSpace: String, CaseIterable {
  case srgb, hsl, hwb, lab, lch, oklab, oklch, rec2020
  case linearSRGB = "srgb-linear"
  case displayP3 = "display-p3"
  case linearDisplayP3 = "display-p3-linear"
  case a98 = "a98-rgb"
  case proPhoto = "prophoto-rgb"
  case xyzD50 = "xyz-d50"
  case xyzD65 = "xyz-d65"

  typealias Components = SIMD3<Double>

  /// Components of the same role correspond to each other across spaces.
  enum Role { case red, green, blue, lightness, colorfulness, hue, opponentA, opponentB, other }

  init?(name: String) {
    self.init(rawValue: name == "xyz" ? Self.xyzD65.rawValue : name)
  }

  var roles: [Role] {
    switch self {
    case .hsl: [.hue, .colorfulness, .lightness]
    case .hwb: [.hue, .other, .other]
    case .lab, .oklab: [.lightness, .opponentA, .opponentB]
    case .lch, .oklch: [.lightness, .colorfulness, .hue]
    default: [.red, .green, .blue]
    }
  }

  /// Whether the colour is a grey, whose hue means nothing.
  func isAchromatic(_ color: Components) -> Bool {
    switch self {
    case .hsl: color.y < 1e-5
    case .hwb: color.y + color.z > 1 - 1e-5
    case .lch: color.y < 0.0015
    case .oklch: color.y < 4e-6
    default: false
    }
  }

  /// Hues are in degrees. The other components of `hsl` and `hwb` run from 0 to 1.
  func convert(_ color: Components, to target: CSSColorSpace) -> Components {
    guard self != target else { return color }
    if let targetBase = target.base, sequence(first: targetBase, next: \.base).contains(self) {
      return target.fromBase(convert(color, to: targetBase))
    }
    return base?.convert(toBase(color), to: target) ?? color
  }

  private var base: CSSColorSpace? {
    switch self {
    case .hsl, .hwb: .srgb
    case .srgb: .linearSRGB
    case .displayP3: .linearDisplayP3
    case .lch: .lab
    case .oklch: .oklab
    case .lab, .proPhoto: .xyzD50
    case .linearSRGB, .linearDisplayP3, .a98, .rec2020, .oklab, .xyzD50: .xyzD65
    case .xyzD65: nil
    }
  }

  private func toBase(_ color: Components) -> Components {
    switch self {
    case .hsl:
      let reach = color.y * min(color.z, 1 - color.z)
      return Self.rgb(hue: color.x, low: color.z - reach, high: color.z + reach)
    case .hwb:
      let total = max(1, color.y + color.z)
      return Self.rgb(hue: color.x, low: color.y / total, high: 1 - color.z / total)
    case .lch, .oklch:
      return Components(color.x, color.y * cos(color.z * .pi / 180), color.y * sin(color.z * .pi / 180))
    case .lab:
      let y = (color.x + 16) / 116
      return LabCurve().decode(Components(y + color.y / 500, y, y - color.z / 200)) * ColorMatrix.whiteD50
    case .oklab:
      let roots = ColorMatrix.conesToOklab.inverse * color
      return ColorMatrix.xyzToCones.inverse * (roots * roots * roots)
    default: return matrix * curve.decode(color)
    }
  }

  private func fromBase(_ color: Components) -> Components {
    switch self {
    case .hsl:
      let lightness = (color.max() + color.min()) / 2
      let room = min(lightness, 1 - lightness)
      let saturation = abs(room) < 1e-9 ? 0 : (color.max() - lightness) / room
      // Far outside the gamut the saturation is negative, which stands for the opposite hue.
      return Components(Self.hue(of: color) + (saturation < 0 ? 180 : 0), abs(saturation), lightness)
    case .hwb: return Components(Self.hue(of: color), color.min(), 1 - color.max())
    case .lch, .oklch: return Components(color.x, hypot(color.y, color.z), atan2(color.z, color.y) * 180 / .pi)
    case .lab:
      let roots = LabCurve().encode(color / ColorMatrix.whiteD50)
      return Components(116 * roots.y - 16, 500 * (roots.x - roots.y), 200 * (roots.y - roots.z))
    case .oklab: return ColorMatrix.conesToOklab * (ColorMatrix.xyzToCones * color).map(cbrt)
    default: return curve.encode(matrix.inverse * color)
    }
  }

  private var curve: TransferCurve {
    switch self {
    case .srgb, .displayP3: .sRGB
    case .a98: .a98
    case .proPhoto: .proPhoto
    case .rec2020: .rec2020
    default: .linear
    }
  }

  /// From linear light to the base.
  private var matrix: ColorMatrix {
    switch self {
    case .linearSRGB: .sRGB
    case .linearDisplayP3: .displayP3
    case .a98: .a98
    case .proPhoto: .proPhoto
    case .rec2020: .rec2020
    case .xyzD50: .d50ToD65
    default: .identity
    }
  }

  /// The fully saturated colour of `hue`, with each channel mapped from 0…1 to `low`…`high`.
  private static func rgb(hue: Double, low: Double, high: Double) -> Components {
    Components(0, 120, 240).map { peak in
      low.mixed(with: high, by: (2 - abs((hue - peak).remainder(dividingBy: 360)) / 60).clamped(0, 1))
    }
  }

  private static func hue(of rgb: Components) -> Double {
    let spread = rgb.max() - rgb.min()
    guard spread > 0, let peak = rgb.indices.first(where: { rgb[$0] == rgb.max() }) else { return 0 }
    return 120 * Double(peak) + 60 * (rgb[(peak + 1) % 3] - rgb[(peak + 2) % 3]) / spread
  }
}

extension SIMD3<Double> {
  fileprivate func map(_ change: (Double) -> Double) -> Self { Self(change(x), change(y), change(z)) }
}

/// Between encoded values and linear light: a straight piece near black, and a power beyond it.
private struct TransferCurve {
  static let linear: TransferCurve = TransferCurve(gamma: 1)
  static let sRGB: TransferCurve = TransferCurve(gamma: 2.4, offset: 0.055, slope: 12.92, knee: 0.04045)
  static let a98: TransferCurve = TransferCurve(gamma: 563.0 / 256)
  static let proPhoto: TransferCurve = TransferCurve(gamma: 1.8, slope: 16, knee: 1.0 / 32)
  static let rec2020: TransferCurve = TransferCurve(
    gamma: 1 / 0.45, offset: 0.0992968268, slope: 4.5, knee: 0.0812428583)

  var gamma: Double
  var offset: Double = 0
  var slope: Double = 1
  /// The encoded value at which the straight piece ends.
  var knee: Double = 0

  func decode(_ color: SIMD3<Double>) -> SIMD3<Double> {
    color.map { abs($0) <= knee ? $0 / slope : copysign(pow((abs($0) + offset) / (1 + offset), gamma), $0) }
  }

  func encode(_ color: SIMD3<Double>) -> SIMD3<Double> {
    color.map { abs($0) * slope <= knee ? $0 * slope : copysign((1 + offset) * pow(abs($0), 1 / gamma) - offset, $0) }
  }
}

/// The cube root of CIE Lab, with its straight piece near black.
private struct LabCurve {
  private let knee: Double = 6.0 / 29
  private let black: Double = 4.0 / 29

  func decode(_ roots: SIMD3<Double>) -> SIMD3<Double> {
    roots.map { $0 > knee ? $0 * $0 * $0 : 3 * knee * knee * ($0 - black) }
  }

  func encode(_ color: SIMD3<Double>) -> SIMD3<Double> {
    color.map { $0 > knee * knee * knee ? cbrt($0) : $0 / (3 * knee * knee) + black }
  }
}
