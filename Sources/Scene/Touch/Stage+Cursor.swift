import Geometry

// The pointer's arrow: a layer in front of all scenes that belongs to none, so no client can reach it.
extension Stage {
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
    values[.whole(.lineWidth)] = .vector(SIMD4(1.5, 0, 0, 0))
    // Beyond any value that a client can give a root.
    values[.whole(.zPosition)] = .vector(SIMD4(1e16, 0, 0, 0))
    return makeNode(values)
  }
}
