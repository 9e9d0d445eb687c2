import Geometry
import Layers
import Stage

/// A scroll layer while it moves, is held still by a finger that caught it, or has sticky sublayers or bars to show.
final class Scroller {
  private typealias ScrollState = SimulationEvent.ScrollState

  private enum Activity {
    case idle
    /// The count of hands that have stopped it and not yet begun to drag.
    case held(hands: Int)
    case dragged
    /// A client has set or animated the offset or the zoom scale.
    case animating
    /// `zoom` is in `zoomUnits`.
    case gliding(x: Glide, y: Glide, zoom: Glide? = nil, since: Double)
  }

  /// A finger that lands on content slower than this means to press it, not to stop it.
  private static let catchSpeed: Double = 30
  /// Content that has shrunk springs back from at most this share of the view past its end, so that some of it shows.
  private static let farthestReturn: Double = 0.5
  private static let rules: [Property] = [
    .bounds, .contentSize, .scrollMode, .bounces, .pagingEnabled, .decelerationRate, .contentInset, .snapInterval,
  ]
  /// A glide settles by a measure in points, so the zoom scale glides as the size of this many.
  private static let zoomUnits: Double = 1000
  private static let offsetPath: PropertyPath = .whole(.contentOffset)
  private static let zoomPath: PropertyPath = .whole(.zoomScale)

  let node: Node
  private var activity: Activity = .idle {
    didSet {
      if isDragged { node.heldPath = Self.offsetPath } else if node.heldPath == Self.offsetPath { node.heldPath = nil }
    }
  }
  /// Whether the content or the layer has been resized, and the offset has yet to be checked against its new end.
  private var isResized: Bool = false
  /// The velocity of a glide that has to be planned anew, once a commit has made all its changes.
  private var interruptedVelocity: Point?
  /// Whether the content has been shifted under the offset since the last report.
  private var isShifted: Bool = false
  /// Where in the view the fingers last zoomed, until the zoom scale and the offset are back within their limits.
  private var zoomFocus: Point?
  private var lastReport: (offset: Point, zoom: Double, state: ScrollState, time: Double, velocity: Point)?
  private var indicators: ScrollIndicators = ScrollIndicators()
  private var headers: StickyHeaders = StickyHeaders()

  init(_ node: Node) {
    self.node = node
  }

  /// Whether it has nothing left to do or to show.
  var isDone: Bool { isIdle && !indicators.isShowing && headers.isEmpty }
  var needsFrames: Bool { isGliding || indicators.isFading }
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

  /// Shows the content at `zoom`, with its point `content` at `focus` in the view.
  func zoom(to zoom: Double, content: Point, at focus: Point, time: Double, in stage: Stage) {
    activity = .dragged
    zoomFocus = focus
    show(zoom: zoom, in: stage)
    let axes = node.scrollAxes(mode: .both, zoom: zoom)
    let pull = content * zoom - focus - ScrollRange(node.model).start
    show(Point(axes.x.offset(forPull: pull.x), axes.y.offset(forPull: pull.y)), .dragging, at: time, in: stage)
  }

  func fling(_ velocity: Point, at time: Double) {
    if let zoomFocus, returnFromZoom(about: zoomFocus, at: time) { return }
    zoomFocus = nil
    let axes = node.scrollAxes
    let offset = node.scrollOffset
    let usable = Point(axes.x.scrolls ? velocity.x : 0, axes.y.scrolls ? velocity.y : 0)
    // Both axes stop at the same moment, so that the way is straight.
    let stop = usable * (Glide.stopSpeed / max(usable.length, Glide.stopSpeed))
    activity = .gliding(
      x: axes.x.glide(from: offset.x, velocity: usable.x, stopSpeed: abs(stop.x)),
      y: axes.y.glide(from: offset.y, velocity: usable.y, stopSpeed: abs(stop.y)), since: time)
  }

