import CPango
import Geometry
import Memory

/// Takes glyphs out of pango's fonts.
///
/// cairo 1.16 would put each glyph on a whole pixel, which spaces unhinted text unevenly, so outlines are filled
/// instead.
final class GlyphCache {
  /// Pixels to the em for colour glyphs. The first is the size of the bitmaps in Noto Color Emoji.
  enum Detail: Int {
    case full = 109
    case coarse = 24
  }

  private struct Key: Hashable {
    var font: UnsafeMutablePointer<PangoFont>
    var glyph: PangoGlyph
    var detail: Detail?
  }

  /// Large enough that the rounding in FreeType and cairo is lost.
  private static let outlineSize: Double = 2048
  private static let mostBytes: Int = 8 << 20
  /// How far from its origin, in ems, a colour glyph is kept.
  private static let imageReach: Double = 3
  /// In pixels: far too little to see, even when multiplied by the index of a glyph.
  private static let negligibleOffset: Double = 1e-12

  let budget: MemoryBudget
  /// Whether a font's file could not be opened. pango and cairo then give empty glyphs, and do not try again.
  private(set) var hasFailed: Bool = false
  let options: OpaquePointer? = cairo_font_options_create()
  private var shapes: [Key: GlyphShape] = [:]
  /// Each is retained, so that its address stays its own.
  private var fonts: Set<UnsafeMutablePointer<PangoFont>> = []
  private var byteCount: Int = 0

  init(budget: MemoryBudget) {
    self.budget = budget
    cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE)
    cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF)
    cairo_font_options_set_antialias(options, CAIRO_ANTIALIAS_GRAY)
  }

  deinit {
    removeAll()
    cairo_font_options_destroy(options)
  }

  /// The size of the font's em, in the units of its layout.
  static func emSize(of font: UnsafeMutablePointer<PangoFont>) -> Double {
    var matrix = cairo_matrix_t()
    guard let scaled = pango_cairo_font_get_scaled_font(OpaquePointer(font)) else { return 0 }
    cairo_scaled_font_get_font_matrix(scaled, &matrix)
    return Point(matrix.xx, matrix.yx).length
  }

  /// Notes a failure unless both cairo, which draws the font, and HarfBuzz, which shapes it, have opened its file.
  func checkIsOpen(_ font: UnsafeMutablePointer<PangoFont>?) {
    guard let font, let scaled = pango_cairo_font_get_scaled_font(OpaquePointer(font)),
      cairo_scaled_font_status(scaled) == CAIRO_STATUS_SUCCESS,
      hb_face_get_glyph_count(hb_font_get_face(pango_font_get_hb_font(font))) > 0
    else {
      hasFailed = true
      return
    }
  }

  /// `detail` is nil for an outline. The font's em size must not be zero.
  func shape(of glyph: PangoGlyph, in font: UnsafeMutablePointer<PangoFont>, detail: Detail?) -> GlyphShape {
    let key = Key(font: font, glyph: glyph, detail: detail)
    if let known = shapes[key] { return known }
    if byteCount > Self.mostBytes { removeAll() }
    if fonts.insert(font).inserted { g_object_ref(font) }
    let shape = detail.map { image(of: glyph, in: font, size: Double($0.rawValue)) } ?? outline(of: glyph, in: font)
    shapes[key] = shape
    byteCount += shape.byteCount
    return shape
  }

  private func removeAll() {
    for font in fonts { g_object_unref(font) }
    fonts = []
    shapes = [:]
    byteCount = 0
  }

  private func outline(of index: PangoGlyph, in font: UnsafeMutablePointer<PangoFont>) -> GlyphShape {
    var segments: [Path.Segment] = []
    withGlyph(index, in: font, size: Self.outlineSize, window: PixelRect(width: 1, height: 1)) { context, glyph in
      cairo_glyph_path(context, glyph, 1)
      guard let path = cairo_copy_path(context) else { return }
      defer { cairo_path_destroy(path) }
      let data = UnsafeBufferPointer(start: path.pointee.data, count: Int(path.pointee.num_data))
      var at = 0
      func point(_ index: Int) -> Point { Point(data[at + index].point.x, data[at + index].point.y) / Self.outlineSize }
      while at < data.count {
        switch data[at].header.type {
        case CAIRO_PATH_MOVE_TO: segments.append(.move(point(1)))
        case CAIRO_PATH_LINE_TO: segments.append(.line(point(1)))
        case CAIRO_PATH_CURVE_TO: segments.append(.curve(point(1), point(2), point(3)))
        default: segments.append(.close)
        }
        at += Int(data[at].header.length)
      }
    }
    return GlyphShape(outline: Path(segments: segments), budget: budget)
  }

  private func image(of index: PangoGlyph, in font: UnsafeMutablePointer<PangoFont>, size: Double) -> GlyphShape {
    // cairo keeps the images of 16,384 glyphs, but only 256 unused scaled fonts. An offset gives each glyph a scaled
    // font of its own, so that the lower bound applies.
    let offset = Double(index) * Self.negligibleOffset
    var ink = cairo_text_extents_t()
    withGlyph(index, in: font, size: size, offset: offset, window: PixelRect(width: 1, height: 1)) {
      cairo_glyph_extents($0, $1, 1, &ink)
    }
    let box = Rect(x: ink.x_bearing, y: ink.y_bearing, width: ink.width, height: ink.height)
    let window = PixelRect(covering: box.intersection(Rect(size: .zero).outset(by: Self.imageReach * size))).outset(
      by: 1)
    let bitmap = withGlyph(index, in: font, size: size, offset: offset, window: window) { cairo_show_glyphs($0, $1, 1) }
    return GlyphShape(image: bitmap, bounds: window.rect.scaled(x: 1 / size, y: 1 / size), budget: budget)
  }

  /// Runs `draw` on a canvas that has the font selected, with `size` pixels to the em.
  @discardableResult private func withGlyph(
    _ index: PangoGlyph, in font: UnsafeMutablePointer<PangoFont>, size: Double, offset: Double = 0, window: PixelRect,
    draw: (_ context: OpaquePointer?, _ glyph: UnsafePointer<cairo_glyph_t>) -> Void
  ) -> Bitmap {
    let scaled = pango_cairo_font_get_scaled_font(OpaquePointer(font))
    var matrix = cairo_matrix_t()
    cairo_scaled_font_get_font_matrix(scaled, &matrix)
    let zoom = size / Self.emSize(of: font)
    cairo_matrix_scale(&matrix, zoom, zoom)
    matrix.x0 += offset
    var glyph = cairo_glyph_t(index: UInt(index), x: 0, y: 0)
    return Canvas.colors(scale: Point(1, 1), window: window) { canvas in
      canvas.setColor(.white)
      cairo_set_font_face(canvas.context, cairo_scaled_font_get_font_face(scaled))
      cairo_set_font_matrix(canvas.context, &matrix)
      cairo_set_font_options(canvas.context, options)
      draw(canvas.context, &glyph)
      if cairo_status(canvas.context) != CAIRO_STATUS_SUCCESS { hasFailed = true }
    }
  }
}
