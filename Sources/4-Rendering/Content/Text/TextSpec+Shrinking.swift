import Geometry
import Typography

// What `minimumScaleFactor` does.
extension TextSpec {
  /// The steps of the search for the scale of a wrapped text, which find it to within 1%.
  static let bisections: Int = 7

  /// The text at the largest scale at which all of it fits its room, or else at the smallest that is allowed.
  func shrunkToFit(using typesetter: Typesetter) -> TextSpec {
    guard minimumScaleFactor < 1 else { return self }
    guard wrapped else { return scaled(by: max(scaleThatFitsUnbroken(using: typesetter), minimumScaleFactor)) }
    if fitsWrapped(using: typesetter) { return self }
    var fitting = minimumScaleFactor
    var tooLarge = 1.0
    for _ in 0..<Self.bisections {
      let scale = (fitting + tooLarge) / 2
      if scaled(by: scale).fitsWrapped(using: typesetter) { fitting = scale } else { tooLarge = scale }
    }
    return scaled(by: fitting)
  }

  /// Glyphs are not hinted, so the width of a line is proportional to its scale.
  private func scaleThatFitsUnbroken(using typesetter: Typesetter) -> Double {
    guard let width else { return 1 }
    var unlimited = self
    unlimited.width = nil
    let widest = ShapedText(unlimited, typesetter: typesetter).lines.reduce(0) { max($0, $1.width) }
    return widest > width ? width / widest : 1
  }

  private func fitsWrapped(using typesetter: Typesetter) -> Bool {
    let text = ShapedText(self, typesetter: typesetter)
    let total = text.lines.reduce(-lineSpacing) { $0 + max($1.height.wholePoints + lineSpacing, 0) }
    return total <= height ?? .infinity && (maximumLines == 0 || text.lines.count <= maximumLines) && !text.splitsWord
  }
}
