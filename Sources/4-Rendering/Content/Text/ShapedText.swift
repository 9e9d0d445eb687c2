import CPango
import Geometry
import Typography

/// The runs of a text, shaped and broken into lines by pango.
///
/// pango works at a fixed size, and the result is scaled. Every `fontSize` thus shares one set of fonts and glyphs, and
/// no length overflows pango's 32-bit units.
final class ShapedText {
  struct Line {
    let pango: UnsafeMutablePointer<PangoLayoutLine>
    /// In points.
    let width: Double
    let ascent: Double
    let height: Double

    var isRightToLeft: Bool { pango.pointee.resolved_dir == PANGO_DIRECTION_RTL.rawValue }
    var bytes: Range<Int> { Int(pango.pointee.start_index)..<Int(pango.pointee.start_index + pango.pointee.length) }
  }

  /// Added to the width, in points, so that a text always fits the width that it was measured at.
  private static let widthTolerance: Double = 0.01
  /// The size in pixels at which pango sets the largest font of a text.
  private static let workingSize: Double = 64
  /// In pixels. pango's units overflow at twice this.
  private static let longestLine: Double = 0x1p20
  /// In ems: the widest that one byte of text can be, and the widest letter spacing that is allowed for.
  private static let widestAdvance: Double = 2
  private static let widestSpacing: Double = 8
  /// In pango's units, so that a run that is tiny beside the largest does not get a size of zero.
  private static let smallestSize: Int32 = 64

  let runs: [TextRun]
  /// Points in one of pango's units.
  let unit: Double
  private(set) var lines: [Line] = []
  private let layout: OpaquePointer?
  /// The offset in bytes at which each run ends.
  private var runEnds: [Int] = []

