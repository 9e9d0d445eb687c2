import Geometry
import Layers
import Stage

/// The pointer's place, and the arrow that shows it once it has moved.
final class Cursor {
  /// How far it stays from the right and bottom edges, which are not part of the screen.
  private static let edgeMargin: Double = 0.5

  private var place: Point?
  private var arrow: Node?

  /// It starts in the middle, and never leaves the screen.
  func point(on screen: Node) -> Point {
    let bounds = screen.shown.bounds
    guard let place else { return bounds.center }
    return Point(
      place.x.clamped(0, bounds.width - Self.edgeMargin), place.y.clamped(0, bounds.height - Self.edgeMargin))
  }

  func move(to target: Point, on screen: Node, in stage: Stage) {
    place = target
    arrow = stage.showCursor(arrow, at: point(on: screen), on: screen)
  }

  func hide(in stage: Stage) {
    if let arrow { stage.hideCursor(arrow) }
  }
}
