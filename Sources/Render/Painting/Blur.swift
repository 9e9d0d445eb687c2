import Geometry
import Glibc
import Scene

/// A Gaussian blur along one axis, as halvings and then seven filtered taps, once or twice.
struct Blur {
  /// In standard deviations: beyond this a blur leaves nothing that eight bits can show.
  static let reach: Double = 3
  /// In pixels. A backdrop is blurred no more than this.
  private static let widestBackdrop = 200.0
  /// What seven taps, each between two texels, can span.
  private static let widestPass = 2.2

  /// How many pixels become one.
  private(set) var factor: Int = 1
  let rounds: Int
  /// Per round, in the reduced pixels.
  private let sigma: Double

  init(sigma: Double) {
    // Coarse steps show in a wide blur, so that one keeps more pixels and takes two rounds.
    while sigma / Double(factor) > (factor < 4 ? Self.widestPass : Self.widestPass * 2.0.squareRoot()) { factor *= 2 }
    // Reducing and enlarging blur a little by themselves.
    let square = Double(factor * factor)
    let rest = max(sigma * sigma / square - (square - 1) / square / 4, 0).squareRoot()
    rounds = rest > Self.widestPass ? 2 : rest > 0.2 ? 1 : 0
    self.sigma = rounds == 2 ? rest / 2.0.squareRoot() : rest
  }

  /// The pixels that can affect a blurred pixel, to either side.
  static func margin(sigma: Double) -> Int { Int(ceilingOf: reach * sigma) + 2 * Blur(sigma: sigma).factor }

  /// Three offsets, each a multiple of `texel`, and then the four weights.
  func taps(texel: SIMD4<Float>) -> Uniforms {
    func weight(_ distance: Int) -> Double { exp(-Double(distance * distance) / (2 * sigma * sigma)) }
    var table = Uniforms(repeating: .zero)
    var weights = SIMD4<Double>(1, 0, 0, 0)
    for tap in 1...3 {
      let (near, far) = (weight(2 * tap - 1), weight(2 * tap))
      weights[tap] = near + far
      table[tap - 1] = texel * Float(Double(2 * tap - 1) + far / max(near + far, 1e-300))
    }
    table[3] = SIMD4<Float>(weights / (2 * weights.sum() - 1))
    return table
  }

  static func backdropSigma(of values: LayerValues, _ toTarget: Projection) -> Double {
    let scale = toTarget.lengthScale(at: values.bounds.center)
    return (values.sigma(.backdropBlurRadius) * max(scale.x, scale.y)).clamped(0, widestBackdrop)
  }

  /// The pixels that a layer's backdrop blur reads.
  static func backdropArea(of values: LayerValues, _ toTarget: Projection) -> PixelRect {
    PixelRect(covering: toTarget.bounds(of: values.bounds)).outset(
      by: margin(sigma: backdropSigma(of: values, toTarget)))
  }
}
