import KernelRecords

// Antialiasing by the distance to the edge, as in the GL renderer's shader.
extension Outline {
  /// Nearer than this to the centre of a corner, the direction to the edge is taken along an axis.
  @inline(__always) private static var leastReach: Float { 0.01 }
  /// Keeps a power's base positive.
  @inline(__always) private static var leastBase: Float { 0.0001 }

  /// Visits the span's edge groups with their coverage, as shares.
  @inline(__always) func measure(_ span: Span, row: Float, visit: (Int, Shorts) -> Void) {
    switch kind {
    case .sharp: span.forEachEdgeGroup { visit($0, sharpCoverage(at: $1, row: row).share) }
    case .round: span.forEachEdgeGroup { visit($0, roundCoverage(at: $1, row: row).share) }
    case .general: span.forEachEdgeGroup { visit($0, generalCoverage(at: $1, row: row).share) }
    }
  }

  /// It is right for a rectangle thinner than a pixel too.
  @inline(__always) private func sharpCoverage(at columns: Floats, row: Float) -> Floats {
    let half = Floats(all: 0.5)
    @inline(__always) func between(_ side: Linear, _ opposite: Linear) -> Floats {
      (minimum(side.values(at: columns, row: row), half) + minimum(opposite.values(at: columns, row: row), half))
        .positivePart
    }
    return between(left, right) * between(top, bottom)
  }

  @inline(__always) private func roundCoverage(at columns: Floats, row: Float) -> Floats {
    @inline(__always) func past(_ side: Linear, _ opposite: Linear) -> Floats {
      (radii.x - minimum(side.values(at: columns, row: row), opposite.values(at: columns, row: row))).positivePart
    }
    let x = past(left, right)
    let y = past(top, bottom)
    return (radii.x + 0.5) - (x * x + y * y).root
  }

  @inline(__always) private func generalCoverage(at columns: Floats, row: Float) -> Floats {
    let weights = weight.values(at: columns, row: row)
    let scale = Floats(all: 1) / weights
    let fromLeft = left.values(at: columns, row: row) * scale
    let fromRight = right.values(at: columns, row: row) * scale
    let fromTop = top.values(at: columns, row: row) * scale
    let fromBottom = bottom.values(at: columns, row: row) * scale
    let isRight = fromRight.isLess(than: fromLeft)
    let radius = select(
      fromBottom.isLess(than: fromTop), select(isRight, Floats(all: radii.w), else: Floats(all: radii.z)),
      else: select(isRight, Floats(all: radii.y), else: Floats(all: radii.x)))
    let edge = nearestEdge(
      pastX: radius - minimum(fromLeft, fromRight), pastY: radius - minimum(fromTop, fromBottom), radius: radius)

    /// The square of how much a side's distance changes from one pixel to the next.
    @inline(__always) func stretch(_ side: Linear, _ distance: Floats) -> Floats {
      let across = (side.perColumn - distance * weight.perColumn) * scale
      let down = (side.perRow - distance * weight.perRow) * scale
      return across * across + down * down
    }
    let squareX = edge.normalX * edge.normalX
    let squareY = edge.normalY * edge.normalY
    let pixelsPerUnit = ((squareX + squareY) / (squareX * stretch(left, fromLeft) + squareY * stretch(top, fromTop)))
      .root
    let outer = (0.5 - edge.distance * pixelsPerUnit).clamped(to: 1)
    let inner = (0.5 - (edge.distance + border) * pixelsPerUnit).clamped(to: 1)
    // What has a negative weight is behind the viewer.
    return select(Floats(all: 0).isLess(than: weights), outer - inner, else: Floats(all: 0))
  }

  /// The distance is negative inside, and the normal has any length. `pastX` and `pastY` count outward from the centre
  /// of the corner.
  @inline(__always) private func nearestEdge(pastX: Floats, pastY: Floats, radius: Floats)
    -> (distance: Floats, normalX: Floats, normalY: Floats)
  {
    let reach = maximum(pastX, pastY)
    let isOutside = Floats(all: Self.leastReach).isLess(than: reach)
    let towardSide = select(pastX.isLess(than: pastY), Floats(all: 0), else: Floats(all: 1))
    let rayX = select(isOutside, pastX.positivePart / reach, else: towardSide)
    let rayY = select(isOutside, pastY.positivePart / reach, else: 1 - towardSide)
    guard let exponent else { return (reach * (rayX * rayX + rayY * rayY).root - radius, rayX, rayY) }
    let normalX = (rayX + Self.leastBase).raised(to: exponent - 1)
    let normalY = (rayY + Self.leastBase).raised(to: exponent - 1)
    let sum = normalX * rayX + normalY * rayY
    let norm = sum.raised(to: 1 / exponent)
    let distance = (reach * norm - radius) * sum / (norm * (normalX * normalX + normalY * normalY).root)
    return (distance, normalX, normalY)
  }
}
