import Geometry
import Layers
import Stage

/// An ancestor of a touched layer that has `includesSublayers`, and so may take the touch over.
struct Watcher {
  let node: Node
  var recognizer: Recognizer = Recognizer()
  /// Nil once the touch can no longer drag it.
  var drag: Draggable?

  var followsStroke: Bool { recognizer.followsStroke || dragsAlongStroke }

  var dragsAlongStroke: Bool {
    drag?.axis.includes(isHorizontal: recognizer.isHorizontal(recognizer.hand.translation)) == true
  }

  func claims(_ rule: GestureRule) -> Bool {
    rule.isMovement ? followsStroke : recognizer.wanted.contains(where: rule.isRival)
  }
}

/// The ancestors that watch one touch, innermost first. Each follows the fingers with a recognizer of its own.
struct Watchers {
  /// What an ancestor makes of a step of the touch.
  enum Outcome {
    /// It takes the touch. Its recognizer is as it was before the step.
    case takeover(Watcher, drags: Bool)
    /// It has recognised taps or a swipe, which are over already.
    case gestures([GestureReport], of: Node)
  }

  private var all: [Watcher] = []

  var isIdle: Bool { all.allSatisfy(\.recognizer.isIdle) }
  var hasDeadline: Bool { all.contains { $0.recognizer.deadline != nil } }
  var followsStroke: Bool { all.contains(where: \.followsStroke) }
  var mayTakeMovement: Bool { all.contains { $0.drag != nil || $0.recognizer.wanted.contains(where: \.isMovement) } }

  /// Whether a further finger on `node` belongs to a gesture of an ancestor.
  func wantFinger(on node: Node) -> Bool {
    all.contains { node.isWithin($0.node) && $0.recognizer.wanted.contains(where: \.needsSeveralFingers) }
  }

  /// For a first finger at `point`. An ancestor keeps the taps that it has counted.
  mutating func begin(above target: Node?, at point: Point) {
    let old = all
    all = (target?.lineage.dropFirst().map(\.self) ?? []).compactMap { node in
      let rules = node.gestures(forTouchAt: point).filter(\.includesSublayers)
      let drag = node.draggable(forTouchAt: point).flatMap { $0.includesSublayers ? $0 : nil }
      guard drag != nil || !rules.isEmpty else { return nil }
      var watcher = old.first { $0.node === node } ?? Watcher(node: node)
      watcher.recognizer.wanted = rules
      watcher.recognizer.isHorizontal = node.mainAxis(at: point)
      watcher.drag = drag
      return watcher
    }
  }

  mutating func removeAll() { all = [] }

  /// Does something that reports nothing to every recognizer.
  mutating func follow(_ step: (inout Recognizer) -> Void) {
    for index in all.indices { step(&all[index].recognizer) }
  }

  /// Takes every recognizer a step further. `isClaimed` tells whether a layer inside an ancestor keeps a gesture.
  mutating func advance(
    by step: (inout Recognizer) -> Void, isClaimed: (GestureRule, _ inside: Node) -> Bool
  ) -> Outcome? {
    var outcome: Outcome?
    for index in all.indices {
      let watcher = all[index]
      func isFree(_ rule: GestureRule) -> Bool {
        outcome == nil && !isClaimed(rule, watcher.node) && !all[..<index].contains { $0.claims(rule) }
      }
      var recognizer = watcher.recognizer
      step(&recognizer)
      let reports = exchange(&recognizer.reports, with: [])
      let startsDrag = watcher.drag != nil && watcher.recognizer.hand.hasMoved
      let drags = startsDrag && watcher.dragsAlongStroke && isFree(GestureRule(.pan))
      if drags || reports.contains(where: { $0.state == .began && isFree($0.rule) }) {
        all.removeFirst(index + 1)
        return .takeover(watcher, drags: drags)
      }
      for report in reports where report.state == .began { recognizer.withdraw(report.rule) }
      let finished = reports.filter { $0.state == .ended && isFree($0.rule) }
      if !finished.isEmpty { outcome = .gestures(finished, of: watcher.node) }
      all[index].recognizer = recognizer
      if startsDrag { all[index].drag = nil }
    }
    return outcome
  }
}

extension GestureRule {
  var isMovement: Bool { type == .pan || type == .swipe }
  var isTransform: Bool { type == .pinch || type == .rotate }

  /// Whether the two rules are about the same touches, so that only the inner layer can have them.
  func isRival(of other: GestureRule) -> Bool {
    if isTransform { return other.isTransform }
    return fingers ?? 1 == other.fingers ?? 1
      && (isTap ? other.isTap && tapCount == other.tapCount : type == other.type)
  }
}
