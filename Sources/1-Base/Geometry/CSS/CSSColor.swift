extension Color {
  /// Reads any colour of CSS Color 4, or a `color-mix()`. One that lies outside sRGB is clipped, channel by channel.
  public init(css: String) throws {
    let text = css.trimmed.lowercased()
    if text.utf8.contains(UInt8(ascii: "(")) {
      self = try CSSColorReader.color(in: text).clippedToSRGB
    } else {
      try self.init(cssWord: text)
    }
  }

  /// Every name that `init(css:)` knows.
  public static var cssNames: [String] { namedColors.keys.sorted() + ["transparent"] + systemColors.keys.sorted() }

  /// A name or `#hex`, in lower case.
  init(cssWord word: String) throws {
    if let packed = namedColors[word] ?? systemColors[word] {
      self.init(rgba: packed << 8 | 0xff)
    } else if word == "transparent" {
      self = .clear
    } else if word.utf8.first == UInt8(ascii: "#") {
      try self.init(hex: word)
    } else if word == "currentcolor" {
      throw SyntaxError("layers inherit no colour, so there is no currentcolor; use a variable instead")
    } else {
      throw SyntaxError("unknown colour \(word.excerpt); expected a CSS name, #rrggbb, or a function such as rgb()")
    }
  }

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
}

/// CSS leaves their values to the system. These are those of a browser with a light theme.
private let systemColors: [String: UInt32] = [
  "accentcolor": 0x0075ff, "accentcolortext": 0xffffff, "activetext": 0xff0000, "buttonborder": 0x000000,
  "buttonface": 0xefefef, "buttontext": 0x000000, "canvas": 0xffffff, "canvastext": 0x000000, "field": 0xffffff,
  "fieldtext": 0x000000, "graytext": 0x808080, "highlight": 0x1967d2, "highlighttext": 0xffffff, "linktext": 0x0000ee,
  "mark": 0xffff00, "marktext": 0x000000, "selecteditem": 0x1967d2, "selecteditemtext": 0xffffff,
  "visitedtext": 0x551a8b,
]