  /// Springs back if a pinch has left the zoom scale or the offset past a limit. Returns whether it has.
  private func returnFromZoom(about focus: Point, at time: Double) -> Bool {
    let zoom = node.model.zoom
    let goal = node.model.zoomLimits.map { zoom.clamped($0.lowerBound, $0.upperBound) } ?? zoom
    let range = ScrollRange(node.model, zoom: goal)
    let origin = node.shown.bounds.origin
    guard goal != zoom || range.clamping(origin) != origin else { return false }
    let (from, to) = (origin - range.start, range.clamping((origin + focus) * (goal / zoom) - focus) - range.start)
    activity = .gliding(
      x: Glide(from: from.x, velocity: 0, springingTo: to.x), y: Glide(from: from.y, velocity: 0, springingTo: to.y),
      zoom: Glide(from: zoom * Self.zoomUnits, velocity: 0, springingTo: goal * Self.zoomUnits), since: time)
    return true
  }

  /// Moves on smoothly by a wheel's `change`, or by a page.
  func nudge(by change: Point, at time: Double) {
    let axes = node.scrollAxes
    let offset = node.scrollOffset
    let velocity = velocity(at: time)
    var goal = offset
    switch activity {
    case .gliding(let x, let y, nil, _): goal = Point(x.destination, y.destination)
    case .gliding, .held, .dragged: return
    case .idle, .animating: break
    }
    activity = .gliding(
      x: axes.x.glide(from: offset.x, velocity: velocity.x, nudgedBy: change.x, beyond: goal.x),
      y: axes.y.glide(from: offset.y, velocity: velocity.y, nudgedBy: change.y, beyond: goal.y), since: time)
  }

  /// A client's offset ends a glide, and any other change to the rules plans it anew.
  func noteSet(of path: PropertyPath, in stage: Stage) {
    // Without a content size, resizing the layer says nothing about which offsets are valid.
    let movesEnds = path.overlaps(.boundsSize) || path.property == .contentInset
    if path.property == .contentSize || (movesEnds && node.model.hasScrollContent) { isResized = true }
    if path.overlaps(Self.offsetPath) || path.property == .zoomScale {
      switch activity {
      case .idle, .animating, .gliding: activity = .animating
      case .held, .dragged: break
      }
    } else if Self.rules.contains(path.property) {
      interruptGlide(at: stage.time)
    } else if path.property == .template {
      stage.reportView(of: node, velocity: .zero, isAtRest: isIdle)
    }
  }

  /// The offset has changed along with the content, and a glide goes on from there.
  func noteShift(in stage: Stage) {
    isShifted = true
    interruptGlide(at: stage.time)
  }

  func noteStickyChange() { headers.isStale = true }

  func end(in stage: Stage) { indicators.hide(on: stage) }

  private func interruptGlide(at time: Double) {
    if isGliding, interruptedVelocity == nil { interruptedVelocity = velocity(at: time) }
  }

  /// Brings content that has shrunk back into view, and reports an offset that a client has set or animated.
  func didSample(in stage: Stage) {
    if let velocity = interruptedVelocity.take(), isGliding { fling(velocity, at: stage.time) }
    if isResized { returnFromOutside(in: stage) }
    if case .idle = activity, node.isAnimatingScroll { activity = .animating }
    if case .animating = activity { followAnimation(in: stage) }
    // A drag or a glide reports before the node is sampled, and an animation may have changed it since.
    let isOutdated = lastReport.map { $0.zoom != node.shown.zoom || $0.offset != node.shown.bounds.origin } ?? false
    if isShifted || isOutdated {
      report(isIdle ? .idle : isDragged ? .dragging : .decelerating, at: stage.time, in: stage)
    }
    if isIdle {
      indicators.noteRest(at: stage.time)
      if zoomFocus.take() != nil { stage.setMoving(node, false) }
    }
    placeHeaders(in: stage)
    indicators.place(in: node, on: stage)
  }

  func placeHeaders(in stage: Stage) { headers.place(in: node, on: stage) }

