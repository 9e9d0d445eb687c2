import Geometry
import Glibc

/// Moves a contour outward by a distance. An open one becomes the outline around it.
struct PathOffset {
  /// A curve is cut into so many parts, each of which is flat enough to be moved by its ends.
  private static let partsPerCurve: Int = 4
  /// The most vertices that one becomes.
  static let growth: Int = 2 * (partsPerCurve + 3)
  /// Directions whose cross product is below this count as parallel.
  private static let parallel: Double = 1e-3

  let distance: Double
  let join: LineJoin
  let miterLimit: Double

  func apply(to contour: Contour) -> Contour {
    guard distance != 0 else { return contour }
    let arcs = (contour.arcs + (contour.isClosed ? [] : contour.reversed.arcs)).filter { $0.direction(at: 0) != .zero }
    var vertices: [Contour.Vertex] = []
    for index in arcs.indices {
      let (before, arc) = (arcs[(index + arcs.count - 1) % arcs.count], arcs[index])
      vertices += corner(between: before, arc)
      guard !arc.isStraight else { continue }
      vertices += (1..<Self.partsPerCurve).map { vertex(of: arc, at: Double($0) / Double(Self.partsPerCurve)) }
    }
    return Contour(vertices: vertices, isClosed: true)
  }

  private func side(of direction: Point) -> Point { Point(direction.y, -direction.x) * distance }

  private func moved(_ arc: Arc, at t: Double) -> Point { arc.point(at: t) + side(of: arc.direction(at: t)) }

  /// Its handles reach a third of the way to its neighbours.
  private func vertex(of arc: Arc, at t: Double) -> Contour.Vertex {
    let point = moved(arc, at: t)
    guard !arc.isStraight else { return Contour.Vertex(point: point) }
    func handle(toward step: Double) -> Point {
      let neighbour = moved(arc, at: (t + step / Double(Self.partsPerCurve)).clamped(0, 1))
      return arc.direction(at: t) * (step * (neighbour - point).length / 3)
    }
    return Contour.Vertex(point: point, inward: handle(toward: -1), outward: handle(toward: 1))
  }

  private func corner(between before: Arc, _ after: Arc) -> [Contour.Vertex] {
    var (end, start) = (vertex(of: before, at: 1), vertex(of: after, at: 0))
    let (incoming, outgoing) = (before.direction(at: 1), after.direction(at: 0))
    let (sine, cosine) = (incoming.cross(outgoing), incoming.dot(outgoing))
    let tip = after.start + (side(of: incoming) + side(of: outgoing)) / max(1 + cosine, Self.parallel)
    let isOuter = abs(sine) < Self.parallel ? cosine < 0 : sine * distance > 0
    // On the inner side the two are cut off where they cross.
    guard isOuter else { return [Contour.Vertex(point: tip, inward: end.inward, outward: start.outward)] }
    switch join {
    case .miter where 2 <= miterLimit * miterLimit * (1 + cosine): return [end, Contour.Vertex(point: tip), start]
    case .miter, .bevel: return [end, start]
    case .round:
      let handle = abs(distance) * tan(atan2(abs(sine), cosine) / 4) * 4 / 3
      end.outward = incoming * handle
      start.inward = -outgoing * handle
      return [end, start]
    }
  }
}

extension Arc {
  fileprivate var isStraight: Bool { first == start && second == end }
}
