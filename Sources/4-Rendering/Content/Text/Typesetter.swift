import CPango
import Memory
import Typography

/// A pango font map with what has been looked up in it. One thread at a time may use it.
final class Typesetter: @unchecked Sendable {
  /// What a `font` stands for.
  struct Face {
    var families: String
    var weight: Double?
    var isItalic: Bool = false
  }

  private static let genericFamilies: Set<String> = [
    "sansserif", "sans", "serif", "monospace", "mono", "cursive", "fantasy", "systemui", "emoji", "math",
  ]
  /// pango never forgets a style that it has matched, so a typesetter that has seen this many is replaced.
  private static let mostStyles: Int = 512
  /// For the font map and its configuration, for each upload in it, and for each style that it has matched.
  private static let baseBytes: Int = 512 << 10
  private static let bytesPerUpload: Int = 16 << 10
  private static let bytesPerStyle: Int = 32 << 10
  private static let weights: ClosedRange<Double> = 100...1000

  let context: OpaquePointer?
  let glyphs: GlyphCache
  private let fontMap: UnsafeMutablePointer<PangoFontMap>?
  private let uploads: [String: UploadedFont]
  private let generation: Int
  private let families: Set<String>
  private let isConfigured: Bool
  private let reservation: Reservation
  private var faces: [String: Face] = [:]
  private var styles: Set<UInt32> = []
  private var missingFonts: [String] = []

  init(uploads: [String: UploadedFont], generation: Int, budget: MemoryBudget) {
    self.uploads = uploads
    self.generation = generation
    glyphs = GlyphCache(budget: budget)
    reservation = budget.charge(Self.baseBytes + uploads.count * Self.bytesPerUpload)
    let configuration = FontConfiguration(uploads: uploads.values)
    defer { withExtendedLifetime(configuration) {} }
    let listedFamilies = configuration.families
    isConfigured = configuration.isComplete && Set(listedFamilies).isSuperset(of: uploads.values.map(\.alias))
    families = Self.genericFamilies.union(listedFamilies.map(\.familyKey))

    fontMap = pango_cairo_font_map_new()
    pango_fc_font_map_set_config(OpaquePointer(fontMap), configuration.handle)
    context = pango_font_map_create_context(fontMap)
    pango_context_set_round_glyph_positions(context, 0)
    pango_cairo_context_set_font_options(context, glyphs.options)
  }

  deinit {
    g_object_unref(UnsafeMutableRawPointer(context))
    // pango 1.50 does not release a font map's configuration with the font map.
    pango_fc_font_map_set_config(OpaquePointer(fontMap), nil)
    g_object_unref(fontMap)
  }

  /// Whether a file could not be opened, so that what this typesetter makes may lack glyphs.
  var hasFailed: Bool { !isConfigured || glyphs.hasFailed }

  func isReusable(in generation: Int) -> Bool {
    generation == self.generation && styles.count + faces.count < Self.mostStyles
  }

  func takeMissingFonts() -> [String] {
    defer { missingFonts = [] }
    return missingFonts
  }

  /// A pango font description, which the caller frees. `size` is in pango's units.
  func describe(font: String, weight: Double, isItalic: Bool?, size: Double) -> OpaquePointer? {
    let face = faces[font] ?? resolve(font)
    faces[font] = face
    let weight = weight == TextSpec.regularWeight ? face.weight ?? weight : weight
    let description = pango_font_description_new()
    pango_font_description_set_family(description, face.families)
    pango_font_description_set_weight(
      description, PangoWeight(UInt32(weight.clamped(Self.weights.lowerBound, Self.weights.upperBound))))
    pango_font_description_set_style(description, isItalic ?? face.isItalic ? PANGO_STYLE_ITALIC : PANGO_STYLE_NORMAL)
    pango_font_description_set_absolute_size(description, size)
    if styles.insert(pango_font_description_hash(description)).inserted {
      reservation.charge(total: reservation.bytes + Self.bytesPerStyle)
    }
    return description
  }

  private func resolve(_ font: String) -> Face {
    if let upload = uploads[font] { return Face(families: upload.alias) }
    let names = font.fontNames.map { uploads[$0]?.alias ?? $0 }
    if names.isEmpty { return Face(families: TextSpec.defaultFont) }
    if names.contains(where: { families.contains($0.familyKey) }) {
      return Face(families: names.joined(separator: ","))
    }

    // The name may end in a style, as "DejaVu Sans Bold" and "DejaVuSans-Oblique" do.
    let parsed = pango_font_description_from_string(String(names[0].map { $0 == "-" ? " " : $0 }))
    defer { pango_font_description_free(parsed) }
    let family = pango_font_description_get_family(parsed).map { String(cString: $0) } ?? ""
    let isKnown = families.contains(family.familyKey)
    if !isKnown { missingFonts.append(font) }
    return Face(
      families: isKnown ? family : names.joined(separator: ","),
      weight: Double(pango_font_description_get_weight(parsed).rawValue),
      isItalic: pango_font_description_get_style(parsed) != PANGO_STYLE_NORMAL)
  }
}

extension String {
  /// The entries of a list of fonts, without their quotes.
  var fontNames: [String] {
    withoutControls.split(separator: ",").map { $0.split { " \"'".contains($0) }.joined(separator: " ") }
  }

  /// fontconfig ignores case and spaces in the names of families.
  fileprivate var familyKey: String { lowercased().filter { $0 != " " && $0 != "-" } }

  /// Without the control characters that would end a C string or be drawn as boxes.
  var withoutControls: String {
    String(decoding: utf8.filter { !$0.isControlCharacter }, as: UTF8.self)
  }
}
