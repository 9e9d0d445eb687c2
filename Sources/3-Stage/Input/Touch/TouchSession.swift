import Geometry
import Layers
import Stage
import Wire

/// The fingers on one layer, from the first down to the last gesture: what they press, drag, scroll and report.
final class TouchSession {
  private static let position: PropertyPath = .whole(.position)

  /// The layer that was touched, or the ancestor that has taken the touch over.
  private(set) var target: Node
  private(set) var recognizer: Recognizer = Recognizer()
  /// The scroll layer that the fingers move.
  private(set) var scroller: Scroller?

  private unowned let stage: Stage
  private let bodies: any BodyDragging
  private let scrollers: Scrollers
  private let stops: StopGlides
  private let keys: KeyRouter
  private let windows: WindowRouter
  private var watchers: Watchers = Watchers()
  /// Whether the target has taken the touch from a layer inside it, and so owns all fingers there.
  private(set) var hasTakenOver: Bool = false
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
  /// Whether the fingers have moved the layer, or caught it on its way to a stop.
  private var needsStop: Bool = false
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

  var isIdle: Bool { recognizer.isIdle && watchers.isIdle }
  var hasDeadline: Bool { recognizer.deadline != nil || watchers.hasDeadline }

  private var hand: Hand { recognizer.hand }

  private func updateHeldPath(wasHeld: Bool) {
    if grab != nil { target.heldPath = Self.position } else if wasHeld { target.heldPath = nil }
  }

  init(
    target: Node, on stage: Stage, bodies: any BodyDragging, scrollers: Scrollers, stops: StopGlides, keys: KeyRouter,
    windows: WindowRouter
  ) {
    self.target = target
    self.stage = stage
    self.bodies = bodies
    self.scrollers = scrollers
    self.stops = stops
    self.keys = keys
    self.windows = windows
  }

  func down(_ finger: FingerID, at point: Point, time: Double) {
    expire(at: time)
    if !hand.isDown { begin(at: point) }
    consultWatchers(at: time) { $0.down(finger, at: point, time: time) }
    recognizer.down(finger, at: point, time: time)
    regrip()
    report(.down, finger, at: point, time: time)
  }

  func move(_ finger: FingerID, to point: Point, time: Double) {
    expire(at: time)
    let before = hand
    recognizer.move(finger, to: point, time: time)
    watchers.follow { $0.move(finger, to: point, time: time) }
    consultWatchers(at: time) { $0.recognize(at: time) }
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
    expire(at: time)
    let isTaken = consultWatchers(at: time) { $0.up(finger, time: time) }
    if isTaken { cancelTarget(at: time) }
    report(.up, finger, at: point, time: time)
    let showsPressed = isPressed && isButton && target.model[object: .pressed] != .none
    recognizer.up(finger, time: time, showsPressed: showsPressed)
    postGestures()
    regrip()
    guard !hand.isDown else { return }
    releaseTarget(velocity: hand.velocity(at: time), at: time)
    releaseScrolls(velocity: hand.velocity(at: time), at: time)
  }

  /// The session is of no more use afterwards.
  func cancel(at time: Double) {
    cancelTarget(at: time)
    releaseScrolls(velocity: .zero, at: time)
  }

  /// Lets go of a layer that the fingers hold. Its gestures go on.
  func endDrag(at time: Double) {
    if grab != nil { releaseTarget(velocity: .zero, at: time) }
  }

  func expire(at time: Double) {
    // An ancestor's long press must not overtake one of the target that was due earlier.
    if let deadline = recognizer.deadline, deadline < time { expireInOrder(at: deadline) }
    expireInOrder(at: time)
  }

  private func expireInOrder(at time: Double) {
    if watchers.hasDeadline { consultWatchers(at: time) { $0.expire(at: time) } }
    recognizer.expire(at: time)
    postGestures()
  }

