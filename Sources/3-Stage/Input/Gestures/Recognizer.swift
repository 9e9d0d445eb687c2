import Geometry
import Layers

/// A step in a gesture, in points of the output.
struct GestureReport: Equatable {
  enum State: String { case began, changed, ended, cancelled }
  enum Direction: String { case left, right, up, down }

  var rule: GestureRule
  var state: State
  var time: Double
  var point: Point
  var translation: Point?
  var velocity: Point?
  var direction: Direction?
  var scale: Double?
  var rotation: Double?
  /// The name of the key that made a tap, if no finger did.
  var key: String?

  var gesture: Gesture { rule.type }
}

/// Turns the fingers on one layer into gestures, and decides between them. It has no clock of its own.
///
/// Taps, long presses and any movement exclude each other. Pan, pinch and rotate run together, and a swipe may end a
/// pan.
struct Recognizer {
  /// Taps that may turn out to be the first of more.
  private struct HeldTaps {
    var count: Int
    let fingers: Int
    let point: Point
    let time: Double
  }

  static let longPressDelay: Double = 0.5
  /// The longest wait for the next tap of several, and the farthest that it may land from the last.
  static let doubleTapDelay: Double = 0.3
  static let doubleTapReach: Double = 40
  private static let swipeDistance: Double = 40
  private static let swipeSpeed: Double = 300
  /// A stroke this brief is a swipe whatever its speed at the end.
  private static let flickDuration: Double = 0.15
  private static let rotationSlop: Double = 0.1
  /// Keeps rounding from putting off a deadline by a frame.
  private static let timeTolerance: Double = 1e-9

  /// Of two rules that fit, the earlier one is reported.
  var wanted: [GestureRule] = []
  /// Tells the main axis of a stroke on the output, for the rules that have an `axis`.
  var isHorizontal: (Point) -> Bool = \.isHorizontal
  /// The owner takes these away.
  var reports: [GestureReport] = []
  private(set) var hand: Hand = Hand()
  /// What has begun and not yet ended.
  private var running: [GestureRule] = []
  /// Whether any gesture has begun since the first finger came down.
  private var hasRecognized: Bool = false
  private var heldTaps: HeldTaps?

  var isIdle: Bool { !hand.isDown && heldTaps == nil }
  /// Whether a gesture is under way that a scroll layer should not interrupt.
  var hasClaim: Bool { running.contains { $0.type != .pan } }

  /// When `expire` has something to do.
  var deadline: Double? {
    guard hand.isDown else { return heldTaps.map { $0.time + Self.doubleTapDelay } }
    return nextLongPress.map { hand.lastDownTime + $0.pressDuration }
  }

  /// Whether a client has asked for any of these.
  func reports(_ types: Gesture...) -> Bool { wanted.contains { $0.isReported && types.contains($0.type) } }

  /// Whether the hand's stroke so far is, or may become, a pan or a swipe.
  var followsStroke: Bool {
    running.contains { $0.type == .pan }
      || wanted.contains { rule in
        (rule.type == .pan || rule.type == .swipe) && rule.fingers ?? hand.fingers.count == hand.fingers.count
          && isOnAxis(of: rule)
      }
  }

  /// A longer press may follow a shorter one.
  private var nextLongPress: GestureRule? {
    guard running.allSatisfy({ $0.type == .longPress }), hand.fingers.count == hand.mostFingers else { return nil }
    var next: GestureRule?
    for rule in wanted where rule.type == .longPress && !running.contains(rule) && isStill(for: rule) {
      if rule.pressDuration < next?.pressDuration ?? .infinity { next = rule }
    }
    return next
  }

  mutating func expire(at now: Double) {
    while let deadline, deadline <= now + Self.timeTolerance {
      if hand.isDown, let rule = nextLongPress { begin(rule, at: deadline) } else { releaseHeldTaps(at: deadline) }
    }
  }

