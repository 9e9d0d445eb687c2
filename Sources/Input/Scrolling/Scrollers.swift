import Geometry
import Scene

/// The scroll layers that are in use, and the choice between nested ones.
final class Scrollers {
  private var busy: [Scroller] = []

  var isGliding: Bool { busy.contains(where: \.isGliding) }

  func existing(for node: Node) -> Scroller? { busy.first { $0.node === node } }

  func scroller(for node: Node) -> Scroller {
    if let known = existing(for: node) { return known }
    busy.append(Scroller(node))
    return busy[busy.count - 1]
  }

  func forget(_ node: Node) { busy.removeAll { $0.node === node } }

  func present(in stage: Stage) {
    for scroller in busy { scroller.present(in: stage) }
    busy.removeAll(where: \.isIdle)
  }

  /// The scroll layer around `node` that suits a `stroke` at `point`, both on the output: the innermost with room along
  /// the stroke's main axis, else the innermost on that axis, else, unless `sameAxisOnly`, the innermost of all.
  func choose(around node: Node, for stroke: Point, at point: Point, sameAxisOnly: Bool) -> Node? {
    var best: (node: Node, fit: Int)?
    for candidate in node.enclosingScrolls where existing(for: candidate)?.isDragged != true {
      let (axes, offset, change) = (candidate.scrollAxes, candidate.scrollOffset, -candidate.vector(stroke, at: point))
      let (axis, from, toward) = change.isHorizontal ? (axes.x, offset.x, change.x) : (axes.y, offset.y, change.y)
      let isFallback = !sameAxisOnly && (axes.x.scrolls || axes.y.scrolls)
      let fit = axis.hasRoom(from: from, toward: toward) ? 3 : axis.scrolls ? 2 : isFallback ? 1 : 0
      if fit > best?.fit ?? 0 { best = (candidate, fit) }
    }
    return best?.node
  }
}
