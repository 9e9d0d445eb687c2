import Geometry
import Layers
import Stage

/// Shows the sticky sublayers of one scroll layer at its leading edge. Their model positions stay as they are.
struct StickyHeaders {
  private struct Header {
    let node: Node
    /// Along the axis, and growing away from the leading edge.
    var start: Double = 0
    var length: Double = 0
    var displacement: Point = .zero
  }

  /// Set this when a sublayer may have become sticky, or ceased to be.
  var isStale: Bool = false
  private var headers: [Header] = []

  var isEmpty: Bool { headers.isEmpty && !isStale }

  /// Call this whenever the nodes have been sampled.
  mutating func place(in scroll: Node, on stage: Stage) {
    if exchange(&isStale, with: false) { collect(in: scroll, on: stage) }
    guard !headers.isEmpty else { return }
    let isSideways = scroll.model.scrollsSideways
    let isReversed = isSideways && scroll.isRightToLeft
    let view = scroll.shown.insets(.contentInset).applied(to: scroll.shown.bounds)
    let edge = (isReversed ? -view.maxX : isSideways ? view.minX : view.minY) / scroll.shown.zoom

    // The header at the edge, the one that it has pushed out, and the one that will push it out.
    var previous = -Double.infinity
    var current = -Double.infinity
    var next = Double.infinity
    for index in headers.indices {
      let node = headers[index].node
      let frame = stage.undisplace(node)
      let isPresent = node.parent === scroll && !node.model.flag(.hidden)
      let start = !isPresent ? .infinity : isReversed ? -(frame.x + frame.z) : isSideways ? frame.x : frame.y
      headers[index].start = start
      headers[index].length = isSideways ? frame.z : frame.w
      if start > edge {
        next = min(next, start)
      } else if start != current {
        previous = max(previous, min(current, start))
        current = max(current, start)
      }
    }
    for index in headers.indices {
      let header = headers[index]
      let stop = header.start == current ? next : header.start == previous ? current : -.infinity
      let distance = max(min(edge, stop - header.length) - header.start, 0)
      let displacement = isSideways ? Point(isReversed ? -distance : distance, 0) : Point(0, distance)
      stage.displace(header.node, by: displacement, previous: header.displacement)
      headers[index].displacement = displacement
    }
  }

  private mutating func collect(in scroll: Node, on stage: Stage) {
    for header in headers {
      _ = stage.undisplace(header.node)
      stage.displace(header.node, by: .zero, previous: header.displacement)
      if header.node.parent !== scroll || !header.node.model.flag(.sticky) { header.node.stacking = .normal }
    }
    headers = scroll.sublayers.filter { $0.model.flag(.sticky) }.map { Header(node: $0) }
    for header in headers { header.node.stacking = .sticky }
  }
}
