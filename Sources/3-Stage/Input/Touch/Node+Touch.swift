import Geometry
import Layers
import Stage
import Wire

extension Node {
  /// In seconds: short enough that perspective does not bend a stroke.
  private static let velocityInterval: Double = 0x1p-10

  var gestures: [GestureRule] { if case .gestures(let list) = model[object: .gestures] { list } else { [] } }

  var draggable: Draggable? {
    if case .draggable(let rule, _) = model[object: .draggable], rule.isEnabled, !isRoot { rule } else { nil }
  }

  var sendsKey: KeyInput? { if case .key(let input) = model[object: .sendsKey] { input } else { nil } }
  var isInteractionEnabled: Bool { model.flag(.userInteractionEnabled) }

  var takesTouches: Bool { hasTouchRules || model.isFocusable }

  /// Whether it has a use for touches besides getting the focus.
  var hasTouchRules: Bool {
    model.type == .scroll || model[object: .gestures] != .none || model[object: .pressed] != .none || draggable != nil
      || sendsKey != nil
  }

  /// The gestures that a touch which begins at this point of the output can become. The more particular come first.
  func gestures(forTouchAt point: Point) -> [GestureRule] {
    let listed = gestures.filter { isNear($0.edge, point) }
    var rules = listed.filter { !$0.isPlain } + listed.filter(\.isPlain)
    let answersTap = model.isFocusable || sendsKey != nil || draggable?.toggles == true
    if answersTap, !rules.contains(where: \.isSingleTap) { rules.append(.activation) }
    if isSurface { rules.append(.windowTouch) }
    if model.isField, draggable == nil { rules.append(.selection) }
    if case .key(let key) = sendsKey, !key.isModifier, !rules.contains(where: { $0.type == .longPress }) {
      rules.append(.keyHold)
    }
    return rules
  }

  func draggable(forTouchAt point: Point) -> Draggable? { draggable.flatMap { isNear($0.edge, point) ? $0 : nil } }

  /// Tells whether a stroke on the output near `point` is mainly horizontal in the parent.
  func mainAxis(at point: Point) -> (Point) -> Bool { { self.surroundings.vector($0, at: point).isHorizontal } }

  private func isNear(_ edge: TouchEdge?, _ onOutput: Point) -> Bool {
    guard let edge else { return true }
    return point(onOutput).map { edge.isNear($0, in: shown.bounds) } ?? false
  }

  /// Itself and its ancestors.
  var lineage: UnfoldFirstSequence<Node> { sequence(first: self, next: \.parent) }
  /// Innermost first, itself included.
  var enclosingScrolls: [Node] { lineage.filter { $0.model.type == .scroll } }
  /// A layer that is fading out is still drawn, but already counts as hidden.
  var isOutOfTouch: Bool { lineage.contains { $0.model.flag(.hidden) || !$0.isInteractionEnabled } }
  /// The layer whose coordinates its position is in. For a root, that is the root itself.
  var surroundings: Node { isRoot ? self : parent ?? self }

  /// A point of the output in this layer, unless the layer is collapsed or the point is beyond its horizon.
  func point(_ onOutput: Point) -> Point? {
    projection().inverse?.project(onOutput).flatMap { $0.length < JSON.largestMagnitude ? $0 : nil }
  }

  /// A stroke on the output that ends at `end`, in this layer.
  func vector(_ stroke: Point, at end: Point) -> Point {
    guard let from = point(end - stroke), let to = point(end) else { return .zero }
    return to - from
  }

  /// A velocity on the output in this layer.
  func velocity(_ onOutput: Point, at point: Point) -> Point {
    vector(onOutput * Self.velocityInterval, at: point) / Self.velocityInterval
  }
}