  private func followAnimation(in stage: Stage) {
    if !node.isAnimatingScroll {
      activity = .idle
      if node.model.zoomLimits?.contains(node.model.zoom) == false {
        zoomFocus = Point(node.model.bounds.width, node.model.bounds.height) / 2
        fling(.zero, at: stage.time)
      } else if node.model.hasScrollContent {
        returnFromOutside(in: stage)
      }
    }
    report(isIdle ? .idle : .decelerating, at: stage.time, in: stage)
  }

  private func returnFromOutside(in stage: Stage) {
    switch activity {
    case .held, .dragged: return
    case .idle, .animating, .gliding: isResized = false
    }
    let range = ScrollRange(node.model)
    let view = node.model.bounds.size
    let offset = node.model.bounds.origin - range.start
    let end = range.end - range.start
    // A glide finds its own way back from before the start, and from a pinch.
    let isBeforeStart = !isGliding && (offset.x < 0 || offset.y < 0)
    guard offset.x > end.x || offset.y > end.y || isBeforeStart, !isGliding || zoomFocus == nil else { return }
    func glide(from shown: Double, to offset: Double, end: Double, length: Double) -> Glide {
      let reach = Self.farthestReturn * length
      return Glide(from: shown.clamped(-reach, end + reach), velocity: 0, springingTo: offset.clamped(0, end))
    }
    activity = .gliding(
      x: glide(from: node.scrollOffset.x, to: offset.x, end: end.x, length: view.width),
      y: glide(from: node.scrollOffset.y, to: offset.y, end: end.y, length: view.height), since: stage.time)
    present(in: stage)
  }

  func present(in stage: Stage) {
    guard case .gliding(let x, let y, let zoom, let since) = activity else { return }
    let elapsed = max(stage.time - since, 0)
    let (across, down) = (x.state(after: elapsed), y.state(after: elapsed))
    let scale = zoom?.state(after: elapsed)
    if let scale { show(zoom: scale.offset / Self.zoomUnits, in: stage) }
    if across.isOver, down.isOver, scale?.isOver != false { activity = .idle }
    if zoomFocus == nil, !node.isAnimated { stage.setMoving(node, false) }
    show(Point(across.offset, down.offset), isIdle ? .idle : .decelerating, at: stage.time, in: stage)
  }

  private func velocity(at time: Double) -> Point {
    guard case .gliding(let x, let y, _, let since) = activity else { return .zero }
    let elapsed = max(time - since, 0)
    return Point(x.state(after: elapsed).velocity, y.state(after: elapsed).velocity)
  }

  private func show(zoom: Double, in stage: Stage) {
    stage.place(Self.zoomPath, of: node, at: SIMD4(zoom, 0, 0, 0))
    stage.setMoving(node, true)
  }

  /// `offset` is counted from the start of the content.
  private func show(_ offset: Point, _ state: ScrollState, at time: Double, in stage: Stage) {
    stage.place(Self.offsetPath, of: node, at: SIMD4(offset + ScrollRange(node.model).start))
    report(state, at: time, in: stage)
  }

  private func report(_ state: ScrollState, at time: Double, in stage: Stage) {
    let offset = node.shown.bounds.origin
    let zoom = node.shown.zoom
    let wasShifted = exchange(&isShifted, with: false)
    guard lastReport?.offset != offset || lastReport?.zoom != zoom || lastReport?.state != state else { return }
    var velocity = velocity(at: time)
    if let last = lastReport, !isGliding, state != .idle {
      velocity = time > last.time && !wasShifted ? (offset - last.offset) / (time - last.time) : last.velocity
    }
    lastReport = (offset, zoom, state, time, velocity)
    if !wasShifted { indicators.noteMovement(of: node, isOver: state == .idle, at: stage.time) }
    stage.reportView(of: node, velocity: velocity, isAtRest: state == .idle)
    let event = SimulationEvent.scroll(
      offset: offset, zoom: node.model.zoomLimits != nil || zoom != 1 ? zoom : nil, state: state)
    stage.events.append(StageEvent(.simulation(event), time: time, node: node))
  }
}
