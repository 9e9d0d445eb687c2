import Geometry
import Layers
import Wire

/// Reads a text layer: a text for each of its keyframes, in lines, and letter by letter if it has animators.
struct TextReader {
  private struct Line {
    let text: Substring
    /// The start of its baseline.
    let origin: Point
  }

  private static let mostBytes: Int = 20_000
  /// The share of a line's spare room that goes before it, by the value of `j`.
  private static let alignments: [Double] = [0, 1, 0.5]
  private static let allCaps: Int = 1
  private static let usualLineHeight: Double = 1.2
  /// What After Effects writes for a soft line break.
  private static let endOfText: Character = "\u{3}"

  private let json: JSON
  private let scope: Scope

  init(_ json: JSON, in scope: Scope) {
    self.json = json
    self.scope = scope
  }

  func drafts() throws -> [Draft] {
    if json["p"]?["m"] != nil { scope.warn("the path of a text") }
    let property = scope.file.resolvingSlot(json["d"] ?? [:])
    if property["x"]?.string != nil { scope.warn("an expression") }
    let keys = property.list("k")
    return try keys.indices.flatMap { index -> [Draft] in
      let start = index == 0 ? -.infinity : keys[index].number("t") ?? 0
      let isShown = scope.isWithin(start, keys.dropFirst(index + 1).first?.number("t") ?? .infinity)
      guard let document = keys[index]["s"], let fitter = scope.fitter.narrowed(to: isShown) else { return [] }
      var inner = scope
      inner.fitter = fitter
      return try drafts(of: document, in: inner).shown(by: scope.settings(isShown: isShown))
    }
  }

  private func drafts(of document: JSON, in scope: Scope) throws -> [Draft] {
    let style = TextStyle(document, in: scope)
    let alignment =
      document.integer("j").flatMap { Self.alignments.indices.contains($0) ? Self.alignments[$0] : nil } ?? 0
    let lines = try lines(of: document, style: style, alignment: alignment)
    guard json.list("a").isEmpty else {
      let letters = try LetterAnimation(
        json, lines: lines.map { ($0.text, $0.origin) }, style: style, alignment: alignment, in: scope)
      return try letters.drafts()
    }
    return try lines.flatMap { line in
      try style.drafts(of: line.text, color: Signal(constant: style.color)).placed(
        by: Setting.constant(.position, .vector(SIMD4(line.origin))))
    }
  }

  private func lines(of document: JSON, style: TextStyle, alignment: Double) throws -> [Line] {
    let given = document.text("t") ?? ""
    guard given.utf8.count <= Self.mostBytes else {
      throw LottieError("the text of its layer \(scope.layerName.quoted) has more than \(Self.mostBytes) bytes")
    }
    scope.budget.spend(given.utf8.count)
    let text = (document.integer("ca") == Self.allCaps ? given.uppercased() : given).filter { $0 != "\0" }
    var pieces = text.split(omittingEmptySubsequences: false) { $0.isNewline || $0 == Self.endOfText }
    var origin = Point(0, -(document.number("ls") ?? 0))
    let boxWidth = document["sz"]?.numbers.first ?? 0
    if boxWidth > 0 {
      pieces = try pieces.flatMap { try wrap($0, to: boxWidth, style: style) }
      origin = origin + (document["ps"]?.numbers.point ?? .zero) + Point(0, style.font.ascent * style.size)
    }
    let lineHeight = document.number("lh") ?? style.size * Self.usualLineHeight
    return try pieces.enumerated().map { number, piece in
      let spare = try max(boxWidth, 0) - (style.width(of: piece) - style.tracking)
      return Line(text: piece, origin: origin + Point(spare * alignment, Double(number) * lineHeight))
    }
  }

  /// Breaks at spaces. A word that is wider than the box stays whole.
  private func wrap(_ paragraph: Substring, to width: Double, style: TextStyle) throws -> [Substring] {
    var lines: [Substring] = []
    var line = paragraph.prefix(0)
    for word in paragraph.split(separator: " ") {
      try scope.budget.check()
      let longer = paragraph[line.startIndex..<word.endIndex]
      if try line.isEmpty || style.width(of: longer) - style.tracking <= width {
        line = longer
      } else {
        lines.append(exchange(&line, with: word))
      }
    }
    return lines + [line]
  }
}
