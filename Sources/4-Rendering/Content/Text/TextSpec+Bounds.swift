import Geometry
import Typography

extension TextSpec {
  private static let smallestFontSize: Double = 0.01
  private static let largestLineSpacing: Double = 1e6
  private static let largestLetterSpacing: Double = 1000
  /// In ems.
  private static let typicalAdvance: Double = 0.6
  /// The most lines times characters in a paragraph, which is what pango's time grows with.
  private static let mostBreakingWork: Double = 2e6
  private static let shortestSplitParagraph: Double = 32
  private static let mostTabsInParagraph: Int = 256

  /// With every value in a range that pango can take.
  var bounded: TextSpec {
    var spec = self
    var room = Self.longestString
    spec.fontSize = fontSize.clamped(Self.smallestFontSize, Self.largestFontSize)
    spec.lineSpacing = lineSpacing.clamped(-Self.largestLineSpacing, Self.largestLineSpacing)
    spec.width = width.flatMap { $0 > 0 ? $0 : nil }
    spec.runs = runs.prefix(Self.mostRuns).map { run in
      var run = run
      run.string = String(decoding: run.string.utf8.prefix(max(room, 0)), as: UTF8.self).withoutControls
      room -= run.string.utf8.count
      run.fontSize = run.fontSize?.clamped(Self.smallestFontSize, Self.largestFontSize)
      let spacing = run.letterSpacing ?? letterSpacing
      run.letterSpacing = spacing.clamped(-Self.largestLetterSpacing, Self.largestLetterSpacing)
      return run
    }
    spec.replaceExcessTabs()
    spec.splitLongParagraphs()
    return spec
  }

  /// With smaller letters and spacing, in the same room.
  func scaled(by factor: Double) -> TextSpec {
    var spec = self
    spec.fontSize = max(fontSize * factor, Self.smallestFontSize)
    spec.lineSpacing *= factor
    for index in runs.indices {
      spec.runs[index].fontSize = runs[index].fontSize.map { max($0 * factor, Self.smallestFontSize) }
      spec.runs[index].letterSpacing = runs[index].letterSpacing.map { $0 * factor }
    }
    return spec
  }

  /// For each tab, pango measures the line so far, which takes minutes for thousands. Further tabs become spaces.
  private mutating func replaceExcessTabs() {
    let tab = UInt8(ascii: "\t")
    guard runs.contains(where: { $0.string.utf8.contains(tab) }) else { return }
    var tabs = 0
    for index in runs.indices {
      let bytes = runs[index].string.utf8.map { byte in
        if byte == UInt8(ascii: "\n") { tabs = 0 }
        guard byte == tab else { return byte }
        tabs += 1
        return tabs > Self.mostTabsInParagraph ? UInt8(ascii: " ") : tab
      }
      runs[index].string = String(decoding: bytes, as: UTF8.self)
    }
  }

  /// For each line that it breaks, pango works through the rest of the paragraph. Where that would take many seconds,
  /// paragraphs are split, at a space if there is one.
  private mutating func splitLongParagraphs() {
    guard wrapped, let width else { return }
    let lines = runs.reduce(0) { lines, run in
      let advance = Self.typicalAdvance * (run.fontSize ?? fontSize) + max(run.letterSpacing ?? 0, 0)
      return lines + Double(run.string.utf8.count) * min(advance / width, 1)
    }
    let longest = Int(floorOf: max(Self.mostBreakingWork / max(lines, 1), Self.shortestSplitParagraph))
    var length = 0
    for index in runs.indices {
      var split = String.UnicodeScalarView()
      for scalar in runs[index].string.unicodeScalars {
        if length >= 2 * longest || (length >= longest && scalar == " ") {
          split.append("\n")
          length = 0
          if scalar == " " { continue }
        }
        split.append(scalar)
        length = scalar == "\n" ? 0 : length + 1
      }
      runs[index].string = String(split)
    }
  }
}
