import Geometry
import Layers
import Stage

/// A scroll layer while it is dragged, coasts, or is held still by a finger that caught it.
final class Scroller {
  private typealias ScrollState = SimulationEvent.ScrollState

  private enum Activity {
    case idle
    /// The count of hands that have stopped it and not yet begun to drag.
    case held(hands: Int)
    case dragged
    /// A client has set the offset, and the layer is on its way there.
    case animating
    case gliding(x: Glide, y: Glide, since: Double)
  }

  /// A finger that lands on content slower than this means to press it, not to stop it.
  private static let catchSpeed: Double = 30
  /// Content that has shrunk springs back from at most this share of the view past its end, so that some of it shows.
  private static let farthestReturn: Double = 0.5
  private static let rules: [Property] = [
    .bounds, .contentSize, .scrollMode, .bounces, .pagingEnabled, .decelerationRate,
  ]
  private static let offsetPath: PropertyPath = .whole(.contentOffset)

  let node: Node
  private var activity: Activity = .idle {
    didSet {
      if isDragged { node.heldPath = Self.offsetPath } else if node.heldPath == Self.offsetPath { node.heldPath = nil }
    }
  }
  /// Whether the content or the layer has been resized, and the offset has yet to be checked against its new end.
  private var isResized: Bool = false
  private var lastReport: (offset: Point, state: ScrollState)?

  init(_ node: Node) {
    self.node = node
  }

  var isIdle: Bool { if case .idle = activity { !isResized } else { false } }
  var isDragged: Bool { if case .dragged = activity { true } else { false } }
  var isGliding: Bool { if case .gliding = activity { true } else { false } }

  /// Stops it for a finger that has come down. Returns whether it was moving fast enough to count as caught.
  func hold(in stage: Stage) -> Bool {
    let speed = velocity(at: stage.time).length
    switch activity {
    case .held(let hands): activity = .held(hands: hands + 1)
    case .idle, .gliding: activity = .held(hands: 1)
    // Only a drag takes over from a client's animation.
    case .animating, .dragged: break
    }
    return speed > Self.catchSpeed
  }

  /// Ends a hold that did not become a drag.
  func letGo(at time: Double) {
    guard case .held(let hands) = activity else { return }
    if hands > 1 { activity = .held(hands: hands - 1) } else { fling(.zero, at: time) }
  }

  /// `change` is how far the finger wants the offset to move.
  func drag(by change: Point, at time: Double, in stage: Stage) {
    func moved(_ axis: ScrollAxis, _ offset: Double, _ change: Double) -> Double {
      axis.scrolls ? axis.offset(forPull: axis.pull(forOffset: offset) + change) : offset
    }
    let axes = node.scrollAxes
    let offset = node.scrollOffset
    activity = .dragged
    show(Point(moved(axes.x, offset.x, change.x), moved(axes.y, offset.y, change.y)), .dragging, at: time, in: stage)
  }

  func fling(_ velocity: Point, at time: Double) {
    let axes = node.scrollAxes
    let offset = node.scrollOffset
    let usable = Point(axes.x.scrolls ? velocity.x : 0, axes.y.scrolls ? velocity.y : 0)
    // Both axes stop at the same moment, so that the way is straight.
    let stop = usable * (Glide.stopSpeed / max(usable.length, Glide.stopSpeed))
    activity = .gliding(
      x: axes.x.glide(from: offset.x, velocity: usable.x, stopSpeed: abs(stop.x)),
      y: axes.y.glide(from: offset.y, velocity: usable.y, stopSpeed: abs(stop.y)), since: time)
  }

  /// Moves on smoothly by a wheel's `change`, or by a page.
  func nudge(by change: Point, at time: Double) {
    let axes = node.scrollAxes
    let offset = node.scrollOffset
    let velocity = velocity(at: time)
    var goal = offset
    switch activity {
    case .gliding(let x, let y, _): goal = Point(x.destination, y.destination)
    case .held, .dragged: return
    case .idle, .animating: break
    }
    activity = .gliding(
      x: axes.x.glide(from: offset.x, velocity: velocity.x, nudgedBy: change.x, beyond: goal.x),
      y: axes.y.glide(from: offset.y, velocity: velocity.y, nudgedBy: change.y, beyond: goal.y), since: time)
  }

