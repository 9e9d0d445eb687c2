import Geometry
import Layers

/// A step in a gesture, in points of the output.
struct GestureReport: Equatable {
  enum State: String { case began, changed, ended, cancelled }
  enum Direction: String { case left, right, up, down }

  var gesture: Gesture
  var state: State
  var time: Double
  var point: Point
  var translation: Point?
  var velocity: Point?
  var direction: Direction?
  var scale: Double?
  var rotation: Double?
}

/// Turns the fingers on one layer into gestures, and decides between them. It has no clock of its own.
///
/// A tap, a double tap, a long press and any movement exclude each other. Pan, pinch and rotate run together, and a
/// swipe may end a pan.
struct Recognizer {
  static let longPressDelay: Double = 0.5
  /// The longest wait for the second tap of a pair, and the farthest that it may land from the first.
  private static let doubleTapDelay: Double = 0.3
  private static let doubleTapReach: Double = 40
  private static let swipeDistance: Double = 40
  private static let swipeSpeed: Double = 300
  /// A stroke this brief is a swipe whatever its speed at the end.
  private static let flickDuration: Double = 0.15
  private static let rotationSlop: Double = 0.1
  /// Keeps rounding from putting off a deadline by a frame.
  private static let timeTolerance: Double = 1e-9

  var wanted: [Gesture] = []
  /// The owner takes these away.
  var reports: [GestureReport] = []
  private(set) var hand: Hand = Hand()
  /// What has begun and not yet ended.
  private var running: [Gesture] = []
  /// Whether any gesture has begun since the first finger came down.
  private var hasRecognized: Bool = false
  /// A tap that may turn out to be the first of two.
  private var heldTap: GestureReport?

  var isIdle: Bool { !hand.isDown && heldTap == nil }
  /// Whether a gesture is under way that a scroll layer should not interrupt.
  var hasClaim: Bool { running.contains { $0 != .pan } }

  /// When `expire` has something to do.
  var deadline: Double? {
    guard hand.isDown else { return heldTap.map { $0.time + Self.doubleTapDelay } }
    return wanted.contains(.longPress) && isStill ? hand.startTime + Self.longPressDelay : nil
  }

  private var isStill: Bool { !hand.hasMoved && !hand.hadSeveralFingers && running.isEmpty }

  mutating func expire(at now: Double) {
    guard let deadline, deadline <= now + Self.timeTolerance else { return }
    releaseHeldTap(at: deadline)
    if hand.isDown { advance(.longPress, beginsIf: true, at: deadline) }
  }

  mutating func down(_ id: FingerID, at point: Point, time: Double) {
    expire(at: time)
    if let heldTap, hand.isDown || (heldTap.point - point).length > Self.doubleTapReach { releaseHeldTap(at: time) }
    if !hand.isDown { hasRecognized = false }
    hand.add(id, at: point, time: time)
  }

  /// Moves a finger, and reports nothing until `recognize`, so that a scroll layer can step in first.
  mutating func move(_ id: FingerID, to point: Point, time: Double) {
    expire(at: time)
    if let index = hand.index(of: id) { hand.move(index, to: point, time: time) }
  }

  mutating func recognize(at time: Double) {
    if hand.hasMoved { releaseHeldTap(at: time) }
    guard !running.contains(.longPress) else { return advance(.longPress, beginsIf: false, at: time) }
    advance(.pan, beginsIf: hand.hasMoved, at: time)
    guard hand.fingers.count > 1 else { return }
    advance(.pinch, beginsIf: abs(hand.spanChange) >= Hand.slop, at: time)
    advance(.rotate, beginsIf: abs(hand.rotation) >= Self.rotationSlop, at: time)
  }

  /// While a button `showsPressed`, lifting the finger is a tap however far it slid, unless it was another gesture.
  mutating func up(_ id: FingerID, time: Double, showsPressed: Bool = false) {
    expire(at: time)
    guard let index = hand.index(of: id) else { return }
    if hand.fingers.count == 1 {
      let isTap = isStill || (showsPressed && !hasRecognized)
      let mayBeSwipe = !hand.hadSeveralFingers && !hasClaim
      finish(.ended, at: time) { _ in true }
      let isSwipe = mayBeSwipe && swipe(at: time)
      if isTap, !isSwipe { tap(at: time) }
    } else if index < 2 {
      finish(.ended, at: time) { $0 == .pinch || $0 == .rotate }
    }
    hand.remove(index)
  }

  /// Cancels what is under way. The fingers are still followed, but give no more gestures until `wanted` is set again.
  mutating func cancel(at time: Double) {
    releaseHeldTap(at: time)
    finish(.cancelled, at: time) { _ in true }
    wanted = []
  }

  private mutating func tap(at time: Double) {
    if heldTap != nil {
      heldTap = nil
      reports.append(report(.doubleTap, .ended, at: time))
    } else if wanted.contains(.doubleTap) {
      heldTap = report(.tap, .ended, at: time)
    } else if wanted.contains(.tap) {
      reports.append(report(.tap, .ended, at: time))
    }
  }

  private mutating func releaseHeldTap(at time: Double) {
    guard var tap = heldTap else { return }
    heldTap = nil
    tap.time = time
    if wanted.contains(.tap) { reports.append(tap) }
  }

  /// Returns whether the stroke was one.
  private mutating func swipe(at time: Double) -> Bool {
    let stroke = hand.translation
    guard wanted.contains(.swipe), stroke.length >= Self.swipeDistance else { return false }
    let speed = hand.velocity(at: time).dot(stroke) / stroke.length
    guard speed >= Self.swipeSpeed || time - hand.startTime <= Self.flickDuration else { return false }
    var swipe = report(.swipe, .ended, at: time)
    swipe.direction = stroke.isHorizontal ? (stroke.x > 0 ? .right : .left) : (stroke.y > 0 ? .down : .up)
    reports.append(swipe)
    return true
  }

  private mutating func advance(_ gesture: Gesture, beginsIf begins: Bool, at time: Double) {
    if running.contains(gesture) {
      reports.append(report(gesture, .changed, at: time))
    } else if begins, wanted.contains(gesture) {
      running.append(gesture)
      hasRecognized = true
      reports.append(report(gesture, .began, at: time))
    }
  }

  private mutating func finish(_ state: GestureReport.State, at time: Double, where isOver: (Gesture) -> Bool) {
    for gesture in running where isOver(gesture) { reports.append(report(gesture, state, at: time)) }
    running.removeAll(where: isOver)
  }

  private func report(_ gesture: Gesture, _ state: GestureReport.State, at time: Double) -> GestureReport {
    var report = GestureReport(gesture: gesture, state: state, time: time, point: hand.center)
    switch gesture {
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

extension Point {
  var isHorizontal: Bool { abs(x) > abs(y) }
}