  mutating func down(_ id: FingerID, at point: Point, time: Double) {
    expire(at: time)
    if let held = heldTaps {
      let isElsewhere = held.fingers == 1 && (held.point - point).length > Self.doubleTapReach
      if hand.fingers.count >= held.fingers || isElsewhere { releaseHeldTaps(at: time) }
    }
    if !hand.isDown { hasRecognized = false }
    hand.add(id, at: point, time: time)
  }

  /// Moves a finger, and reports nothing until `recognize`, so that a scroll layer can step in first.
  mutating func move(_ id: FingerID, to point: Point, time: Double) {
    expire(at: time)
    if let index = hand.index(of: id) { hand.move(index, to: point, time: time) }
  }

  mutating func recognize(at time: Double) {
    if !wanted.contains(where: { $0.isTap && hand.hasRested(for: $0) }) { releaseHeldTaps(at: time) }
    guard !running.contains(where: { $0.type == .longPress }) else {
      for rule in running { reports.append(report(rule, .changed, at: time)) }
      return
    }
    // A pan that sets off along the wrong axis has failed for this touch.
    if !running.contains(where: { $0.type == .pan }) {
      wanted = wanted.filter { $0.type != .pan || !hand.hasTravelled(for: $0) || isOnAxis(of: $0) }
    }
    advance(.pan, at: time, beginsIf: hand.hasTravelled)
    guard hand.fingers.count > 1 else { return }
    advance(.pinch, at: time) { [hand] in abs(hand.spanChange) >= $0.movement ?? Hand.slop }
    advance(.rotate, at: time) { [hand] _ in abs(hand.rotation) >= Self.rotationSlop }
  }

  /// While a button `showsPressed`, lifting the finger is a tap however far it slid, unless it was another gesture.
  mutating func up(_ id: FingerID, time: Double, showsPressed: Bool = false) {
    expire(at: time)
    guard let index = hand.index(of: id) else { return }
    if hand.fingers.count == 1 {
      let mayBeSwipe = !hasClaim
      finish(.ended, at: time) { _ in true }
      let isSwipe = mayBeSwipe && swipe(at: time)
      if isSwipe || hasRecognized { releaseHeldTaps(at: time) } else { tap(at: time, showsPressed: showsPressed) }
    } else if index < 2 {
      finish(.ended, at: time) { $0 == .pinch || $0 == .rotate }
    }
    hand.remove(index)
  }

  /// Cancels what is under way. The fingers are still followed, but give no more gestures until `wanted` is set again.
  mutating func cancel(at time: Double) {
    releaseHeldTaps(at: time)
    finish(.cancelled, at: time) { _ in true }
    wanted = []
  }

  /// Gives up a gesture without a report.
  mutating func withdraw(_ rule: GestureRule) {
    wanted.removeAll { $0 == rule }
    running.removeAll { $0 == rule }
  }

  private func isStill(for rule: GestureRule) -> Bool {
    hand.mostFingers == rule.fingers ?? 1 && hand.hasRested(for: rule)
  }

  private func isOnAxis(of rule: GestureRule) -> Bool {
    (rule.axis ?? rule.edge?.axis)?.includes(isHorizontal: isHorizontal(hand.translation)) ?? true
  }

  private mutating func tap(at time: Double, showsPressed: Bool) {
    let timely = wanted.filter { $0.isTap && time - hand.startTime <= $0.duration ?? .infinity }
    var fitting = timely.filter(isStill)
    if fitting.isEmpty, showsPressed { fitting = timely.filter { $0.fingers == nil && $0.movement == nil } }
    let fingers = fitting.first.map { $0.fingers ?? 1 }
    if heldTaps?.fingers != fingers { releaseHeldTaps(at: time) }
    guard let fingers else { return }
    let count = (heldTaps?.count ?? 0) + 1
    heldTaps = HeldTaps(count: count, fingers: fingers, point: hand.center, time: time)
    if !fitting.contains(where: { $0.tapCount > count }) { releaseHeldTaps(at: time, as: fitting) }
  }