  /// Whether a finger on another layer makes a pinch, or another gesture of several fingers, with those that are down.
  func wantsFinger(on other: Node) -> Bool {
    guard hand.isDown else { return false }
    if hasTakenOver, other.isWithin(target) { return true }
    if let node = zoomable, other.isWithin(node), other === node || !other.gestures.contains(where: \.isTransform) {
      return true
    }
    let isOwn = other.isWithin(target) && recognizer.wanted.contains { $0.includesSublayers && $0.needsSeveralFingers }
    return (isOwn || watchers.wantFinger(on: other)) && !other.gestures.contains(where: \.needsSeveralFingers)
  }

  // MARK: Arbitration

  private var wantsTransform: Bool { recognizer.reports(.pinch, .rotate) }
  private var isExclusive: Bool { grab != nil && target.draggable?.isExclusive == true }

  /// The scroll layer that a pinch would zoom, unless the target has a use for the fingers.
  private var zoomable: Node? {
    if let scroller { return scroller.node.model.zoomLimits == nil ? nil : scroller.node }
    guard let node = target.enclosingScrolls.first(where: { $0.model.zoomLimits != nil }),
      scrollers.existing(for: node)?.isDragged != true
    else { return nil }
    return node === target || !(wantsTransform || isDragging || isExclusive || recognizer.hasClaim) ? node : nil
  }

  /// Call this when a finger has come or gone.
  private func regrip() { pinch = zoomable.flatMap { Pinch(on: $0, by: hand) } }

  private func locked(_ change: Point) -> Point { Point(change.x * freeAxes.x, change.y * freeAxes.y) }

  /// Whether the target shows its pressed values only while the finger is on it.
  private var isButton: Bool {
    if recognizer.reports(.tap) { return grab == nil && !recognizer.reports(.pan) }
    return grab == nil && !recognizer.reports(.pan, .swipe, .touch)
  }

  private func begin(at point: Point) {
    origin = point
    hasTakenOver = false
    var isCatch = false
    let scrolls = target.enclosingScrolls
    stopped = scrolls.compactMap(scrollers.existing).filter { !$0.isIdle }
    for scroller in stopped where scroller.hold(in: stage) { isCatch = true }
    isPressable = !isCatch
    recognizer.wanted = isCatch ? [] : target.gestures(forTouchAt: point)
    recognizer.isHorizontal = target.mainAxis(at: point)
    // A finger that stops a list can still move the page around it.
    watchers.begin(above: isCatch ? stopped.last?.node : target, at: point)
    if isCatch { watchers.follow { $0.wanted.removeAll { !$0.isMovement } } }
    guard !isCatch else { return }
    isPressed = true
    guard target.draggable(forTouchAt: point) != nil else { return }
    takeHold()
    let hasRivals = !isExclusive && (!scrolls.isEmpty || watchers.mayTakeMovement)
    isDragging = grab != nil && !hasRivals && !recognizer.reports(.tap, .doubleTap, .longPress)
  }

  private func takeHold() {
    guard let finger = target.surroundings.point(origin) else { return }
    let position = target.shown.point(.position)
    needsStop = stops.interrupt(target)
    grab = position - finger
    _ = bodies.hold(target, at: position, handle: finger - position)
  }

  /// Lets the ancestors take a step. Returns whether one has recognised taps or a swipe.
  @discardableResult private func consultWatchers(at time: Double, _ step: (inout Recognizer) -> Void) -> Bool {
    var watchers = watchers
    let outcome = watchers.advance(by: step, isClaimed: claims)
    self.watchers = watchers
    switch outcome {
    case .takeover(let watcher, let drags): handOver(to: watcher, drags: drags, at: time)
    case .gestures(let reports, let node):
      for report in reports { post(report, on: node) }
      return true
    case nil: break
    }
    return false
  }

