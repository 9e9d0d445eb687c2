/// A colour in the space in which it was written. It may lie outside sRGB.
struct CSSColorValue {
  /// Which way round a mix goes from one hue to the other.
  enum HueArc: String { case shorter, longer, increasing, decreasing }

  var space: CSSColorSpace
  /// Three of them. Nil is `none`, which takes the other colour's value in a mix, and is 0 otherwise.
  var components: [Double?]
  var alpha: Double?

  var clippedToSRGB: Color {
    let rgb = space.convert(numbers, to: .srgb)
    return Color(rgb.x, rgb.y, rgb.z, alpha ?? 0).clamped
  }

  /// Interpolates with premultiplied alpha, as `color-mix()` does.
  func mixed(with other: CSSColorValue, by fraction: Double, in space: CSSColorSpace, along arc: HueArc)
    -> CSSColorValue
  {
    let start = converted(to: space)
    let end = other.converted(to: space)
    let startAlpha = start.alpha ?? end.alpha ?? 1
    let endAlpha = end.alpha ?? startAlpha
    let alpha = startAlpha.mixed(with: endAlpha, by: fraction)
    let weight = alpha > 0 ? endAlpha * fraction / alpha : fraction
    let components = space.roles.enumerated().map { index, role -> Double? in
      guard let from = start.components[index] ?? end.components[index] else { return nil }
      let to = end.components[index] ?? from
      return role == .hue ? from + arc.turn(from: from, to: to) * fraction : from.mixed(with: to, by: weight)
    }
    return CSSColorValue(space: space, components: components, alpha: start.alpha ?? end.alpha == nil ? nil : alpha)
  }

  private var numbers: SIMD3<Double> { SIMD3(components.map { $0 ?? 0 }) }

  /// A missing component stays missing if the other space has one like it, and a grey loses its hue.
  private func converted(to target: CSSColorSpace) -> CSSColorValue {
    guard target != space else { return self }
    let converted = space.convert(numbers, to: target)
    var missing = zip(space.roles, components).filter { $0 != .other && $1 == nil }.map(\.0)
    if target.isAchromatic(converted) { missing.append(.hue) }
    let components = target.roles.enumerated().map { missing.contains($1) ? nil : converted[$0] }
    return CSSColorValue(space: target, components: components, alpha: alpha)
  }
}

extension CSSColorValue.HueArc {
  /// In degrees, and positive for a rising hue.
  fileprivate func turn(from start: Double, to end: Double) -> Double {
    func normalized(_ hue: Double) -> Double { hue - 360 * (hue / 360).rounded(.down) }
    let direct = normalized(end) - normalized(start)
    let opposite = direct > 0 ? direct - 360 : direct + 360
    let isDirect =
      switch self {
      case .shorter: abs(direct) <= 180
      case .longer: abs(direct) >= 180
      case .increasing: direct >= 0
      case .decreasing: direct <= 0
      }
    return isDirect ? direct : opposite
  }
}
