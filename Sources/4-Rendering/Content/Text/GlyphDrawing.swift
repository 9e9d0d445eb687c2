import Geometry
import Memory

/// Glyphs and rules at their places in a block of text.
final class GlyphDrawing: Drawing {
  struct Mark: Sendable {
    var shape: GlyphShape
    var origin: Point
    /// Points to the em.
    var size: Double
    var color: Color

    var bounds: Rect { shape.bounds.scaled(x: size, y: size).offset(by: origin) }

    func placed(_ outline: Path) -> Path {
      func place(_ point: Point) -> Point { origin + point * size }
      return Path(
        segments: outline.segments.map { segment in
          switch segment {
          case .move(let point): .move(place(point))
          case .line(let point): .line(place(point))
          case .curve(let first, let second, let end): .curve(place(first), place(second), place(end))
          case .close: .close
          }
        })
    }
  }

  /// Marks are filled together so that joined letters show no seam, but cairo slows down with the size of a fill.
  private static let mostMarksInFill: Int = 256
  /// Marks that overlap are left out once they have covered a window this many times.
  private static let mostOverdraw: Double = 100
  private static let mostLightGlyphs: Int = 20_000

  /// Underlines and strikethroughs are apart, since they may wind against the glyphs that they cross.
  private let layers: [[Mark]]
  private let hasColors: Bool
  private let reservation: Reservation
  let extent: Rect

  var isOpaque: Bool { false }
  var workload: Workload { layers[0].count > Self.mostLightGlyphs ? .heavy : .light }

  /// Without `hasColors` it is white coverage. Nil if there is nothing to draw.
  init?(glyphs: [Mark], rules: [Mark], hasColors: Bool, budget: MemoryBudget) {
    // Copied, to drop the spare capacity that appending left.
    layers = [glyphs, rules].map { marks in marks.map { $0 } }
    reservation = budget.charge((glyphs.count + rules.count) * MemoryLayout<Mark>.stride)
    self.hasColors = hasColors
    extent = layers.joined().reduce(.null) { $0.union($1.bounds) }
    if extent.isEmpty { return nil }
  }

  func rasterize(scale: Point, pixels: PixelRect) -> Bitmap {
    (hasColors ? Canvas.colors : Canvas.coverage)(scale, pixels) { canvas in
      for marks in layers { draw(marks, on: canvas) }
    }
  }

  private func draw(_ marks: [Mark], on canvas: Canvas) {
    let visible = canvas.visible(margin: 1)
    var color: Color?
    var areaLeft = Self.mostOverdraw * visible.width * visible.height
    for (index, mark) in marks.enumerated() where mark.bounds.intersects(visible) && areaLeft > 0 {
      let shown = mark.bounds.intersection(visible)
      areaLeft -= shown.width * shown.height
      switch mark.shape.form {
      case .outline(let outline):
        if mark.color != color || index % Self.mostMarksInFill == 0 {
          canvas.fill()
          canvas.setColor(mark.color)
          color = mark.color
        }
        canvas.add(mark.placed(outline), within: mark.bounds)
      case .image(let bitmap):
        canvas.paint(bitmap, in: mark.bounds)
      }
    }
    canvas.fill()
  }
}
