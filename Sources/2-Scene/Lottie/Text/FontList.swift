import Geometry
import Wire

/// The fonts that a file names, and the outlines of the glyphs that it brings along.
struct FontList {
  struct Font: Hashable {
    var family: String
    var style: String
    /// As a share of the size.
    var ascent: Double

    /// The longer names come first, since they contain the shorter.
    private static let weights: [(name: String, weight: Double)] = [
      ("extralight", 200), ("ultralight", 200), ("semibold", 600), ("demibold", 600), ("extrabold", 800),
      ("ultrabold", 800), ("thin", 100), ("light", 300), ("medium", 500), ("bold", 700), ("black", 900), ("heavy", 900),
    ]

    var weight: Double { Self.weights.first { styleHas($0.name) }?.weight ?? 400 }
    var isItalic: Bool { styleHas("italic") || styleHas("oblique") }

    private func styleHas(_ word: String) -> Bool {
      let letters = Array(style.prefix(100).lowercased().filter(\.isLetter))
      return letters.indices.contains { letters[$0...].starts(with: word) }
    }
  }

  private struct GlyphKey: Hashable {
    let text: String
    let family: String
    let style: String
  }

  /// The font size at which glyphs are given.
  static let glyphSize: Double = 100
  private static let usualAscent: Double = 0.75

  private var fonts: [String: JSON] = [:]
  private var glyphs: [GlyphKey: JSON] = [:]

  init(_ file: JSON) {
    for font in file["fonts"]?.list("list") ?? [] { fonts[font.text("fName") ?? ""] = font }
    for glyph in file.list("chars") {
      glyphs[
        GlyphKey(text: glyph.text("ch") ?? "", family: glyph.text("fFamily") ?? "", style: glyph.text("style") ?? "")] =
        glyph
    }
  }

  /// Without them, text is set in the fonts that are installed or uploaded.
  var hasGlyphs: Bool { !glyphs.isEmpty }

  func font(named name: String) -> Font {
    let font = fonts[name]
    return Font(
      family: font?.text("fFamily") ?? name, style: font?.text("fStyle") ?? "",
      ascent: font?.number("ascent")?.share ?? Self.usualAscent)
  }

  func glyph(for character: Character, in font: Font) -> JSON? {
    glyphs[GlyphKey(text: String(character), family: font.family, style: font.style)]
  }
}
