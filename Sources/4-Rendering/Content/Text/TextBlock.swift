import Geometry
import Typography

/// The lines of a text, placed below each other and turned into drawings.
struct TextBlock: Sendable {
  private typealias Row = (text: ShapedText, line: ShapedText.Line, top: Double)

  let size: Size
  let baseline: Double
  let lineCount: Int
  let plain: GlyphDrawing?
  let colored: GlyphDrawing?
  /// The share of spare width that goes to the left of the block.
  let leftShare: Double
  let characters: CharacterBoxes?

  init(_ spec: TextSpec, typesetter: Typesetter) {
    let rows = Self.rows(of: spec.shrunkToFit(using: typesetter), typesetter: typesetter)
    baseline = rows.first?.line.ascent.rounded() ?? 0
    lineCount = rows.count
    size = Size(
      rows.reduce(0) { max($0, $1.line.width) }.wholePoints,
      rows.reduce(0) { max($0, $1.top + $1.line.height.wholePoints) }.wholePoints)
    var marks = MarkCollector(cache: typesetter.glyphs)
    for (text, line, top) in rows {
      let left = (size.width - line.width) * spec.alignment.leftShare(isRightToLeft: line.isRightToLeft)
      marks.add(line, of: text, at: Point(left, (top + line.ascent).rounded()))
    }
    plain = marks.plain
    colored = marks.colored
    leftShare = spec.alignment.leftShare(isRightToLeft: rows.first?.line.isRightToLeft ?? false)
    if spec.isField, let (text, line, _) = rows.first {
      characters = CharacterBoxes(
        text.characterBoxes(in: line), isRightToLeft: line.isRightToLeft, leftShare: leftShare)
    } else {
      characters = nil
    }
    withExtendedLifetime(rows) {}
  }

  /// The lines that fit the height and `maximumLines`, and always the first.
  private static func rows(of spec: TextSpec, typesetter: Typesetter) -> [Row] {
    let text = ShapedText(spec, typesetter: typesetter)
    var rows: [Row] = []
    var top = 0.0
    let height = spec.truncation == .none ? nil : spec.height
    for line in text.lines {
      if let last = rows.last, rows.count == spec.maximumLines || top + line.height.wholePoints > height ?? .infinity {
        let ending = ending(of: text, from: rows.count - 1, spec: spec, typesetter: typesetter)
        return rows.dropLast() + ending.lines.prefix(1).map { (ending, $0, last.top) }
      }
      rows.append((text, line, top))
      top += max(line.height.wholePoints + spec.lineSpacing, 0)
    }
    return rows
  }

  /// What is left of a line's paragraph, as one truncated line. pango's own limit on height knows nothing of the line
  /// spacing, and shows no ellipsis when it cuts between paragraphs.
  private static func ending(of text: ShapedText, from first: Int, spec: TextSpec, typesetter: Typesetter) -> ShapedText
  {
    var last = first
    while last + 1 < text.lines.count, text.lines[last + 1].pango.pointee.is_paragraph_start == 0 { last += 1 }
    var rest = spec
    rest.wrapped = false
    rest.runs = text.runs(in: text.lines[first].bytes.lowerBound..<text.lines[last].bytes.upperBound)
    if last + 1 < text.lines.count { rest.runs[rest.runs.count - 1].string += "…" }
    rest.isRightToLeft = text.lines[first].isRightToLeft
    return ShapedText(rest, typesetter: typesetter)
  }
}

extension TextAlignment {
  fileprivate func leftShare(isRightToLeft: Bool) -> Double {
    switch self {
    case .left: 0
    case .center: 0.5
    case .right: 1
    case .natural, .justified: isRightToLeft ? 1 : 0
    }
  }
}

extension Double {
  private static var roundingError: Double { 0.005 }

  /// Rounded up, but not for the sake of a rounding error.
  var wholePoints: Double { Swift.max((self - Self.roundingError).rounded(.up), 0) }
}
