import Geometry
import Layers
import Stage
import Wire

/// The fingers on one layer, from the first down to the last gesture: what they press, drag, scroll and report.
final class TouchSession {
  private static let position: PropertyPath = .whole(.position)

  let target: Node
  private(set) var recognizer: Recognizer = Recognizer()
  /// The scroll layer that the fingers move.
  private(set) var scroller: Scroller?

  private unowned let stage: Stage
  private let bodies: any BodyDragging
  private let scrollers: Scrollers
  /// Scroll layers that the fingers stopped by coming down.
  private var stopped: [Scroller] = []
  /// With a directional lock, 1 for the axis that the fingers move and 0 for the other.
  private var freeAxes: Point = Point(1, 1)
  /// Set while several fingers are in a scroll layer that zooms.
  private var pinch: Pinch?
  private var hasZoomed: Bool = false
  /// From the fingers to the position of the layer that they may drag.
  private var grab: Point? { didSet { updateHeldPath(wasHeld: oldValue != nil) } }
  private var isDragging: Bool = false
  /// False for a touch that only stopped a scroll.
  private var isPressable: Bool = true
  /// Where the hand came down, so that adding its translation gives a point that never jumps.
  private var origin: Point = .zero
  private var isPressed: Bool = false {
    didSet {
      if isPressed != oldValue, target.model[object: .pressed] != .none || oldValue {
        stage.setPressed(target, isPressed)
        scrollers.placeHeaders(around: target, in: stage)
      }
    }
  }

  private var hand: Hand { recognizer.hand }

  private func updateHeldPath(wasHeld: Bool) {
    if grab != nil { target.heldPath = Self.position } else if wasHeld { target.heldPath = nil }
  }

  init(target: Node, on stage: Stage, bodies: any BodyDragging, scrollers: Scrollers) {
    self.target = target
    self.stage = stage
    self.bodies = bodies
    self.scrollers = scrollers
  }

  func down(_ finger: FingerID, at point: Point, time: Double) {
    recognizer.expire(at: time)
    if !hand.isDown { begin(at: point) }
    recognizer.down(finger, at: point, time: time)
    regrip()
    report(.down, finger, at: point, time: time)
  }

  func move(_ finger: FingerID, to point: Point, time: Double) {
    let before = hand
    recognizer.move(finger, to: point, time: time)
    if let pinch, scroller == nil, abs(hand.spanChange) >= Hand.slop { beginScrolling(pinch.node, at: time) }
    if !before.hasMoved, hand.hasMoved, scroller == nil { arbitrate(at: time) }
    recognizer.recognize(at: time)
    if let scroller, scroller.node === pinch?.node, let (zoom, content, focus) = pinch?.state(for: hand) {
      hasZoomed = true
      scroller.zoom(to: zoom, content: content, at: focus, time: time, in: stage)
    } else if let scroller {
      let stroke = hand.translation - (before.hasMoved || hasZoomed ? before.translation : hand.slack ?? .zero)
      scroller.drag(by: locked(-scroller.node.vector(stroke, at: hand.center)), at: time, in: stage)
    } else if grab != nil {
      if isDragging { drag() }
    } else if isButton, hand.hasMoved, isPressable {
      isPressed = target.point(hand.center).map(target.shown.bounds.outset(by: Hand.slop).contains) ?? false
    }
    report(.move, finger, at: point, time: time)
  }

  func up(_ finger: FingerID, at point: Point, time: Double) {
    report(.up, finger, at: point, time: time)
    let showsPressed = isPressed && isButton && target.model[object: .pressed] != .none
    recognizer.up(finger, time: time, showsPressed: showsPressed)
    postGestures()
    regrip()
    guard !hand.isDown else { return }
    releaseTarget(velocity: hand.velocity(at: time))
    releaseScrolls(velocity: hand.velocity(at: time), at: time)
  }

  /// The session is of no more use afterwards.
  func cancel(at time: Double) {
    cancelTarget(at: time)
    releaseScrolls(velocity: .zero, at: time)
  }

  func expire(at time: Double) {
    recognizer.expire(at: time)
    postGestures()
  }

  /// Whether a finger on another layer makes a pinch with those that are down.
  func mayZoom(with other: Node) -> Bool {
    guard hand.isDown, let node = zoomable else { return false }
    return other.isWithin(node) && (other === node || !other.gestures.contains { $0 == .pinch || $0 == .rotate })
  }

  // MARK: Arbitration

  private var wantsTransform: Bool { recognizer.wanted.contains { $0 == .pinch || $0 == .rotate } }

  /// The scroll layer that a pinch would zoom, unless the target has a use for the fingers.
  private var zoomable: Node? {
    if let scroller { return scroller.node.model.zoomLimits == nil ? nil : scroller.node }
    guard let node = target.enclosingScrolls.first(where: { $0.model.zoomLimits != nil }),
      scrollers.existing(for: node)?.isDragged != true
    else { return nil }
    return node === target || !(wantsTransform || isDragging || recognizer.hasClaim) ? node : nil
  }

  /// Call this when a finger has come or gone.
  private func regrip() { pinch = zoomable.flatMap { Pinch(on: $0, by: hand) } }

  private func locked(_ change: Point) -> Point { Point(change.x * freeAxes.x, change.y * freeAxes.y) }

