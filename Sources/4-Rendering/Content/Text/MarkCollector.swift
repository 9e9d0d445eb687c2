import CPango
import Geometry
import Typography

/// Turns shaped lines into marks, and sorts them by whether they take the layer's colour.
struct MarkCollector {
  private typealias Mark = GlyphDrawing.Mark
  private typealias Marks = (glyphs: [Mark], rules: [Mark])

  /// Further colour glyphs are kept coarsely, which bounds the memory of a text that has thousands.
  static let mostDetailedImages: Int = 256
  /// `PANGO_GLYPH_EMPTY` and `PANGO_GLYPH_UNKNOWN_FLAG`, which Swift does not import.
  private static let emptyGlyph: PangoGlyph = 0x0fff_ffff
  private static let unknownGlyphFlag: PangoGlyph = 0x1000_0000

  private let cache: GlyphCache
  private var plainMarks: Marks = ([], [])
  private var coloredMarks: Marks = ([], [])
  private var detailedImages: Set<PangoGlyph> = []

  init(cache: GlyphCache) {
    self.cache = cache
  }

  var plain: GlyphDrawing? { drawing(of: plainMarks, hasColors: false) }
  var colored: GlyphDrawing? { drawing(of: coloredMarks, hasColors: true) }

  /// `origin` is the left end of the baseline.
  mutating func add(_ line: ShapedText.Line, of text: ShapedText, at origin: Point) {
    var pen = origin
    for item in elements(of: line.pango.pointee.runs, as: PangoGlyphItem.self) {
      add(item.pointee, of: text, pen: &pen)
    }
  }

  private func drawing(of marks: Marks, hasColors: Bool) -> GlyphDrawing? {
    GlyphDrawing(glyphs: marks.glyphs, rules: marks.rules, hasColors: hasColors, budget: cache.budget)
  }

  /// An item has one font, but may span several runs.
  private mutating func add(_ item: PangoGlyphItem, of text: ShapedText, pen: inout Point) {
    let string = item.glyphs.pointee
    let source = item.item.pointee
    let font = source.analysis.font
    cache.checkIsOpen(font)
    let size = font.map(GlyphCache.emSize).map { $0 * text.points(PANGO_SCALE) } ?? 0
    var offset = source.offset
    var run = text.run(at: offset)
    var ruleStart = pen
    for index in 0..<Int(string.num_glyphs) {
      if text.runs.count > 1, source.offset + string.log_clusters[index] != offset {
        offset = source.offset + string.log_clusters[index]
        if case let next = text.run(at: offset), next != run {
          addRules(of: run, font: font, text: text, from: ruleStart, to: pen.x)
          run = next
          ruleStart = pen
        }
      }
      let glyph = string.glyphs[index]
      if let font, size > 0, let shape = shape(of: glyph, in: font) {
        let shift = Point(text.points(glyph.geometry.x_offset), text.points(glyph.geometry.y_offset))
        let mark = Mark(shape: shape, origin: pen + shift, size: size, color: run.foregroundColor ?? .white)
        let hasOwnColor = run.foregroundColor != nil || glyph.attr.is_color != 0
        if hasOwnColor { coloredMarks.glyphs.append(mark) } else { plainMarks.glyphs.append(mark) }
      }
      pen.x += text.points(glyph.geometry.width)
    }
    addRules(of: run, font: font, text: text, from: ruleStart, to: pen.x)
  }

  /// Nil for a glyph with no ink.
  private mutating func shape(of glyph: PangoGlyphInfo, in font: UnsafeMutablePointer<PangoFont>) -> GlyphShape? {
    if glyph.glyph == Self.emptyGlyph { return nil }
    if glyph.glyph & Self.unknownGlyphFlag != 0 {
      let character = glyph.glyph & ~Self.unknownGlyphFlag
      return g_unichar_isspace(character) != 0 ? nil : .missing
    }
    var detail: GlyphCache.Detail?
    if glyph.attr.is_color != 0 {
      if detailedImages.count < Self.mostDetailedImages { detailedImages.insert(glyph.glyph) }
      detail = detailedImages.contains(glyph.glyph) ? .full : .coarse
    }
    let shape = cache.shape(of: glyph.glyph, in: font, detail: detail)
    return shape.bounds.isEmpty ? nil : shape
  }

  private mutating func addRules(
    of run: TextRun, font: UnsafeMutablePointer<PangoFont>?, text: ShapedText, from start: Point, to end: Double
  ) {
    guard run.underline == true || run.strikethrough == true, end > start.x else { return }
    let metrics = pango_font_get_metrics(font, nil)
    defer { pango_font_metrics_unref(metrics) }
    func add(above position: Int32, thickness: Int32) {
      // On whole points, like the baseline, so that the rule is crisp. An underline keeps clear of the letters.
      let top = position > 0 ? -text.points(position).rounded() : max(-text.points(position).rounded(), 1)
      let box = Rect(x: 0, y: top, width: end - start.x, height: max(text.points(thickness).rounded(), 1))
      let shape = GlyphShape(outline: Path(rect: box), budget: cache.budget)
      let mark = Mark(shape: shape, origin: start, size: 1, color: run.foregroundColor ?? .white)
      if run.foregroundColor == nil { plainMarks.rules.append(mark) } else { coloredMarks.rules.append(mark) }
    }
    if run.underline == true {
      add(
        above: pango_font_metrics_get_underline_position(metrics),
        thickness: pango_font_metrics_get_underline_thickness(metrics))
    }
    if run.strikethrough == true {
      add(
        above: pango_font_metrics_get_strikethrough_position(metrics),
        thickness: pango_font_metrics_get_strikethrough_thickness(metrics))
    }
  }
}