  /// A client's offset ends a glide, and any other change to the rules plans it anew.
  func noteSet(of path: PropertyPath, in stage: Stage) {
    // Without a content size, resizing the layer says nothing about which offsets are valid.
    let hasContent = node.model.size(.contentSize) != Size(0, 0)
    if path.property == .contentSize || (hasContent && path.overlaps(.boundsSize)) { isResized = true }
    if path.overlaps(Self.offsetPath) {
      switch activity {
      case .idle, .animating, .gliding: activity = .animating
      case .held, .dragged: break
      }
    } else if isGliding, Self.rules.contains(path.property) {
      fling(velocity(at: stage.time), at: stage.time)
    }
  }

  /// Brings content that has shrunk back into view, and reports an offset that a client has set.
  func didSample(in stage: Stage) {
    if isResized { returnFromPastTheEnd(in: stage) }
    guard case .animating = activity else { return }
    if !node.isAnimatingChange(of: Self.offsetPath) { activity = .idle }
    report(node.scrollOffset, isIdle ? .idle : .decelerating, at: stage.time, in: stage)
  }

  private func returnFromPastTheEnd(in stage: Stage) {
    switch activity {
    case .held, .dragged: return
    case .idle, .animating, .gliding: isResized = false
    }
    let view = node.model.bounds.size
    let content = node.model.size(.contentSize)
    let offset = node.model.bounds.origin
    let end = Point(max(content.width - view.width, 0), max(content.height - view.height, 0))
    guard offset.x > end.x || offset.y > end.y else { return }
    func glide(from shown: Double, to offset: Double, end: Double, length: Double) -> Glide {
      Glide(from: min(shown, end + Self.farthestReturn * length), velocity: 0, springingTo: min(offset, end))
    }
    activity = .gliding(
      x: glide(from: node.scrollOffset.x, to: offset.x, end: end.x, length: view.width),
      y: glide(from: node.scrollOffset.y, to: offset.y, end: end.y, length: view.height), since: stage.time)
    present(in: stage)
  }

  func present(in stage: Stage) {
    guard case .gliding(let x, let y, let since) = activity else { return }
    let elapsed = max(stage.time - since, 0)
    let (across, down) = (x.state(after: elapsed), y.state(after: elapsed))
    if across.isOver, down.isOver { activity = .idle }
    show(Point(across.offset, down.offset), isIdle ? .idle : .decelerating, at: stage.time, in: stage)
  }

  private func velocity(at time: Double) -> Point {
    guard case .gliding(let x, let y, let since) = activity else { return .zero }
    let elapsed = max(time - since, 0)
    return Point(x.state(after: elapsed).velocity, y.state(after: elapsed).velocity)
  }

  private func show(_ offset: Point, _ state: ScrollState, at time: Double, in stage: Stage) {
    stage.place(Self.offsetPath, of: node, at: SIMD4(offset.x, offset.y, 0, 0))
    report(offset, state, at: time, in: stage)
  }

  private func report(_ offset: Point, _ state: ScrollState, at time: Double, in stage: Stage) {
    guard lastReport?.offset != offset || lastReport?.state != state else { return }
    lastReport = (offset, state)
    stage.events.append(StageEvent(.simulation(.scroll(offset: offset, state: state)), time: time, node: node))
  }
}

extension Node {
  var scrollOffset: Point { shown.bounds.origin }

  var scrollAxes: (x: ScrollAxis, y: ScrollAxis) {
    let view = model.bounds.size
    let content = model.size(.contentSize)
    let mode: ScrollMode = model.choice(.scrollMode)
    func axis(_ length: Double, _ contentLength: Double, if own: ScrollMode) -> ScrollAxis {
      ScrollAxis(
        length: length, limit: mode == .both || mode == own ? max(contentLength - length, 0) : 0,
        bounces: model.flag(.bounces), isPaged: model.flag(.pagingEnabled), decelerationRate: model[.decelerationRate])
    }
    return (axis(view.width, content.width, if: .horizontally), axis(view.height, content.height, if: .vertically))
  }
}
