import Geometry
import Layers
import Typography
import Wire

/// Measures and draws pieces of one text, from the file's glyphs or with a real font.
final class TextStyle {
  /// What it costs to lay out a piece with a font.
  private static let stepsPerLayout: Int = 2000
  private static let deepestGlyph: Int = 4

  let font: FontList.Font
  let size: Double
  /// Added after each letter, in points.
  let tracking: Double
  let color: SIMD4<Double>
  private let json: JSON
  private let scope: Scope
  private var layouts: [String: (settings: [Setting], content: any PreparedContent)] = [:]
  private var outlines: [Character: Path] = [:]

  init(_ document: JSON, in scope: Scope) {
    json = document
    self.scope = scope
    font = scope.file.fonts.font(named: document.text("f") ?? "")
    size = (document.number("s") ?? 0).clamped(0, TextSpec.largestFontSize)
    tracking = ((document.number("tr") ?? 0) / 1000 * size).clamped(-1000, 1000)
    color = document["fc"]?.numbers.color ?? .zero
  }

  /// With the tracking after its last letter.
  func width(of text: Substring) throws -> Double {
    scope.budget.spend(text.utf8.count)
    guard scope.file.fonts.hasGlyphs else { return text.isEmpty ? 0 : try layout(of: text).content.size.width }
    return text.reduce(0) { $0 + advance(of: $1) }
  }

  /// The piece with the start of its baseline at the origin.
  func drafts(of text: Substring, color: Signal<SIMD4<Double>>) throws -> [Draft] {
    guard !text.allSatisfy(\.isWhitespace) else { return [] }
    guard !scope.file.fonts.hasGlyphs else { return try shapes(of: text, color: color) }
    if json["sc"] != nil, json.number("sw") ?? 0 > 0 { scope.warn("the stroke of a text without glyphs") }
    let (settings, content) = try layout(of: text)
    guard !content.size.isEmpty else { return [] }
    let fill = try scope.fitter.settings(.whole(.foregroundColor), color, tolerance: Tolerance.level)
    let anchor = Setting.constant(.anchorPoint, .vector(SIMD4(Point(0, content.baseline))))
    return [Draft(.text, size: content.size, settings + fill)].placed(by: anchor)
  }

  private func layout(of text: Substring) throws -> (settings: [Setting], content: any PreparedContent) {
    if let known = layouts[String(text)] { return known }
    scope.budget.spend(Self.stepsPerLayout + text.utf8.count * Self.stepsPerLayout / 100)
    try scope.budget.check()
    var run = TextRun(String(text))
    if font.isItalic { run.italic = true }
    var settings = Setting.constant(.string, .runs([run]))
    if let family = try? JSON.string(font.family).asFontName() { settings += Setting.constant(.font, .name(family)) }
    settings += Setting.constant(.fontSize, number: size)
    settings += Setting.constant(.fontWeight, number: font.weight)
    settings += Setting.constant(.letterSpacing, number: tracking)
    var values = LayerValues(.text)
    for setting in settings { values[setting.path] = setting.values[0] }
    let spec = TextSpec(values, isRightToLeft: nil)
    let content = try scope.file.resources.text(spec)
    settings += Setting.constant(.textLayout, .layout(TypesetText(spec: spec, content: content)))
    layouts[String(text)] = (settings, content)
    return (settings, content)
  }

  // MARK: Glyphs

  private func advance(of character: Character) -> Double {
    (scope.file.fonts.glyph(for: character, in: font)?.number("w") ?? 0) * size / FontList.glyphSize + tracking
  }

  private func shapes(of text: Substring, color: Signal<SIMD4<Double>>) throws -> [Draft] {
    var path = Path()
    var x = 0.0
    let scale = size / FontList.glyphSize
    for character in text {
      let outline = outline(of: character)
      guard path.segments.count < ImportBudget.mostSegmentsPerPath, scope.budget.spend(outline.segments.count) else {
        break
      }
      path.segments += outline.transformed(by: Projection(scaleX: scale, scaleY: scale, shift: Point(x, 0))).segments
      x += advance(of: character)
    }
    let outline = try scope.settings(path: Signal(constant: path))
    let fill = Draft(.shape, try outline + scope.fitter.settings(.whole(.fillColor), color, tolerance: Tolerance.level))
    guard let strokeColor = json["sc"]?.numbers.color, let width = json.number("sw"), width > 0 else { return [fill] }
    var settings = outline + Setting.constant(.fillColor, .vector(.zero))
    settings += Setting.constant(.strokeColor, .vector(strokeColor))
    settings += Setting.constant(.lineWidth, number: width)
    settings += Setting.constant(.lineJoin, choice: LineJoin.round)
    return json["of"]?.bool == false ? [Draft(.shape, settings), fill] : [fill, Draft(.shape, settings)]
  }

  private func outline(of character: Character) -> Path {
    func segments(in items: [JSON], depth: Int) -> [Path.Segment] {
      guard depth < Self.deepestGlyph, scope.budget.spend(items.count) else { return [] }
      return items.flatMap { scope.primitive($0)?[0].segments ?? segments(in: $0.list("it"), depth: depth + 1) }
    }
    if let known = outlines[character] { return known }
    let glyph = scope.file.fonts.glyph(for: character, in: font)
    if glyph == nil, !character.isWhitespace { scope.warn("a character that has no glyph in the file") }
    let outline = Path(segments: segments(in: glyph?["data"]?.list("shapes") ?? [], depth: 0))
    outlines[character] = outline
    return outline
  }
}
