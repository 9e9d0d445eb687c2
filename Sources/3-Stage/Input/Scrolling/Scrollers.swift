import Geometry
import Layers
import Stage

/// The scroll layers that are in use, and the choice between nested ones.
final class Scrollers {
  /// How well a scroll layer suits a stroke, from worst to best.
  private enum Fit: Comparable { case none, otherAxis, atItsEnd, hasRoom }

  private var busy: [Scroller] = []
  /// The same, by the serial of the layer.
  private var byNode: [Int: Scroller] = [:]

  var needsFrames: Bool { busy.contains(where: \.needsFrames) }

  func existing(for node: Node) -> Scroller? { byNode[node.serial] }

  func scroller(for node: Node) -> Scroller {
    if let known = existing(for: node) { return known }
    let scroller = Scroller(node)
    busy.append(scroller)
    byNode[node.serial] = scroller
    return scroller
  }

  func forget(_ node: Node, in stage: Stage) {
    guard let scroller = byNode.removeValue(forKey: node.serial) else { return }
    scroller.end(in: stage)
    busy.removeAll { $0 === scroller }
  }

  /// For a layer that has come, gone or changed, and that is sticky or has been.
  func noteStickyChange(of node: Node) {
    if let parent = node.parent, parent.model.type == .scroll { scroller(for: parent).noteStickyChange() }
  }

  /// For a sticky layer that has another parent now. Which one it has left is not known.
  func noteStickyMove(of node: Node) {
    for scroller in busy { scroller.noteStickyChange() }
    noteStickyChange(of: node)
  }

  /// For a node that has been sampled between two frames.
  func placeHeaders(around node: Node, in stage: Stage) {
    node.parent.flatMap(existing)?.placeHeaders(in: stage)
  }

  func present(in stage: Stage) {
    for scroller in busy { scroller.present(in: stage) }
  }

  func didSample(in stage: Stage) {
    for scroller in busy {
      scroller.didSample(in: stage)
      if scroller.isDone { byNode[scroller.node.serial] = nil }
    }
    busy.removeAll(where: \.isDone)
  }

  /// Whether a scroll layer around `node` and inside `ancestor` has room for the stroke.
  func hasRoom(around node: Node, inside ancestor: Node, for stroke: Point, at point: Point) -> Bool {
    node.lineage.prefix { $0 !== ancestor }.contains {
      $0.model.type == .scroll && Self.fit(of: $0, for: stroke, at: point) == .hasRoom
    }
  }

  /// The scroll layer around `node` that suits a `stroke` at `point`, both on the output: the innermost with room along
  /// the stroke's main axis, else the innermost on that axis, else, unless `sameAxisOnly`, the innermost of all
  /// that has no directional lock.
  func choose(around node: Node, for stroke: Point, at point: Point, sameAxisOnly: Bool) -> Node? {
    var best: (node: Node, fit: Fit)?
    for candidate in node.enclosingScrolls where existing(for: candidate)?.isDragged != true {
      let fit = Self.fit(of: candidate, for: stroke, at: point)
      if fit > best?.fit ?? (sameAxisOnly ? Fit.otherAxis : Fit.none) { best = (candidate, fit) }
    }
    return best?.node
  }

  private static func fit(of scroll: Node, for stroke: Point, at point: Point) -> Fit {
    let axes = scroll.scrollAxes
    let offset = scroll.scrollOffset
    let change = -scroll.vector(stroke, at: point)
    let (axis, from, toward) = change.isHorizontal ? (axes.x, offset.x, change.x) : (axes.y, offset.y, change.y)
    if axis.scrolls { return axis.hasRoom(from: from, toward: toward) ? .hasRoom : .atItsEnd }
    return !scroll.model.flag(.directionalLock) && (axes.x.scrolls || axes.y.scrolls) ? .otherAxis : .none
  }
}
