import Glibc

/// Stacked bars of milliseconds, with a mark on those that missed their refresh.
struct Plot {
  struct Bar: Equatable {
    var parts: [Double]
    var isMissed: Bool

    var total: Double { parts.reduce(0, +) }
  }

  let title: String
  /// What a bar stands for.
  let unit: String
  let series: [String]
  let bars: [Bar]

  private static let colors: [String] = ["#2dd4bf", "#6366f1", "#f59e0b", "#64748b"]
  private static let missedColor: String = "#e11d48"
  private static let area: (left: Double, top: Double, width: Double, height: Double) = (64, 64, 880, 200)
  private static let panelHeight: Int = 310
  private static let pictureWidth: Int = 960
  /// Each bar is then at least two pixels wide.
  private static let mostBars: Int = 440
  private static let mostGridSteps: Int = 5
  private static let gridColor: String = "#cbd5e1"
  private static let scaleRange: ClosedRange<Double> = 0.05...1e12
  /// The baselines of the texts.
  private static let titleY: Double = 24
  private static let legendY: Double = 44
  private static let captionY: Double = area.top + area.height + 26
  private static let legendPitch: Double = 96
  private static let swatchSide: Double = 10
  /// Between a text and what it labels.
  private static let labelGap: Double = 6
  /// Moves a baseline so that the text is centred on a line.
  private static let halfTextHeight: Double = 4
  /// Narrower bars have no gap between them.
  private static let leastPitchWithGap: Double = 4
  private static let missedMark: (y: Double, height: Double) = (area.top + area.height + 3, 5)

  /// One panel under the other.
  static func svg(of plots: [Plot]) -> String {
    let height = plots.count * panelHeight
    let panels = plots.enumerated().map { "<g transform=\"translate(0 \($0 * panelHeight))\">\n\($1.panel)\n</g>" }
    return """
      <svg xmlns="http://www.w3.org/2000/svg" width="\(pictureWidth)" height="\(height)" \
      viewBox="0 0 \(pictureWidth) \(height)" font-family="sans-serif" font-size="12" fill="#334155">
      <rect width="100%" height="100%" fill="white"/>
      \(panels.joined(separator: "\n"))
      </svg>

      """
  }

  /// At most `count` bars, each the tallest of those that it stands for, so that no spike is averaged away.
  static func thinned(_ bars: [Bar], to count: Int) -> [Bar] {
    guard bars.count > count else { return bars }
    return (0..<count).map { index in
      let group = bars[index * bars.count / count..<(index + 1) * bars.count / count]
      return Bar(parts: group.max { $0.total < $1.total }?.parts ?? [], isMissed: group.contains(where: \.isMissed))
    }
  }

  /// The least of 1, 2, 5, 10, 20, … of which five cover `value`.
  static func gridStep(for value: Double) -> Double {
    let least = min(max(value, scaleRange.lowerBound), scaleRange.upperBound) / Double(mostGridSteps)
    let decade = pow(10, floor(log10(least)))
    return [1, 2, 5].map { $0 * decade }.first { $0 >= least } ?? 10 * decade
  }

  private var panel: String {
    let (left, top, width, height) = Self.area
    let shown = Self.thinned(bars, to: Self.mostBars)
    let tallest = shown.map(\.total).max() ?? 0
    let step = Self.gridStep(for: tallest)
    let steps = (1...Self.mostGridSteps).first { Double($0) * step >= tallest } ?? Self.mostGridSteps
    let scale = height / (Double(steps) * step)
    let pitch = width / Double(max(shown.count, 1))
    var parts = [text(title, x: left, y: Self.titleY, #"font-size="15" font-weight="bold""#)]
    for (index, entry) in zip(series + ["missed"], Self.colors.prefix(series.count) + [Self.missedColor]).enumerated() {
      let x = left + Self.legendPitch * Double(index)
      parts.append(rect(x, Self.legendY - Self.swatchSide, Self.swatchSide, Self.swatchSide, entry.1))
      parts.append(text(entry.0, x: x + Self.swatchSide + Self.labelGap, y: Self.legendY))
    }
    for line in 0...steps {
      let y = top + height - Double(line) * step * scale
      parts.append(rect(left, y, width, 0.5, Self.gridColor))
      let label = "\((Double(line) * step).brief) ms"
      parts.append(text(label, x: left - Self.labelGap, y: y + Self.halfTextHeight, #"text-anchor="end""#))
    }
    for (index, bar) in shown.enumerated() {
      var y = top + height
      let x = left + Double(index) * pitch
      let thickness = pitch > Self.leastPitchWithGap ? pitch - 1 : pitch
      for (part, color) in zip(bar.parts, Self.colors) {
        y -= part * scale
        parts.append(rect(x, y, thickness, part * scale, color))
      }
      if bar.isMissed { parts.append(rect(x, Self.missedMark.y, thickness, Self.missedMark.height, Self.missedColor)) }
    }
    let note = shown.count < bars.count ? "; each bar is the slowest of its stretch" : ""
    parts.append(text("\(bars.count) \(unit) in order\(note)", x: left, y: Self.captionY))
    return parts.joined(separator: "\n")
  }

  private func rect(_ x: Double, _ y: Double, _ width: Double, _ height: Double, _ color: String) -> String {
    #"<rect x="\#(x.fixed(2))" y="\#(y.fixed(2))" width="\#(width.fixed(2))" height="\#(height.fixed(2))" "#
      + #"fill="\#(color)"/>"#
  }

  private func text(_ text: String, x: Double, y: Double, _ attributes: String = "") -> String {
    let escaped = text.unicodeScalars.map { "<>&".unicodeScalars.contains($0) ? "&#\($0.value);" : String($0) }.joined()
    return #"<text x="\#(x.brief)" y="\#(y.brief)" \#(attributes)>\#(escaped)</text>"#
  }
}
