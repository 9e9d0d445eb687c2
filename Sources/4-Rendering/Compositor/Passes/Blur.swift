import Geometry
import Glibc
import Layers
import Rasters

/// A Gaussian blur along one axis, as halvings and then seven filtered taps, once or twice.
struct Blur {
  /// In standard deviations.
  static var reach: Double { ShadowPatch.reach }
  /// In pixels. A backdrop is blurred no more than this.
  private static let widestBackdrop = 200.0
  /// What seven taps, each between two texels, can span.
  private static let widestPass = 2.2
  /// A narrower blur does not show.
  private static let narrowestPass = 0.2
  /// From this reduction on its steps would show, so a blur keeps more pixels and takes two rounds.
  private static let coarseFactor = 4

  /// How many pixels become one.
  private(set) var factor: Int = 1
  let rounds: Int
  /// Per round, in the reduced pixels.
  private let sigma: Double

  init(sigma: Double) {
    while sigma / Double(factor) > (factor < Self.coarseFactor ? Self.widestPass : Self.widestPass * 2.0.squareRoot()) {
      factor *= 2
    }
    // Reducing and enlarging blur a little by themselves.
    let square = Double(factor * factor)
    let resamplingVariance = (square - 1) / square / 4
    let rest = max(sigma * sigma / square - resamplingVariance, 0).squareRoot()
    rounds = rest > Self.widestPass ? 2 : rest > Self.narrowestPass ? 1 : 0
    self.sigma = rounds == 2 ? rest / 2.0.squareRoot() : rest
  }

  /// The pixels that can affect a blurred pixel, to either side.
  static func margin(sigma: Double) -> Int { Int(ceilingOf: reach * sigma) + 2 * Blur(sigma: sigma).factor }

  /// Each sample lies between two texels, so that filtering weighs both.
  func kernel(isVertical: Bool) -> BlurKernel {
    func weight(_ distance: Int) -> Double { exp(-Double(distance * distance) / (2 * sigma * sigma)) }
    var offsets = SIMD3<Float>.zero
    var weights = SIMD4<Double>(1, 0, 0, 0)
    for tap in 1...3 {
      let (near, far) = (weight(2 * tap - 1), weight(2 * tap))
      weights[tap] = near + far
      offsets[tap - 1] = Float(Double(2 * tap - 1) + far / max(near + far, .leastNormalMagnitude))
    }
    return BlurKernel(isVertical: isVertical, offsets: offsets, weights: SIMD4(weights / (2 * weights.sum() - 1)))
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
