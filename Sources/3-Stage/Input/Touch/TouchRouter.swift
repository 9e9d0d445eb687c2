import Geometry
import Layers
import Stage

/// Gives each finger to the layer that it lands on, and keeps gestures and scrolling in step with the stage.
public final class TouchRouter: Simulator {
  private let bodies: any BodyDragging
  private let scrollers: Scrollers = Scrollers()
  private var sessions: [TouchSession] = []

  public init(bodies: any BodyDragging) {
    self.bodies = bodies
  }

  /// `point` is in the screen's points; nil is where the finger was. Phases that make no sense are ignored.
  public func touch(
    _ phase: TouchPhase, _ finger: FingerID, at point: Point?, on screen: Node, time: Double, in stage: Stage
  ) {
    if phase == .down, finger.source != .client {
      // A client may have died with a finger down, which must not keep a person from using that layer.
      cancelSessions(at: time) { $0.recognizer.hand.fingers.contains { $0.id.source == .client } }
    }
    for session in sessions {
      let hand = session.recognizer.hand
      guard let last = hand.index(of: finger).map({ hand.fingers[$0].point }) else { continue }
      switch phase {
      case .move: session.move(finger, to: point ?? last, time: time)
      case .up:
        if let point, point != last { session.move(finger, to: point, time: time) }
        session.up(finger, at: point ?? last, time: time)
      // A finger that comes down twice has lost its `up`.
      case .down, .cancel: cancelSessions(at: time) { $0 === session }
      }
    }
    if phase == .down, let point, let target = Self.target(at: point, on: screen) {
      session(for: target, in: stage).down(finger, at: point, time: time)
    }
  }

  /// Turns a wheel over `point`.
  public func scroll(by change: Point, at point: Point, on screen: Node, in stage: Stage) {
    guard let target = Self.target(at: point, on: screen),
      let node = scrollers.choose(around: target, for: -change, at: point, sameAxisOnly: true)
    else { return }
    scrollers.scroller(for: node).nudge(by: node.vector(change, at: point), at: stage.time)
  }

  /// For when an output turns or goes, which leaves the fingers' points meaningless.
  public func cancelTouches(on screen: Node, in stage: Stage) {
    cancelSessions(at: stage.time) { $0.target.isWithin(screen) }
  }

  public var isActive: Bool { scrollers.needsFrames || sessions.contains { $0.recognizer.deadline != nil } }
  /// All that it does is in closed form, so it needs no ticks.
  public var lookBack: Double { -.infinity }

  public func note(_ change: NodeChange, on node: Node, in stage: Stage) {
    switch change {
    case .removed:
      cancelSessions(at: stage.time) { $0.subject === node }
      scrollers.forget(node, in: stage)
      // A subtree goes from the top down, so a scroll layer that goes as well has been forgotten.
      if node.stacking == .sticky { node.parent.flatMap(scrollers.existing)?.noteStickyChange() }
    case .set(let path):
      if path.property == .hidden { cancelSessions(at: stage.time) { $0.subject.isHiddenInModel } }
      if node.model.type == .scroll { scrollers.scroller(for: node).noteSet(of: path, in: stage) }
      if path.property == .sticky { scrollers.noteStickyChange(of: node) }
    case .added: if node.model.flag(.sticky) { scrollers.noteStickyChange(of: node) }
    case .moved: if node.model.flag(.sticky) { scrollers.noteStickyMove(of: node) }
    case .animated: if node.model.type == .scroll { _ = scrollers.scroller(for: node) }
    case .shifted: scrollers.scroller(for: node).noteShift(in: stage)
    case .behavior: break
    }
  }

  public func tick(to time: Double, in stage: Stage) {}

  public func present(fraction: Double, in stage: Stage) {
    for session in sessions { session.expire(at: stage.time) }
    sessions.removeAll(where: \.recognizer.isIdle)
    scrollers.present(in: stage)
  }

  public func didSample(in stage: Stage) { scrollers.didSample(in: stage) }

  private static func target(at point: Point, on screen: Node) -> Node? {
    screen.frontmostDescendant(at: point) { $0.takesTouches && !$0.isHiddenInModel }?.node
  }

  /// A finger on content that is being scrolled joins in, and so does a further finger on the same layer, or in
  /// the same layer that zooms.
  private func session(for target: Node, in stage: Stage) -> TouchSession {
    if let joined = sessions.first(where: { $0.scroller.map { target.isWithin($0.node) } ?? ($0.target === target) }) {
      return joined
    }
    if let joined = sessions.first(where: { $0.mayZoom(with: target) }) { return joined }
    sessions.append(TouchSession(target: target, on: stage, bodies: bodies, scrollers: scrollers))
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
