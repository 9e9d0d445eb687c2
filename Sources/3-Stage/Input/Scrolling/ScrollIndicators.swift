import Geometry
import Layers
import Stage

/// The bars that show where a scroll layer is while it moves.
struct ScrollIndicators {
  /// In points.
  private static let thickness: Double = 4
  private static let margin: Double = 3
  private static let shortestLength: Double = 32
  /// In seconds, from when the content has come to rest.
  private static let fadeDelay: Double = 0.3
  private static let fadeDuration: Double = 0.25

  private var horizontal: Node?
  private var vertical: Node?
  /// Infinite while the content moves, and nil while no bar shows.
  private var restTime: Double?

  var isShowing: Bool { restTime != nil }
  var isFading: Bool { restTime?.isFinite == true }

  mutating func noteMovement(of scroll: Node, isOver: Bool, at time: Double) {
    if scroll.shown.color(.indicatorColor).alpha > 0 || isShowing { restTime = isOver ? time : .infinity }
  }

  /// For content that a finger has stopped, and that comes to rest without moving again.
  mutating func noteRest(at time: Double) {
    if restTime == .infinity { restTime = time }
  }

  mutating func hide(on stage: Stage) {
    if let node = horizontal.take() { stage.hideIndicator(node) }
    if let node = vertical.take() { stage.hideIndicator(node) }
    restTime = nil
  }

  mutating func place(in scroll: Node, on stage: Stage) {
    guard let restTime else { return }
    let strength = 1 - max(stage.time - restTime - Self.fadeDelay, 0) / Self.fadeDuration
    guard strength > 0 else { return hide(on: stage) }
    var color = scroll.shown.color(.indicatorColor)
    color.alpha *= strength
    let area = scroll.shown.insets(.contentInset).applied(to: scroll.shown.bounds).outset(by: -Self.margin)
    let axes = scroll.scrollAxes
    let offset = scroll.scrollOffset
    func show(_ node: Node?, at frame: Rect?) -> Node? {
      guard let frame, !area.isEmpty else {
        if let node { stage.hideIndicator(node) }
        return nil
      }
      // The bars are sublayers, which the zoom would scale.
      let scale = 1 / scroll.shown.zoom
      return stage.showIndicator(node, in: scroll, frame: frame.scaled(x: scale, y: scale), color: color)
    }
    // Two bars leave the corner free.
    let corner = axes.x.scrolls && axes.y.scrolls ? Self.thickness : 0
    let across = Self.span(on: axes.x, at: offset.x, track: area.width - corner).map {
      Rect(x: area.minX + $0.start, y: area.maxY - Self.thickness, width: $0.length, height: Self.thickness)
    }
    let side = scroll.isRightToLeft ? area.minX : area.maxX - Self.thickness
    let down = Self.span(on: axes.y, at: offset.y, track: area.height - corner).map {
      Rect(x: side, y: area.minY + $0.start, width: Self.thickness, height: $0.length)
    }
    horizontal = show(horizontal, at: across)
    vertical = show(vertical, at: down)
  }

  /// A bar is to its track as the view is to the content, and gets shorter by as much as that is pulled past an end.
  private static func span(on axis: ScrollAxis, at offset: Double, track: Double) -> (start: Double, length: Double)? {
    guard axis.scrolls, track > thickness else { return nil }
    let inside = offset.clamped(0, axis.limit)
    let atRest = min(max(track * axis.length / (axis.length + axis.limit), shortestLength), track)
    let length = max(atRest - abs(offset - inside), thickness)
    return ((track - length) * inside / axis.limit, length)
  }
}
