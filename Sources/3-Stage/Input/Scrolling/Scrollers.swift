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

  var isGliding: Bool { busy.contains(where: \.isGliding) }

  func existing(for node: Node) -> Scroller? { byNode[node.serial] }

  func scroller(for node: Node) -> Scroller {
    if let known = existing(for: node) { return known }
    let scroller = Scroller(node)
    busy.append(scroller)
    byNode[node.serial] = scroller
    return scroller
  }

  func forget(_ node: Node) {
    if byNode.removeValue(forKey: node.serial) != nil { busy.removeAll { $0.node === node } }
  }

  func present(in stage: Stage) {
    for scroller in busy { scroller.present(in: stage) }
  }

  func didSample(in stage: Stage) {
    for scroller in busy {
      scroller.didSample(in: stage)
      if scroller.isIdle { byNode[scroller.node.serial] = nil }
    }
    busy.removeAll(where: \.isIdle)
  }

  /// The scroll layer around `node` that suits a `stroke` at `point`, both on the output: the innermost with room along
  /// the stroke's main axis, else the innermost on that axis, else, unless `sameAxisOnly`, the innermost of all.
  func choose(around node: Node, for stroke: Point, at point: Point, sameAxisOnly: Bool) -> Node? {
    var best: (node: Node, fit: Fit)?
    for candidate in node.enclosingScrolls where existing(for: candidate)?.isDragged != true {
      let axes = candidate.scrollAxes
      let offset = candidate.scrollOffset
      let change = -candidate.vector(stroke, at: point)
      let (axis, from, toward) = change.isHorizontal ? (axes.x, offset.x, change.x) : (axes.y, offset.y, change.y)
      let isFallback = !sameAxisOnly && (axes.x.scrolls || axes.y.scrolls)
      let fit: Fit =
        axis.hasRoom(from: from, toward: toward) ? .hasRoom : axis.scrolls ? .atItsEnd : isFallback ? .otherAxis : .none
      if fit > best?.fit ?? Fit.none { best = (candidate, fit) }
    }
    return best?.node
  }
}