  /// Taps that fall short of a rule count for the rules that need fewer.
  private mutating func releaseHeldTaps(at time: Double, as rules: [GestureRule]? = nil) {
    guard var held = heldTaps.take() else { return }
    let rules = rules ?? wanted.filter { $0.isTap && $0.fingers ?? 1 == held.fingers }
    while let rule = rules.filter({ $0.tapCount <= held.count }).max(by: { $0.tapCount < $1.tapCount }) {
      reports.append(GestureReport(rule: rule, state: .ended, time: time, point: held.point))
      held.count -= rule.tapCount
    }
  }

  /// Returns whether the stroke was one.
  private mutating func swipe(at time: Double) -> Bool {
    let stroke = hand.translation
    let duration = time - hand.startTime
    let rule = wanted.first { rule in
      rule.type == .swipe && hand.mostFingers == rule.fingers ?? 1 && isOnAxis(of: rule)
        && stroke.length >= rule.movement ?? Self.swipeDistance && duration <= rule.duration ?? .infinity
    }
    guard let rule, stroke != .zero else { return false }
    let speed = hand.velocity(at: time).dot(stroke) / stroke.length
    guard speed >= Self.swipeSpeed || duration <= rule.duration ?? Self.flickDuration else { return false }
    var swipe = report(rule, .ended, at: time)
    swipe.direction = stroke.isHorizontal ? (stroke.x > 0 ? .right : .left) : (stroke.y > 0 ? .down : .up)
    reports.append(swipe)
    return true
  }

  private mutating func advance(_ type: Gesture, at time: Double, beginsIf begins: (GestureRule) -> Bool) {
    let fingers = hand.fingers.count
    if let rule = running.first(where: { $0.type == type }) {
      reports.append(report(rule, .changed, at: time))
    } else if let rule = wanted.first(where: { $0.type == type && $0.fingers ?? fingers == fingers && begins($0) }) {
      begin(rule, at: time)
    }
  }

  private mutating func begin(_ rule: GestureRule, at time: Double) {
    releaseHeldTaps(at: time)
    running.append(rule)
    hasRecognized = true
    reports.append(report(rule, .began, at: time))
  }

  private mutating func finish(_ state: GestureReport.State, at time: Double, where isOver: (Gesture) -> Bool) {
    for rule in running where isOver(rule.type) { reports.append(report(rule, state, at: time)) }
    running.removeAll { isOver($0.type) }
  }

  private func report(_ rule: GestureRule, _ state: GestureReport.State, at time: Double) -> GestureReport {
    var report = GestureReport(rule: rule, state: state, time: time, point: hand.center)
    switch rule.type {
    case .pan, .swipe:
      report.translation = hand.translation
      report.velocity = hand.velocity(at: time)
    case .longPress: report.translation = hand.translation
    case .pinch: report.scale = hand.scale
    case .rotate: report.rotation = hand.rotation
    case .touch, .tap, .doubleTap: break
    }
    return report
  }
}

extension Hand {
  fileprivate func hasRested(for rule: GestureRule) -> Bool { wander == 0 || wander < rule.movement ?? Self.slop }
  fileprivate func hasTravelled(for pan: GestureRule) -> Bool { reach > 0 && reach >= pan.movement ?? Self.slop }
}

extension GestureRule {
  var isTap: Bool { type == .tap || type == .doubleTap }
  var tapCount: Int { taps ?? (type == .doubleTap ? 2 : 1) }
  var isSingleTap: Bool { isTap && tapCount == 1 && fingers ?? 1 == 1 }
  var needsSeveralFingers: Bool { isTransform || fingers ?? 1 > 1 }
  fileprivate var pressDuration: Double { duration ?? Recognizer.longPressDelay }
}

extension Point {
  var isHorizontal: Bool { abs(x) > abs(y) }
}