  private var followsMovement: Bool { grab != nil || recognizer.wanted.contains { $0 == .pan || $0 == .swipe } }

  /// Whether the target shows its pressed values only while the finger is on it.
  private var isButton: Bool {
    if recognizer.wanted.contains(.tap) { return grab == nil && !recognizer.wanted.contains(.pan) }
    return !followsMovement && !recognizer.wanted.contains(.touch)
  }

  private func begin(at point: Point) {
    origin = point
    var isCatch = false
    let scrolls = target.enclosingScrolls
    stopped = scrolls.compactMap(scrollers.existing).filter { !$0.isIdle }
    for scroller in stopped where scroller.hold(in: stage) { isCatch = true }
    isPressable = !isCatch
    recognizer.wanted = isCatch ? [] : target.gestures
    guard !isCatch else { return }
    isPressed = true
    guard target.draggable != nil, let finger = target.surroundings.point(point) else { return }
    let position = target.shown.point(.position)
    grab = position - finger
    isDragging = scrolls.isEmpty && !recognizer.wanted.contains { $0 == .tap || $0 == .doubleTap || $0 == .longPress }
    _ = bodies.hold(target, at: position, handle: finger - position)
  }

  /// Decides, once the hand has begun to pan, whether it scrolls.
  private func arbitrate(at time: Double) {
    let isPickedUp = followsMovement && time - hand.startTime >= Recognizer.longPressDelay
    let mayTransform = hand.fingers.count > 1 && wantsTransform
    guard !(isPickedUp || mayTransform || recognizer.hasClaim),
      let chosen = scrollers.choose(
        around: target, for: hand.translation, at: hand.center, sameAxisOnly: followsMovement)
    else {
      isDragging = grab != nil
      return
    }
    beginScrolling(chosen, at: time)
    guard chosen.model.flag(.directionalLock) else { return }
    freeAxes = chosen.vector(hand.translation, at: hand.center).isHorizontal ? Point(1, 0) : Point(0, 1)
  }

  private func beginScrolling(_ chosen: Node, at time: Double) {
    // A scroll layer's own gestures go on beside its scrolling.
    if chosen === target { releaseTarget(velocity: .zero) } else { cancelTarget(at: time) }
    for other in stopped where other.node !== chosen { other.letGo(at: time) }
    stopped = []
    scroller = scrollers.scroller(for: chosen)
  }

  // MARK: Effects

  private func drag() {
    guard let grab, let rule = target.draggable, let finger = target.surroundings.point(origin + hand.translation)
    else {
      return
    }
    let position = rule.position(from: target.shown.point(.position), toward: finger + grab)
    if !bodies.hold(target, at: position, handle: -grab) {
      stage.place(Self.position, of: target, at: SIMD4(position.x, position.y, 0, 0))
    }
  }

  private func releaseTarget(velocity: Point) {
    if grab != nil {
      let thrown = isDragging ? target.surroundings.velocity(velocity, at: hand.center) : .zero
      bodies.release(target, velocity: target.draggable?.velocity(thrown) ?? .zero)
    }
    grab = nil
    isDragging = false
    isPressed = false
  }

  private func cancelTarget(at time: Double) {
    for finger in hand.fingers { report(.cancel, finger.id, at: finger.point, time: time) }
    recognizer.cancel(at: time)
    postGestures()
    releaseTarget(velocity: .zero)
  }

  private func releaseScrolls(velocity: Point, at time: Double) {
    if let scroller { scroller.fling(locked(-scroller.node.velocity(velocity, at: hand.center)), at: time) }
    for other in stopped { other.letGo(at: time) }
    scroller = nil
    freeAxes = Point(1, 1)
    hasZoomed = false
    stopped = []
  }

  // MARK: Events

  private func report(_ phase: TouchPhase, _ finger: FingerID, at point: Point, time: Double) {
    postGestures()
    guard recognizer.wanted.contains(.touch) else { return }
    let local = JSON(vector: target.point(point) ?? .zero)
    post("touch", ["phase": .string(phase.rawValue), "slot": JSON(finger.slot), "point": local], at: time)
  }

  private func postGestures() {
    for report in recognizer.reports {
      var fields: JSONObject = [
        "gesture": .string(report.gesture.rawValue), "state": .string(report.state.rawValue),
        "point": JSON(vector: target.point(report.point) ?? .zero),
      ]
      fields["translation"] = report.translation.map { JSON(vector: target.surroundings.vector($0, at: report.point)) }
      fields["velocity"] = report.velocity.map { JSON(vector: target.surroundings.velocity($0, at: report.point)) }
      fields["direction"] = report.direction.map { .string($0.rawValue) }
      fields["scale"] = report.scale.map(JSON.number)
      fields["rotation"] = report.rotation.map(JSON.number)
      post("gesture", fields, at: report.time)
    }
    recognizer.reports.removeAll(keepingCapacity: true)
  }

  private func post(_ name: String, _ fields: JSONObject, at time: Double) {
    stage.events.append(StageEvent(.other(name: name, fields: fields), time: time, node: target))
  }
}

extension JSON {
  fileprivate init(vector: Point) { self.init(numbers: [vector.x, vector.y]) }
}
