/// What a rasteriser needs to know of a path before it draws.
extension Path {
  /// A box around a stroke that reaches `radius` to each side, with the tips of its miters if it has any.
  public func strokeBounds(radius: Double, cap: LineCap, miterLimit: Double?) -> Rect {
    var box = Rect.null
    func addMiter(from before: PathPiece, to after: PathPiece, limit: Double) {
      let (incoming, outgoing) = (before.tangent(at: 1), after.tangent(at: 0))
      let ratio = 2 / (incoming + outgoing).length
      let outward = incoming - outgoing
      guard ratio <= limit * 1.05, outward.length > 0 else { return }
      box = box.union(before.end + outward * (radius * ratio / outward.length))
    }
    forEachSubpath { subpath in
      box = box.union(subpath.bounds.outset(by: cap == .square ? radius * (2.0).squareRoot() : radius))
      guard let miterLimit else { return }
      var first: PathPiece?
      var last: PathPiece?
      subpath.forEachDrawnPiece { piece in
        guard piece.hullLength > 0 else { return }
        if let last { addMiter(from: last, to: piece, limit: miterLimit) } else { first = piece }
        last = piece
      }
      if subpath.isClosed, let first, let last { addMiter(from: last, to: first, limit: miterLimit) }
    }
    return box
  }

  /// At least the length, and quicker to find.
  public var hullLength: Double {
    var length = 0.0
    forEachSubpath { $0.forEachDrawnPiece { length += $0.hullLength } }
    return length
  }

  /// Short paths that together cover this one. Neighbours share a segment, so that every join is in one of them.
  public func parts(ofAtMost count: Int) -> [Path] {
    subpaths.flatMap { subpath in
      guard subpath.pieces.count > count else { return [Path(segments: subpath.segments)] }
      let pieces = subpath.drawn + subpath.pieces.prefix(subpath.isClosed ? 1 : 0)
      return stride(from: 0, to: pieces.count - 1, by: count - 1).map { first in
        Path(segments: Subpath(Array(pieces[first...].prefix(count))).segments)
      }
    }
  }

  /// A path that is the same inside `window` and winds the same around it, but never leaves `limit`, which must
  /// hold the window with room to spare.
  public func confined(to limit: Rect, keeping window: Rect) -> Path {
    func clamped(_ point: Point) -> Point {
      Point(point.x.clamped(limit.minX, limit.maxX), point.y.clamped(limit.minY, limit.maxY))
    }
    var kept: [Segment] = []
    func add(_ piece: PathPiece, depth: Int) {
      let hull = Rect.null.union(piece.start).union(piece.first).union(piece.second).union(piece.end)
      if limit.contains(hull) {
        kept.append(piece.segment)
      } else if hull.intersects(window), depth < 40 {
        add(piece.part(from: 0, to: 0.5), depth: depth + 1)
        add(piece.part(from: 0.5, to: 1), depth: depth + 1)
      } else {
        kept.append(.line(clamped(piece.end)))
      }
    }
    for subpath in subpaths {
      kept.append(.move(clamped(subpath.start)))
      for piece in subpath.drawn { add(piece, depth: 0) }
      if subpath.isClosed { kept.append(.close) }
    }
    return Path(segments: kept)
  }
}
