import Geometry
import Layers

/// The boundaries of one collision behavior, a fixed body for each name.
final class Walls {
  /// The name of the boundary that `referenceBounds` makes.
  private static let boundsName: String = "referenceBounds"
  /// Box2D cannot tell the ends of a much shorter edge apart.
  private static let shortestEdge: Double = 0.5

  /// Stands for the behavior in `Body.Groups`.
  let group: Int
  /// What the reference bounds enclose.
  private(set) var room: Rect = .null
  private var bodies: [(body: Body, outlines: [[Point]])] = []

  init(in solver: Solver) {
    group = solver.nextSerial()
  }

  /// Nil takes them all down. A boundary that keeps its name keeps its body, and so its contacts.
  func build(_ collision: Collision?, bounds: Rect, in solver: Solver) {
    var wanted = collision?.boundaries.map { (name: $0.name, outlines: $0.outlines) } ?? []
    room = collision?.referenceBounds?.applied(to: bounds).intersection(Self.withinReach) ?? .null
    if !room.isEmpty { wanted.append((Self.boundsName, [(0...4).map { room.corner($0 % 4) }])) }
    var unused = Dictionary(bodies.indices.map { (bodies[$0].body.name, $0) }) { first, _ in first }
    var isKept = Array(repeating: false, count: bodies.count)
    let next = wanted.map { name, outlines in
      let index = unused.removeValue(forKey: name)
      let body = index.map { bodies[$0].body } ?? Body(in: solver, name: name, isBoundary: true)
      if let index { isKept[index] = true }
      body.groups = Body.Groups(withBoundaries: [group])
      if index.map({ bodies[$0].outlines }) != outlines { Self.draw(outlines, on: body) }
      return (body: body, outlines: outlines)
    }
    for index in bodies.indices where !isKept[index] { bodies[index].body.destroy() }
    bodies = next
  }

  private static var withinReach: Rect { Rect(size: .zero).outset(by: Behavior.reach) }

  private static func draw(_ outlines: [[Point]], on body: Body) {
    body.setShapes([])
    for outline in outlines {
      var points = Array(outline.prefix(1))
      for point in outline where (point - points[points.count - 1]).length >= shortestEdge { points.append(point) }
      body.addLine(points)
    }
  }
}

extension Item {
  /// Keeps the item inside walls that have jumped past it.
  func follow(walls old: Rect, to new: Rect) {
    guard isMovable, !new.isEmpty, old.contains(motion.center), !new.contains(motion.center) else { return }
    let inner = new.outset(by: -min(shape.innerRadius, new.width / 2, new.height / 2))
    let center = Point(motion.center.x.clamped(inner.minX, inner.maxX), motion.center.y.clamped(inner.minY, inner.maxY))
    teleport(to: Pose(position: pose.position + center - motion.center, rotation: pose.rotation))
  }
}
