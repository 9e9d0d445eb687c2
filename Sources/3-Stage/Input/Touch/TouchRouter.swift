import Geometry
import Layers
import Stage

/// Gives each finger to the layer that it lands on, and keeps gestures and scrolling in step with the stage.
final class TouchRouter: Simulator {
  private let bodies: any BodyDragging
  private let scrollers: Scrollers = Scrollers()
  private let stops: StopGlides
  private let keys: KeyRouter
  private let windows: WindowRouter
  private var sessions: [TouchSession] = []

  init(bodies: any BodyDragging, stops: StopGlides, keys: KeyRouter, windows: WindowRouter) {
    self.stops = stops
    self.bodies = bodies
    self.keys = keys
    self.windows = windows
  }

  /// `point` is in the screen's points; nil is where the finger was. Phases that make no sense are ignored.
  func touch(
    _ phase: TouchPhase, _ finger: FingerID, at point: Point?, on screen: Node, time: Double, in stage: Stage
  ) {
    if phase == .down, finger.source != .client {
      // A client may have died with a finger down, which must not keep a person from using that layer.
      cancelSessions(at: time) { $0.recognizer.hand.fingers.contains { $0.id.source == .client } }
    }
    if finger.source == .pointer, let point { hover(at: point, on: screen) }
    if finger.source == .screen { windows.hideMouse() }
    for session in sessions {
      let hand = session.recognizer.hand
      guard let last = hand.index(of: finger).map({ hand.fingers[$0].point }) else { continue }
      switch phase {
      case .move:
        session.move(finger, to: point ?? last, time: time)
        if session.hasTakenOver { cancelSessions(at: time) { $0 !== session && $0.subject.isWithin(session.target) } }
      case .up:
        if let point, point != last { session.move(finger, to: point, time: time) }
        session.up(finger, at: point ?? last, time: time)
      // A finger that comes down twice has lost its `up`.
      case .down, .cancel: cancelSessions(at: time) { $0 === session }
      }
    }
    guard phase == .down, let point else { return }
    let target = windows.target(at: point, on: screen)
    windows.notePress(on: target)
    if let target { session(for: target, in: stage).down(finger, at: point, time: time) }
  }

  /// A button of the mouse other than the primary one.
  func press(_ button: Int, isDown: Bool, at point: Point, on screen: Node) {
    hover(at: point, on: screen)
    if isDown, let target = windows.target(at: point, on: screen), target.isSurface { keys.focusWindow(of: target) }
    windows.press(button: button, isDown: isDown)
  }

  /// Turns a wheel over `point`.
  func scroll(by change: Point, at point: Point, on screen: Node, in stage: Stage) {
    hover(at: point, on: screen)
    guard !windows.turnWheel(by: change), let target = windows.target(at: point, on: screen),
      let node = scrollers.choose(around: target, for: -change, at: point, sameAxisOnly: true)
    else { return }
    scrollers.scroller(for: node).nudge(by: node.vector(change, at: point), at: stage.time)
  }

  /// For when an output turns or goes, which leaves the fingers' points meaningless.
  func cancelTouches(on screen: Node, in stage: Stage) {
    cancelSessions(at: stage.time) { $0.target.isWithin(screen) }
  }

  var isActive: Bool { scrollers.needsFrames || stops.isActive || sessions.contains(where: \.hasDeadline) }
  /// All that it does is in closed form, so it needs no ticks.
  var lookBack: Double { -.infinity }

  func note(_ change: NodeChange, on node: Node, in stage: Stage) {
    switch change {
    case .removed:
      cancelSessions(at: stage.time) { $0.subject === node }
      stops.interrupt(node)
      scrollers.forget(node, in: stage)
      // A subtree goes from the top down, so a scroll layer that goes as well has been forgotten.
      if node.stacking == .sticky { node.parent.flatMap(scrollers.existing)?.noteStickyChange() }
    case .set(let path):
      if path.property == .hidden || path.property == .userInteractionEnabled {
        cancelSessions(at: stage.time) { $0.subject.isOutOfTouch }
      }
      if path.property == .position { stops.interrupt(node) }
      if path.property == .draggable, node.draggable == nil { endDrag(of: node, at: stage.time) }
      if node.model.type == .scroll { scrollers.scroller(for: node).noteSet(of: path, in: stage) }
      if path.property == .sticky { scrollers.noteStickyChange(of: node) }
    case .added: if node.model.flag(.sticky) { scrollers.noteStickyChange(of: node) }
    case .moved: if node.model.flag(.sticky) { scrollers.noteStickyMove(of: node) }
    case .animated: if node.model.type == .scroll { _ = scrollers.scroller(for: node) }
    case .shifted: scrollers.scroller(for: node).noteShift(in: stage)
    case .behavior, .focus: break
    }
  }

  func tick(to time: Double, in stage: Stage) {}

  func present(fraction: Double, in stage: Stage) {
    for session in sessions { session.expire(at: stage.time) }
    sessions.removeAll(where: \.isIdle)
    stops.present(in: stage)
    scrollers.present(in: stage)
  }

  func didSample(in stage: Stage) {
    scrollers.didSample(in: stage)
    windows.updateHover(isDragging: isMouseDragging)
  }

  /// Layout places such a layer again, and would do so without end if a finger went on holding it elsewhere.
  private func endDrag(of node: Node, at time: Double) {
    for session in sessions where session.target === node { session.endDrag(at: time) }
    stops.interrupt(node)
  }

  private var isMouseDragging: Bool { sessions.contains { $0.recognizer.hand.index(of: FingerID(.pointer)) != nil } }

  private func hover(at point: Point, on screen: Node) {
    windows.placeMouse(at: point, on: screen)
    windows.updateHover(isDragging: isMouseDragging)
  }

  /// A finger on content that is being scrolled joins in, and so does a further finger on the same layer, or in
  /// the same layer that zooms or has a gesture of several fingers.
  private func session(for target: Node, in stage: Stage) -> TouchSession {
    if let joined = sessions.first(where: { $0.scroller.map { target.isWithin($0.node) } ?? ($0.target === target) }) {
      return joined
    }
    if let joined = sessions.first(where: { $0.wantsFinger(on: target) }) { return joined }
    sessions.append(
      TouchSession(
        target: target, on: stage, bodies: bodies, scrollers: scrollers, stops: stops, keys: keys, windows: windows))
    return sessions[sessions.count - 1]
  }

  private func cancelSessions(at time: Double, where isMeant: (TouchSession) -> Bool) {
    for session in sessions where isMeant(session) {
      session.cancel(at: time)
      sessions.removeAll { $0 === session }
    }
  }
}

extension TouchSession {
  /// The layer that the touch now belongs to. A list may drop the row on which its scrolling began.
  fileprivate var subject: Node { scroller?.node ?? target }
}
