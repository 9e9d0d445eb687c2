import Geometry
import Typography

extension TextSpec {
  /// With every value in a range that pango can take.
  var bounded: TextSpec {
    var spec = self
    var room = Self.longestString
    spec.fontSize = fontSize.clamped(0.01, Self.largestFontSize)
    spec.lineSpacing = lineSpacing.clamped(-1e6, 1e6)
    spec.width = width.flatMap { $0 > 0 ? $0 : nil }
    spec.runs = runs.prefix(Self.mostRuns).map { run in
      var run = run
      run.string = String(decoding: run.string.utf8.prefix(max(room, 0)), as: UTF8.self).withoutControls
      room -= run.string.utf8.count
      run.fontSize = run.fontSize?.clamped(0.01, Self.largestFontSize)
      run.letterSpacing = run.letterSpacing?.clamped(-1000, 1000)
      return run
    }
    spec.splitLongParagraphs()
    return spec
  }

  /// For each line that it breaks, pango works through the rest of the paragraph. Where that would take many seconds,
  /// paragraphs are split, at a space if there is one.
  private mutating func splitLongParagraphs() {
    guard wrapped, let width else { return }
    let lines = runs.reduce(0) { lines, run in
      let advance = 0.6 * (run.fontSize ?? fontSize) + max(run.letterSpacing ?? 0, 0)
      return lines + Double(run.string.utf8.count) * min(advance / width, 1)
    }
    let longest = Int(floorOf: max(2e6 / max(lines, 1), 32))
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
