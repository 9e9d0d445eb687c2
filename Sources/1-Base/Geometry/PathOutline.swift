/// A subpath as straight lines. A closed one does not repeat its first point.
public struct Polyline: Hashable, Sendable {
  public var points: [Point]
  public var isClosed: Bool
}

extension Path {
  /// Clockwise from the top left.
  public init(rect: Rect) {
    self.init(segments: [.move(rect.corner(0))] + (1...3).map { .line(rect.corner($0)) } + [.close])
  }

  /// The smallest rectangle around the outline, or `null` if nothing is drawn.
  public var bounds: Rect { subpaths.reduce(.null) { $0.union($1.bounds) } }

  /// Lines that stay within `tolerance` of the outline.
  public func flattened(tolerance: Double) -> [Polyline] {
    subpaths.map { subpath in
      var points = [subpath.start]
      for piece in subpath.pieces {
        let steps = piece.stepCount(tolerance: tolerance)
        for step in 1...steps { points.append(piece.point(at: Double(step) / Double(steps))) }
      }
      if subpath.isClosed, points.count > 1, points.last == points.first { points.removeLast() }
      return Polyline(points: points, isClosed: subpath.isClosed)
    }
  }

  /// Whether filling the path would cover `point`.
  public func contains(_ point: Point, rule: FillRule = .nonZero) -> Bool {
    var winding = 0
    func cross(_ a: Point, _ b: Point) {
      guard (a.y <= point.y) != (b.y <= point.y) else { return }
      let direction = b.y > a.y ? 1 : -1
      if (b - a).cross(point - a) * Double(direction) > 0 { winding += direction }
    }
    for subpath in subpaths {
      for piece in subpath.pieces {
        // From outside a curve's box, its chord winds as the curve does.
        let steps = piece.bounds.contains(point) ? piece.stepCount(tolerance: 0.01) : 1
        for step in 0..<steps {
          cross(piece.point(at: Double(step) / Double(steps)), piece.point(at: Double(step + 1) / Double(steps)))
        }
      }
      cross(subpath.end, subpath.start)
    }
    return rule == .nonZero ? winding != 0 : winding % 2 != 0
  }

  /// The part between two fractions of the whole length. A subpath that is kept whole stays closed.
  public func trimmed(from start: Double, to end: Double) -> Path {
    if start <= 0, end >= 1 { return self }
    guard start < end else { return Path() }
    let measured = subpaths.map { (subpath: $0, measure: PathMeasure(pieces: $0.drawn)) }
    let total = measured.reduce(0) { $0 + $1.measure.length }
    let (low, high) = (start * total, end * total)
    var kept: [Segment] = []
    var travelled = 0.0
    for (subpath, measure) in measured {
      let (begins, ends) = (travelled, travelled + measure.length)
      travelled = ends
      if low <= begins, ends <= high {
        kept += subpath.segments
      } else if low < ends, begins < high {
        let pieces = measure.pieces(from: (low - begins) / measure.length, to: (high - begins) / measure.length)
        if !pieces.isEmpty { kept += Subpath(pieces).segments }
      }
    }
    return Path(segments: kept)
  }
}
