/// A subpath where it lies in its path. Unlike `Subpath` it allocates nothing, so a frame can use it.
struct SubpathSlice {
  let start: Point
  /// Its lines and curves.
  let segments: ArraySlice<Path.Segment>
  let isClosed: Bool

  var bounds: Rect {
    var box = Rect.null.union(start)
    forEachPiece { box = box.union($0.bounds) }
    return box
  }

  var length: Double {
    var length = 0.0
    forEachDrawnPiece { length += $0.length() }
    return length
  }

  /// Returns where the last piece ends.
  @discardableResult func forEachPiece(_ visit: (PathPiece) -> Void) -> Point {
    var current = start
    for segment in segments {
      switch segment {
      case .line(let end):
        visit(.line(current, end))
        current = end
      case .curve(let first, let second, let end):
        visit(PathPiece(start: current, first: first, second: second, end: end))
        current = end
      case .move, .close: break
      }
    }
    return current
  }

  /// Visits the pieces, and then the line that closes them.
  func forEachDrawnPiece(_ visit: (PathPiece) -> Void) {
    let end = forEachPiece(visit)
    if isClosed, let line = PathPiece.closing(from: end, to: start) { visit(line) }
  }
}

extension Path {
  /// Leaves out those that are a `move` alone.
  func forEachSubpath(_ visit: (SubpathSlice) -> Void) {
    var start = Point.zero
    var first = 0
    func finish(at index: Int, isClosed: Bool) {
      if isClosed || index > first {
        visit(SubpathSlice(start: start, segments: segments[first..<index], isClosed: isClosed))
      }
      first = index + 1
    }
    for index in segments.indices {
      switch segments[index] {
      case .move(let point):
        finish(at: index, isClosed: false)
        start = point
      case .close: finish(at: index, isClosed: true)
      case .line, .curve: break
      }
    }
    finish(at: segments.count, isClosed: false)
  }
}