  init(_ spec: TextSpec, typesetter: Typesetter) {
    let isRightToLeft = spec.isRightToLeft
    runs = spec.runs.isEmpty ? [TextRun("")] : spec.runs
    unit = Self.unit(for: spec)
    pango_context_set_base_dir(typesetter.context, isRightToLeft == true ? PANGO_DIRECTION_RTL : PANGO_DIRECTION_LTR)
    layout = pango_layout_new(typesetter.context)
    pango_layout_set_auto_dir(layout, isRightToLeft == nil ? 1 : 0)
    setText(of: spec, typesetter: typesetter)
    if let width = spec.width, spec.wrapped || spec.truncation != .none {
      pango_layout_set_width(layout, units(width + Self.widthTolerance))
      pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR)
      pango_layout_set_justify(layout, spec.wrapped && spec.alignment == .justified ? 1 : 0)
      pango_layout_set_ellipsize(layout, spec.wrapped ? PANGO_ELLIPSIZE_NONE : spec.truncation.pango)
    }
    lines = elements(of: pango_layout_get_lines_readonly(layout), as: PangoLayoutLine.self).map { line in
      Self.removeEllipsisPadding(in: line)
      var box = PangoRectangle()
      pango_layout_line_get_extents(line, nil, &box)
      // pango has cached the width with the padding.
      let width = elements(of: line.pointee.runs, as: PangoGlyphItem.self).reduce(0) {
        $0 &+ pango_glyph_string_get_width($1.pointee.glyphs)
      }
      return Line(pango: line, width: points(width), ascent: -points(box.y), height: points(box.height))
    }
  }

  deinit { g_object_unref(UnsafeMutableRawPointer(layout)) }

  /// Whether a line had to be broken where no break is allowed, because a word is wider than the room.
  var splitsWord: Bool {
    var count: Int32 = 0
    guard let attributes = pango_layout_get_log_attrs_readonly(layout, &count), let text = pango_layout_get_text(layout)
    else { return false }
    var character = 0
    return zip(lines, lines.dropFirst()).contains { previous, line in
      character += g_utf8_strlen(text + previous.bytes.lowerBound, line.bytes.lowerBound - previous.bytes.lowerBound)
      return character < count && attributes[character].is_line_break == 0
    }
  }

  func points(_ units: Int32) -> Double { Double(units) * unit }

  /// The run that holds the byte at `offset`.
  func run(at offset: Int32) -> TextRun { runs[runEnds.firstIndex { $0 > offset } ?? runs.count - 1] }

  /// The runs, cut to a range of bytes. One that is cut away entirely is left out, unless the range is empty.
  func runs(in bytes: Range<Int>) -> [TextRun] {
    let kept = zip(runs, runEnds).compactMap { run, end -> TextRun? in
      let start = end - run.string.utf8.count
      guard (start..<end).overlaps(bytes) else { return nil }
      var run = run
      run.string = String(
        decoding: run.string.utf8.prefix(bytes.upperBound - start).dropFirst(max(bytes.lowerBound - start, 0)),
        as: UTF8.self)
      return run
    }
    return kept.isEmpty ? [TextRun("")] : kept
  }

  private func units(_ points: Double) -> Int32 { Int32(Int(nearest: points / unit)) }

  /// pango pads an ellipsis until the line fills its width, which leaves a gap in it and spoils its alignment.
  private static func removeEllipsisPadding(in line: UnsafeMutablePointer<PangoLayoutLine>) {
    for run in elements(of: line.pointee.runs, as: PangoGlyphItem.self) {
      let analysis = run.pointee.item.pointee.analysis
      let string = run.pointee.glyphs.pointee
      guard Int32(analysis.flags) & PANGO_ANALYSIS_FLAG_IS_ELLIPSIS != 0, string.num_glyphs > 0 else { continue }
      let last = string.glyphs + Int(string.num_glyphs - 1)
      var box = PangoRectangle()
      pango_font_get_glyph_extents(analysis.font, last.pointee.glyph, nil, &box)
      last.pointee.geometry.width = box.width
    }
  }

  /// The largest size becomes `workingSize`, or less if a line of such glyphs could overflow.
  private static func unit(for spec: TextSpec) -> Double {
    let largest = spec.runs.reduce(spec.fontSize) {
      max($0, $1.fontSize ?? 0, abs($1.letterSpacing ?? 0) / widestSpacing)
    }
    let widest = spec.runs.reduce(0) { ems, run in
      ems + Double(run.string.utf8.count) * (widestAdvance + abs(run.letterSpacing ?? 0) / largest)
    }
    var pixels = workingSize
    while pixels * widest > longestLine, pixels > 1 { pixels /= 2 }
    return largest / (pixels * Double(PANGO_SCALE))
  }

  private func setText(of spec: TextSpec, typesetter: Typesetter) {
    let text = runs.map(\.string).joined()
    pango_layout_set_text(layout, text, -1)
    let attributes = pango_attr_list_new()
    defer { pango_attr_list_unref(attributes) }
    // A word that is too long for its line, such as an address, must not gain a hyphen.
    if !text.unicodeScalars.contains("\u{ad}") { pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(0)) }

    for (index, run) in runs.enumerated() {
      let start = runEnds.last ?? 0
      runEnds.append(start + run.string.utf8.count)
      func add(_ attribute: UnsafeMutablePointer<PangoAttribute>) {
        attribute.pointee.start_index = UInt32(start)
        if index < runs.count - 1 { attribute.pointee.end_index = UInt32(runEnds[index]) }
        pango_attr_list_insert(attributes, attribute)
      }
      let font = typesetter.describe(
        font: run.font ?? spec.font, weight: run.fontWeight ?? spec.fontWeight, isItalic: run.italic,
        size: Double(max(units(run.fontSize ?? spec.fontSize), Self.smallestSize)))
      defer { pango_font_description_free(font) }
      if index == 0 { pango_layout_set_font_description(layout, font) }
      add(pango_attr_font_desc_new(font))
      let features = (spec.fontFeatures + (run.fontFeatures ?? [])).map { "\($0.tag)=\($0.value)" }
      if !features.isEmpty { add(pango_attr_font_features_new(features.joined(separator: ","))) }
      if let spacing = run.letterSpacing, spacing != 0 { add(pango_attr_letter_spacing_new(units(spacing))) }
    }
    pango_layout_set_attributes(layout, attributes)
  }
}

/// What the nodes of a GLib list point to.
func elements<Element>(of list: UnsafeMutablePointer<GSList>?, as type: Element.Type) -> [UnsafeMutablePointer<Element>]
{
  guard let list else { return [] }
  return sequence(first: list) { $0.pointee.next }.map { $0.pointee.data.assumingMemoryBound(to: type) }
}

extension Truncation {
  fileprivate var pango: PangoEllipsizeMode {
    switch self {
    case .none: PANGO_ELLIPSIZE_NONE
    case .start: PANGO_ELLIPSIZE_START
    case .middle: PANGO_ELLIPSIZE_MIDDLE
    case .end: PANGO_ELLIPSIZE_END
    }
  }
}
