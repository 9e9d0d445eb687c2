import Geometry
import Layers
import Stage
import Wire

extension Node {
  /// In seconds: short enough that perspective does not bend a stroke.
  private static let velocityInterval: Double = 0x1p-10

  var gestures: [Gesture] { if case .gestures(let list) = model[object: .gestures] { list } else { [] } }

  var draggable: Draggable? {
    if case .draggable(let rule, _) = model[object: .draggable], rule.isEnabled, !isRoot { rule } else { nil }
  }

  var takesTouches: Bool {
    model.type == .scroll || model[object: .gestures] != .none || model[object: .pressed] != .none || draggable != nil
  }

  /// Itself and its ancestors.
  var lineage: UnfoldFirstSequence<Node> { sequence(first: self, next: \.parent) }
  /// Innermost first, itself included.
  var enclosingScrolls: [Node] { lineage.filter { $0.model.type == .scroll } }
  /// A layer that is fading out is still drawn, but already counts as hidden.
  var isHiddenInModel: Bool { lineage.contains { $0.model.flag(.hidden) } }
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
