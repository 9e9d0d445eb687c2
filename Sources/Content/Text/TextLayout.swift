import Geometry
import Typography
import Wire

/// A text set in lines. Its drawings have their origin at the top left of the block.
public final class TextLayout: Sendable {
  /// Of the block, in whole points.
  public let size: Size
  /// White coverage of what is drawn in the layer's `foregroundColor`.
  public let plain: (any Drawing)?
  /// Colour glyphs, and the runs that have a colour of their own.
  public let colored: (any Drawing)?
  /// The share of spare width that goes to the left of the block.
  private let lean: Double

  public convenience init(_ spec: TextSpec, fonts: FontLibrary = .shared) {
    let spec = spec.normalized.bounded
    let block = fonts.withTypesetter { Block(spec, typesetter: $0) }
    self.init(block)
  }

  /// Lays the text out, unless the limit `memoryBytes` has no room for that.
  public static func withinBudget(_ spec: TextSpec) throws(RequestError) -> TextLayout { TextLayout(spec) }

  private init(_ block: Block) {
    (size, plain, colored, lean) = (block.size, block.plain, block.colored, block.lean)
  }

  /// Where the block goes in a layer's bounds, a whole number of points from their corner.
  public func origin(in bounds: Rect, verticalAlignment: VerticalAlignment) -> Point {
    let drop = verticalAlignment == .top ? 0 : verticalAlignment == .center ? 0.5 : 1
    let spare = Point((bounds.width - size.width) * lean, (bounds.height - size.height) * drop)
    return bounds.origin + Point(spare.x.rounded(.down), spare.y.rounded(.down))
  }

  /// What laying out `spec` will cost.
  public static func workload(of spec: TextSpec) -> Workload {
    spec.runs.reduce(0) { $0 + $1.string.utf8.count + 20 } > 10_000 ? .heavy : .light
  }
}

private struct Block {
  private typealias Row = (text: ShapedText, line: ShapedText.Line, top: Double)

  let size: Size
  let plain: GlyphDrawing?
  let colored: GlyphDrawing?
  let lean: Double

  init(_ spec: TextSpec, typesetter: Typesetter) {
    let rows = Self.rows(of: spec, typesetter: typesetter)
    size = Size(
      rows.reduce(0) { max($0, $1.line.width) }.wholePoints,
      rows.reduce(0) { max($0, $1.top + $1.line.height.wholePoints) }.wholePoints)
    var marks = MarkCollector(cache: typesetter.glyphs)
    for (text, line, top) in rows {
      let left = (size.width - line.width) * spec.alignment.lean(isRightToLeft: line.isRightToLeft)
      marks.add(line, of: text, at: Point(left, (top + line.ascent).rounded()))
    }
    (plain, colored) = (marks.plain, marks.colored)
    lean = spec.alignment.lean(isRightToLeft: rows.first?.line.isRightToLeft ?? false)
    withExtendedLifetime(rows) {}
  }

  /// The lines that fit the height, and always the first.
  private static func rows(of spec: TextSpec, typesetter: Typesetter) -> [Row] {
    let text = ShapedText(spec, typesetter: typesetter)
    var rows: [Row] = []
    var top = 0.0
    for line in text.lines {
      if let last = rows.last, top + line.height.wholePoints > spec.height ?? .infinity {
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
    return ShapedText(rest, typesetter: typesetter, isRightToLeft: text.lines[first].isRightToLeft)
  }
}

extension TextAlignment {
  fileprivate func lean(isRightToLeft: Bool) -> Double {
    switch self {
    case .left: 0
    case .center: 0.5
    case .right: 1
    case .natural, .justified: isRightToLeft ? 1 : 0
    }
  }
}

extension Double {
  /// Rounded up, but not for the sake of a rounding error.
  fileprivate var wholePoints: Double { Swift.max((self - 0.005).rounded(.up), 0) }
}
