extension Color {
  /// Reads any CSS sRGB colour: a name, `#hex`, `rgb()`, `hsl()`, `hwb()` or `color(srgb …)`.
  public init(css: String) throws {
    let text = css.trimmed.lowercased()
    if let packed = namedColors[text] {
      self.init(rgba: packed << 8 | 0xff)
    } else if text == "transparent" {
      self = .clear
    } else if text.utf8.first == UInt8(ascii: "#") {
      try self.init(hex: text)
    } else if text.utf8.contains(UInt8(ascii: "(")), case let list = try CSSFunction.list(in: text), list.count == 1 {
      self = try list[0].color().clamped
    } else {
      throw SyntaxError("unknown colour \(css.excerpt); expected a CSS name, #rrggbb, rgb(), hsl() or hwb()")
    }
  }

  /// Every name that `init(css:)` knows.
  public static var cssNames: [String] { namedColors.keys.sorted() + ["transparent"] }

  private init(rgba: UInt32) {
    func channel(_ shift: UInt32) -> Double { Double(rgba >> shift & 0xff) / 255 }
    self.init(channel(24), channel(16), channel(8), channel(0))
  }

  private init(hex: String) throws {
    let digits = hex.utf8.dropFirst().prefix(9).map { Character(Unicode.Scalar($0)).hexDigitValue }
    guard [3, 4, 6, 8].contains(digits.count), !digits.contains(nil) else {
      throw SyntaxError("expected 3, 4, 6 or 8 hexadecimal digits after #, but got \(hex.excerpt)")
    }
    let long = digits.count <= 4 ? digits.flatMap { [$0, $0] } : digits
    self.init(rgba: (long + [15, 15]).prefix(8).reduce(0) { $0 << 4 | UInt32($1 ?? 0) })
  }

  /// The fully saturated colour of `hue`, in turns, with each channel mapped from 0…1 to `low`…`high`.
  fileprivate init(hue: Double, low: Double, high: Double, alpha: Double) {
    func channel(peakingAt peak: Double) -> Double {
      low.mixed(with: high, by: (2 - 6 * abs((hue - peak).remainder(dividingBy: 1))).clamped(0, 1))
    }
    self.init(channel(peakingAt: 0), channel(peakingAt: 1.0 / 3), channel(peakingAt: 2.0 / 3), alpha)
  }
}

extension CSSFunction {
  fileprivate func color() throws -> Color {
    switch name {
    case "rgb", "rgba", "color":
      let (parts, alpha) = try components()
      let channels = try parts.map { try share($0, outOf: name == "color" ? 1 : 255) }
      return Color(channels[0], channels[1], channels[2], alpha)
    case "hsl", "hsla":
      let (parts, alpha) = try components()
      let (saturation, lightness) = try (share(parts[1], outOf: 100), share(parts[2], outOf: 100))
      let reach = saturation * min(lightness, 1 - lightness)
      return Color(hue: try hue(parts[0]), low: lightness - reach, high: lightness + reach, alpha: alpha)
    case "hwb":
      let (parts, alpha) = try components()
      let (white, black) = try (share(parts[1], outOf: 100), share(parts[2], outOf: 100))
      let total = max(1, white + black)
      return Color(hue: try hue(parts[0]), low: white / total, high: 1 - black / total, alpha: alpha)
    default:
      throw SyntaxError("unknown colour function \(name.excerpt); expected rgb(), hsl(), hwb() or color(srgb …)")
    }
  }

  /// Three parts and the alpha, from `a, b, c, alpha` or from `a b c / alpha`.
  private func components() throws -> (parts: [String], alpha: Double) {
    var parts = Array(arguments.prefix(3))
    var rest = Array(arguments.dropFirst(3))
    if arguments.count == 1 {
      let halves = arguments[0].split(separator: "/", omittingEmptySubsequences: false).map(String.init)
      (parts, rest) = (Self.words(in: halves[0]), Array(halves.dropFirst()))
    }
    if name == "color" {
      guard parts.first == "srgb" else {
        throw SyntaxError("color() takes only the srgb space, as in color(srgb 1 0 0)")
      }
      parts.removeFirst()
    }
    guard parts.count == 3, rest.count <= 1 else {
      throw SyntaxError("\(name)() takes three values and an optional alpha, as a, b, c, alpha or a b c / alpha")
    }
    return (parts, try rest.first.map { try share($0.trimmed, outOf: 1) } ?? 1)
  }

  private func share(_ text: String, outOf whole: Double) throws -> Double {
    if text == "none" { return 0 }
    return try parseNumber(text, units: ["": 1 / whole, "%": 0.01], expected: "a number or a percentage").clamped(0, 1)
  }

  private func hue(_ text: String) throws -> Double {
    if text == "none" { return 0 }
    return try parseAngle(text.unicodeScalars.last?.isDigit == true ? text + "deg" : text) / (2 * .pi)
  }
}
