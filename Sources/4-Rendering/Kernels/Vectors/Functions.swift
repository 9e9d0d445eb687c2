// The functions that vector units lack, as polynomials. Their errors are far below a level of a pixel.

extension SIMD8<Float> {
  @inline(__always) private static var mantissaBits: Int32 { 23 }
  @inline(__always) private static var exponentBias: Int32 { 127 }

  /// For positive values, and results within the range of a `Float`.
  @inline(__always) func raised(to exponent: Float) -> Floats { (binaryLogarithm * exponent).powerOfTwo }

  /// The angle of each vector in turns, from 0 up to 1.
  @inline(__always) static func turns(x: Floats, y: Floats) -> Floats {
    let zero = Floats(all: 0)
    let longer = maximum(maximum(x.absolute, y.absolute), Floats(all: .leastNormalMagnitude))
    let ratio = minimum(x.absolute, y.absolute) / longer
    // The arc tangent's series converges quickly once the angle is halved.
    let half = ratio / ((ratio * ratio + 1).root + 1)
    let square = half * half
    var series: Floats = square * Float(1.0 / 9) - Float(1.0 / 7)
    series = series * square + Float(1.0 / 5)
    series = series * square - Float(1.0 / 3)
    series = series * square + Float(1)
    var angle: Floats = series * half * (1 / Float.pi)
    angle = select(x.absolute.isLess(than: y.absolute), 0.25 - angle, else: angle)
    angle = select(x.isLess(than: zero), 0.5 - angle, else: angle)
    return select(y.isLess(than: zero), 1 - angle, else: angle)
  }

  @inline(__always) private var binaryLogarithm: Floats {
    let bits = unsafeBitCast(self, to: Ints.self)
    let exponent = Floats(converting: (bits >> Self.mantissaBits) &- Ints(all: Self.exponentBias))
    let fraction = bits & Ints(all: 1 << Self.mantissaBits - 1)
    let mantissa = unsafeBitCast(fraction | Ints(all: Self.exponentBias << Self.mantissaBits), to: Floats.self)
    // The logarithm is twice the inverse hyperbolic tangent of this ratio.
    let ratio = (mantissa - 1) / (mantissa + 1)
    let square = ratio * ratio
    var series: Floats = square * Float(1.0 / 9) + Float(1.0 / 7)
    series = series * square + Float(1.0 / 5)
    series = series * square + Float(1.0 / 3)
    series = series * square + Float(1)
    return exponent + series * ratio * (2 / Self.logarithmOfTwo)
  }

  @inline(__always) private var powerOfTwo: Floats {
    let bias = Float(Self.exponentBias)
    let whole = (self + (bias + 0.5)).clamped(to: 2 * bias).truncated
    let rest = (self - (Floats(converting: whole) - bias)) * Self.logarithmOfTwo
    var series: Floats = rest * Float(1.0 / 120) + Float(1.0 / 24)
    series = series * rest + Float(1.0 / 6)
    series = series * rest + Float(1.0 / 2)
    series = series * rest + Float(1)
    series = series * rest + Float(1)
    return series * unsafeBitCast(whole << Self.mantissaBits, to: Floats.self)
  }

  @inline(__always) private static var logarithmOfTwo: Float { 0.693_147_2 }
}
