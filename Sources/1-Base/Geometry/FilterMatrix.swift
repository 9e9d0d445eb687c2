/// An affine map of red, green and blue. It is a 4x5 colour matrix without its row and column for alpha, which no CSS
/// filter of ours touches.
public struct FilterMatrix: Equatable, Sendable {
  /// A result that leaves the range by less needs no clamping. It is a quarter of a level.
  private static let tolerance: Float = 0.001

  /// Each has the weights of red, green and blue, and then an offset.
  public var red: SIMD4<Float>
  public var green: SIMD4<Float>
  public var blue: SIMD4<Float>

  public init(red: SIMD4<Float>, green: SIMD4<Float>, blue: SIMD4<Float>) {
    self.red = red
    self.green = green
    self.blue = blue
  }

  /// Does the same to each channel.
  public init(gain: Float = 1, offset: Float = 0) {
    self.init(red: SIMD4(gain, 0, 0, offset), green: SIMD4(0, gain, 0, offset), blue: SIMD4(0, 0, gain, offset))
  }

  /// Gives grey with these weights.
  public init(grey weights: SIMD3<Float>) {
    self.init(red: SIMD4(weights, 0), green: SIMD4(weights, 0), blue: SIMD4(weights, 0))
  }

  public static let identity: FilterMatrix = FilterMatrix()

  /// Whether every colour stays within the range from 0 to 1.
  public var staysInRange: Bool {
    func stays(_ row: SIMD4<Float>) -> Bool {
      let least = min(row.x, 0) + min(row.y, 0) + min(row.z, 0) + row.w
      let most = max(row.x, 0) + max(row.y, 0) + max(row.z, 0) + row.w
      return least > -Self.tolerance && most < 1 + Self.tolerance
    }
    return stays(red) && stays(green) && stays(blue)
  }

  /// This and then `next`, with no clamping between them.
  public func followed(by next: FilterMatrix) -> FilterMatrix {
    func row(_ weights: SIMD4<Float>) -> SIMD4<Float> {
      let mixed: SIMD4<Float> = red * weights.x + green * weights.y
      return mixed + blue * weights.z + SIMD4(0, 0, 0, weights.w)
    }
    return FilterMatrix(red: row(next.red), green: row(next.green), blue: row(next.blue))
  }

  public func adding(_ other: FilterMatrix, times factor: Float) -> FilterMatrix {
    FilterMatrix(red: red + other.red * factor, green: green + other.green * factor, blue: blue + other.blue * factor)
  }

  public func mixed(with end: FilterMatrix, by fraction: Float) -> FilterMatrix {
    adding(end.adding(self, times: -1), times: fraction)
  }

  /// The result is clamped.
  public func apply(toPremultiplied color: SIMD4<Float>) -> SIMD4<Float> {
    func channel(_ row: SIMD4<Float>) -> Float { min(max((row * color).sum(), 0), color.w) }
    return SIMD4(channel(red), channel(green), channel(blue), color.w)
  }
}
