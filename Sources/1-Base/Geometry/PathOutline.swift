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
  public var bounds: Rect {
    var box = Rect.null
    forEachSubpath { box = box.union($0.bounds) }
    return box
  }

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
    var result = Path()
    trim(from: start, to: end, into: &result)
    return result
  }

  /// The same, in the storage of `result`.
  public func trim(from start: Double, to end: Double, into result: inout Path) {
    result.segments.removeAll(keepingCapacity: true)
    appendPart(from: start, to: end, to: &result)
  }

  func appendPart(from start: Double, to end: Double, to result: inout Path) {
    if start <= 0, end >= 1 { return result.segments.append(contentsOf: segments) }
    guard start < end else { return }
    var total = 0.0
    forEachSubpath { total += $0.length }
    let (low, high) = (start * total, end * total)
    var travelled = 0.0
    forEachSubpath { subpath in
      let begins = travelled
      travelled += subpath.length
      if low <= begins, travelled <= high {
        result.segments.append(.move(subpath.start))
        result.segments.append(contentsOf: subpath.segments)
        if subpath.isClosed { result.segments.append(.close) }
      } else if low < travelled, begins < high {
        result.append(subpath, from: low - begins, to: high - begins)
      }
    }
  }

  /// Appends what lies between two distances along `subpath`, as an open subpath.
  private mutating func append(_ subpath: SubpathSlice, from low: Double, to high: Double) {
    let countBefore = segments.count
    var travelled = 0.0
    subpath.forEachDrawnPiece { piece in
      let length = piece.length()
      defer { travelled += length }
      let first = piece.parameter(atShare: ((low - travelled) / length).clamped(0, 1))
      let last = piece.parameter(atShare: ((high - travelled) / length).clamped(0, 1))
      guard first < last else { return }
      let part = piece.part(from: first, to: last)
      if segments.count == countBefore { segments.append(.move(part.start)) }
      segments.append(part.segment)
    }
  }
}
