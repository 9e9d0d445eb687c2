import Geometry

/// A subpath as Lottie has it: vertices with a handle to either side.
struct Contour {
  struct Vertex {
    var point: Point
    /// The control points before and after it, counted from the point.
    var inward: Point = .zero
    var outward: Point = .zero

    var isCorner: Bool { inward == .zero && outward == .zero }
  }

  /// The length of the handles that make a quarter of a circle of radius 1.
  static let circleHandle: Double = 0.5519

  var vertices: [Vertex]
  var isClosed: Bool

  /// The same contour from the same vertex, the other way round.
  var reversed: Contour {
    var turned = vertices.reversed().map { Vertex(point: $0.point, inward: $0.outward, outward: $0.inward) }
    if isClosed, let first = turned.popLast() { turned.insert(first, at: 0) }
    return Contour(vertices: turned, isClosed: isClosed)
  }

  /// The curve from each vertex to the next.
  var arcs: [Arc] {
    let ends = vertices.dropFirst() + vertices.prefix(isClosed ? 1 : 0)
    return zip(vertices, ends).map {
      Arc(start: $0.point, first: $0.point + $0.outward, second: $1.point + $1.inward, end: $1.point)
    }
  }
}

/// One cubic curve of a contour.
struct Arc {
  let start: Point
  let first: Point
  let second: Point
  let end: Point

  func point(at t: Double) -> Point { split(at: t).0.end }

  /// Of length 1, or zero for an arc that is a point. A handle that lies on its vertex has no say.
  func direction(at t: Double) -> Point {
    let (before, after) = split(at: t)
    let ahead = (after.first - after.start).unit ?? (after.second - after.start).unit ?? (after.end - after.start).unit
    if let ahead { return ahead }
    return (before.end - before.second).unit ?? (before.end - before.first).unit ?? (before.end - before.start).unit
      ?? .zero
  }

  func split(at t: Double) -> (Arc, Arc) {
    let (a, b, c) = (start.mixed(with: first, by: t), first.mixed(with: second, by: t), second.mixed(with: end, by: t))
    let (d, e) = (a.mixed(with: b, by: t), b.mixed(with: c, by: t))
    let middle = d.mixed(with: e, by: t)
    return (Arc(start: start, first: a, second: d, end: middle), Arc(start: middle, first: e, second: c, end: end))
  }
}

extension Path {
  /// Straight sides become curves too, so that a path keeps its structure while it is animated.
  init(_ contours: [Contour]) {
    self.init()
    for contour in contours {
      guard let first = contour.vertices.first else { continue }
      segments.append(.move(first.point))
      segments += contour.arcs.lazy.map { .curve($0.first, $0.second, $0.end) }
      if contour.isClosed { segments.append(.close) }
    }
  }

  var contours: [Contour] {
    var contours: [Contour] = []
    for segment in segments {
      if case .move(let point) = segment {
        contours.append(Contour(vertices: [Contour.Vertex(point: point)], isClosed: false))
      }
      if !contours.isEmpty { contours[contours.count - 1].append(segment) }
    }
    return contours
  }

  /// The points stay bounded, however many transforms are applied in turn.
  func transformed(by matrix: Projection) -> Path {
    Path(segments: segments.map { $0.mapPoints { Point(matrix.lift($0).x, matrix.lift($0).y) } }).clampedToRange
  }
}

extension Contour {
  fileprivate mutating func append(_ segment: Path.Segment) {
    let last = vertices.count - 1
    switch segment {
    case .move: break
    case .line(let end): vertices.append(Vertex(point: end))
    case .curve(let first, let second, let end):
      vertices[last].outward = first - vertices[last].point
      vertices.append(Vertex(point: end, inward: second - end))
    case .close:
      isClosed = true
      if last > 0, vertices[last].point == vertices[0].point { vertices[0].inward = vertices.removeLast().inward }
    }
  }
}