  /// Whether the target, or a scroll layer between it and the ancestor, keeps a gesture that the ancestor wants.
  private func claims(_ rule: GestureRule, inside ancestor: Node) -> Bool {
    if recognizer.hasClaim || (isExclusive && (hand.hasMoved || rule.isMovement)) { return true }
    guard rule.isMovement else { return recognizer.wanted.contains(where: rule.isRival) }
    // A movement of several fingers is not the one that moves a slider or a list.
    if let fingers = rule.fingers, fingers > 1 {
      return recognizer.wanted.contains { $0.fingers == fingers } && recognizer.followsStroke
    }
    let isHorizontal = recognizer.isHorizontal(hand.translation)
    let drags = grab != nil && target.draggable?.axis.includes(isHorizontal: isHorizontal) == true
    return drags || recognizer.followsStroke
      || scrollers.hasRoom(around: target, inside: ancestor, for: hand.translation, at: hand.center)
  }

  private func handOver(to watcher: Watcher, drags: Bool, at time: Double) {
    cancelTarget(at: time)
    target = watcher.node
    hasTakenOver = true
    recognizer = watcher.recognizer
    isPressed = true
    guard drags else { return }
    recognizer.wanted = target.gestures(forTouchAt: origin).filter(\.isMovement)
    takeHold()
    isDragging = grab != nil
  }

  /// Decides, once the hand has begun to pan, whether it scrolls.
  private func arbitrate(at time: Double) {
    let followsMovement = grab != nil || recognizer.followsStroke
    let isPickedUp = followsMovement && time - hand.startTime >= Recognizer.longPressDelay
    let mayTransform = hand.fingers.count > 1 && wantsTransform
    let isOwnGesture = hand.fingers.count > 1 && recognizer.wanted.contains { $0.isMovement && $0.needsSeveralFingers }
    guard !(isPickedUp || mayTransform || isOwnGesture || isExclusive || recognizer.hasClaim),
      let chosen = scrollers.choose(
        around: target, for: hand.translation, at: hand.center, sameAxisOnly: followsMovement || watchers.followsStroke)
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
    if chosen === target { releaseTarget(velocity: .zero, at: time) } else { cancelTarget(at: time) }
    watchers.removeAll()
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
    needsStop = true
    if !bodies.hold(target, at: position, handle: -grab) {
      stage.place(Self.position, of: target, at: SIMD4(position.x, position.y, 0, 0))
    }
  }

  private func releaseTarget(velocity: Point, at time: Double) {
    if grab.take() != nil {
      let stroke = isDragging ? target.surroundings.velocity(velocity, at: hand.center) : .zero
      let thrown = target.draggable?.velocity(stroke) ?? .zero
      bodies.release(target, velocity: thrown)
      if needsStop { stops.release(target, velocity: thrown, at: time) }
    }
    needsStop = false
    isDragging = false
    isPressed = false
  }

  private func cancelTarget(at time: Double) {
    for finger in hand.fingers { report(.cancel, finger.id, at: finger.point, time: time) }
    recognizer.cancel(at: time)
    postGestures()
    releaseTarget(velocity: .zero, at: time)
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
    if recognizer.wanted.contains(.windowTouch) {
      if phase == .down { keys.focusWindow(of: target) }
      windows.touch(phase, finger, at: point, on: target)
    }
    guard recognizer.reports(.touch), !keys.conceals(target) else { return }
    let local = JSON(vector: target.point(point) ?? .zero)
    let fields: JSONObject = ["phase": .string(phase.rawValue), "slot": JSON(finger.slot), "point": local]
    stage.post("touch", fields, on: target, at: time)
  }

  private func postGestures() {
    for report in recognizer.reports { post(report, on: target) }
    recognizer.reports.removeAll(keepingCapacity: true)
  }

  private func post(_ report: GestureReport, on node: Node) {
    if report.rule.isReported, !keys.conceals(node) { stage.post(report, on: node) }
    if report.rule.isTap || !report.rule.isReported { keys.take(report, on: node) }
  }
}
