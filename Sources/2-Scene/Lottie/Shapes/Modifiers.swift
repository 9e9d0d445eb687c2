import Geometry
import Glibc
import Wire

// The modifiers that reshape each path by itself.
extension Scope {
  /// `growth` bounds by what factor it multiplies the vertices.
  struct Modifier {
    let sources: [any AnySignal]
    let growth: (_ frame: Double) -> Int
    let reshape: (Contour, _ frame: Double) -> Contour
  }

  private static let mostRidges: Double = 100
  private static let smoothPoints: Int = 2

  /// Nil for an item that is no such modifier.
  func modifier(_ item: JSON) -> Modifier? {
    switch item.text("ty") {
    case "rd":
      let radius = number(item["r"])
      return Modifier(
        sources: [radius], growth: { _ in 2 },
        reshape: { radius.constant == 0 ? $0 : $0.rounded(by: max(radius[$1], 0)) })
    case "pb":
      let amount = number(item["a"])
      return Modifier(sources: [amount], growth: { _ in 1 }, reshape: { $0.bloated(by: amount[$1].share) })
    case "zz":
      let (size, kind) = (number(item["s"]), number(item["pt"], or: 1))
      let ridges = number(item["r"]).map { Int(nearest: $0.clamped(0, Self.mostRidges)) }
      return Modifier(
        sources: [size, ridges, kind], growth: { ridges[$0] + 1 },
        reshape: {
          $0.zigZagged(size: size[$1], ridges: ridges[$1], isSmooth: Int(nearest: kind[$1]) == Self.smoothPoints)
        })
    case "op":
      let (amount, limit, join) = (number(item["a"]), number(item["ml"], or: 4), item.lineJoin)
      return Modifier(
        sources: [amount, limit], growth: { _ in PathOffset.growth },
        reshape: {
          PathOffset(distance: amount[$1], join: join, miterLimit: limit[$1]).apply(to: $0)
        })
    default: return nil
    }
  }

  func apply(_ modifier: Modifier, to path: Signal<Path>) -> Signal<Path> {
    // Making a contour and a path of it costs several times as much as a segment does elsewhere.
    let stepsPerSegment = 4
    return Signal(from: modifier.sources + [path], budget) { [budget] frame in
      let count = path[frame].segments.count * modifier.growth(frame)
      guard budget.spend(segments: count), budget.spend(count * stepsPerSegment) else { return Path() }
      return Path(path[frame].contours.map { modifier.reshape($0, frame) }).clampedToRange
    }
  }
}

extension Contour {
  /// Each corner gives way to a curve that starts `radius` before it, or half way along a shorter side.
  fileprivate func rounded(by radius: Double) -> Contour {
    let rounded = vertices.indices.flatMap { index -> [Vertex] in
      let corner = vertices[index]
      guard corner.isCorner, isClosed || (index > 0 && index < vertices.count - 1) else { return [corner] }
      func reach(toward neighbour: Int) -> Point {
        let side = vertices[(neighbour + vertices.count) % vertices.count].point - corner.point
        return side == .zero ? .zero : side * min(radius / side.length, 0.5)
      }
      let (back, ahead) = (reach(toward: index - 1), reach(toward: index + 1))
      return [
        Vertex(point: corner.point + back, outward: -back * Self.circleHandle),
        Vertex(point: corner.point + ahead, inward: -ahead * Self.circleHandle),
      ]
    }
    return Contour(vertices: rounded, isClosed: isClosed)
  }

  /// Pulls the vertices toward their centre and pushes the handles away from it. A negative amount puckers.
  fileprivate func bloated(by amount: Double) -> Contour {
    let center = vertices.reduce(Point.zero) { $0 + $1.point } / Double(max(vertices.count, 1))
    let moved = vertices.map { vertex in
      let point = vertex.point.mixed(with: center, by: amount)
      func handle(_ old: Point) -> Point { (vertex.point + old).mixed(with: center, by: -amount) - point }
      return Vertex(point: point, inward: handle(vertex.inward), outward: handle(vertex.outward))
    }
    return Contour(vertices: moved, isClosed: isClosed)
  }

  /// Moves the vertices, and so many points between each two, to one side and the other in turn.
  fileprivate func zigZagged(size: Double, ridges: Int, isSmooth: Bool) -> Contour {
    let arcs = arcs
    guard size != 0, !arcs.isEmpty else { return self }
    var result: [Vertex] = []
    func add(_ point: Point, direction: Point, before: Arc, after: Arc) {
      func handle(_ arc: Arc) -> Point {
        isSmooth ? direction * ((arc.end - arc.start).length / Double(2 * (ridges + 1))) : .zero
      }
      let side = Point(-direction.y, direction.x) * (result.count.isMultiple(of: 2) ? size : -size)
      result.append(Vertex(point: point + side, inward: -handle(before), outward: handle(after)))
    }
    for index in 0...arcs.count {
      let before = arcs[isClosed ? (index + arcs.count - 1) % arcs.count : max(index - 1, 0)]
      let after = arcs[isClosed ? index % arcs.count : min(index, arcs.count - 1)]
      let across = after.end - before.start
      add(
        index < arcs.count ? after.start : before.end, direction: across == .zero ? .zero : across / across.length,
        before: before, after: after)
      guard index < arcs.count else { break }
      for ridge in 0..<ridges {
        let t = Double(ridge + 1) / Double(ridges + 1)
        add(after.point(at: t), direction: after.direction(at: t), before: after, after: after)
      }
    }
    return Contour(vertices: result, isClosed: isClosed)
  }
}
