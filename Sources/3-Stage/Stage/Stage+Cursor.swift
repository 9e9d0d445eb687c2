import Geometry
import Layers

// The pointer's arrow: a layer in front of all scenes that belongs to none, so no client can reach it.
extension Stage {
  /// Beyond any `zPosition` that a client can give a root.
  private static let cursorDepth: Double = 1e16
  private static let cursorLineWidth: Double = 1.5
  private static let arrow: SharedPath = {
    let corners = [(0, 17), (4.2, 13.2), (7.2, 19.8), (10, 18.6), (7.1, 12.2), (12.6, 12.2)]
    return SharedPath(Path(segments: [.move(.zero)] + corners.map { .line(Point($0, $1)) } + [.close]))
  }()

  /// Puts the arrow's tip at `point`. Pass the node that the last call returned.
  public func showCursor(_ previous: Node?, at point: Point, on screen: Node) -> Node {
    let node = previous ?? makeCursor()
    if node.parent !== screen {
      node.detach()
      screen.insert(node, below: nil)
    }
    node.shown.vectors[Property.position.slot].lowHalf = SIMD2(point.x, point.y)
    node.mark(.placement)
    return node
  }

  public func hideCursor(_ node: Node) { node.detach() }

  private func makeCursor() -> Node {
    var values = LayerValues(.shape)
    values[object: .path] = .outline(Self.arrow)
    values[.whole(.strokeColor)] = .vector(SIMD4(1, 1, 1, 1))
    values[.whole(.lineWidth)] = .vector(SIMD4(Self.cursorLineWidth, 0, 0, 0))
    values[.whole(.zPosition)] = .vector(SIMD4(Self.cursorDepth, 0, 0, 0))
    return makeNode(values)
  }
}
