/// An encoded sRGB colour with straight alpha, each part in 0…1.
public struct Color: Hashable, Sendable {
  public var red: Double
  public var green: Double
  public var blue: Double
  public var alpha: Double

  @inlinable public init(_ red: Double, _ green: Double, _ blue: Double, _ alpha: Double = 1) {
    self.red = red
    self.green = green
    self.blue = blue
    self.alpha = alpha
  }

  @inlinable public static var clear: Color { Color(0, 0, 0, 0) }
  @inlinable public static var black: Color { Color(0, 0, 0) }
  @inlinable public static var white: Color { Color(1, 1, 1) }

  @inlinable public var clamped: Color {
    Color(red.clamped(0, 1), green.clamped(0, 1), blue.clamped(0, 1), alpha.clamped(0, 1))
  }

  @inlinable public var premultiplied: SIMD4<Float> {
    SIMD4(Float(red * alpha), Float(green * alpha), Float(blue * alpha), Float(alpha))
  }

  /// Mixes per component. A fully transparent end takes the other's hue, so that a fade does not pass through black.
  @inlinable public func mixed(with end: Color, by fraction: Double) -> Color {
    let from = alpha == 0 ? end : self
    let to = end.alpha == 0 ? self : end
    return Color(
      from.red.mixed(with: to.red, by: fraction), from.green.mixed(with: to.green, by: fraction),
      from.blue.mixed(with: to.blue, by: fraction), alpha.mixed(with: end.alpha, by: fraction))
  }
}
