import Geometry
import Glibc

/// Adds the edges of a stroke along chords. Edges on the left run forward and those on the right backward, so that all
/// of the stroke winds the same way.
struct Stroker {
  /// Tangents whose dot product is above this count as one direction.
  private static var straightOn: Double { 1 - 1e-12 }
  private static var mostArcSteps: Double { 256 }

  private let edges: EdgeList
  private let radius: Double
  private let cap: LineCap
  private let join: LineJoin
  private let miterLimit: Double
  /// The angle of one step of a round cap or join.
  private let arcStep: Double
  /// The first and the last chord of the line that is being stroked.
  private var first: Centerline.Chord?
  private var last: (point: Point, tangent: Point) = (.zero, .zero)

  init(_ stroke: ShapeSpec.Stroke, tolerance: Double, into edges: EdgeList) {
    self.edges = edges
    radius = stroke.width / 2
    cap = stroke.cap
    join = stroke.join
    miterLimit = stroke.miterLimit
    arcStep = (8 * tolerance / radius).squareRoot().clamped(.pi / Self.mostArcSteps, 1)
  }

  var isFull: Bool { edges.count >= EdgeList.mostEdges }

  /// Continues the line, or starts one.
  @inline(__always) mutating func add(_ chord: Centerline.Chord) {
    if first == nil {
      first = chord
    } else if last.tangent != chord.startTangent {
      addJoin(to: chord)
    }
    let (before, after) = (side(of: chord.startTangent), side(of: chord.endTangent))
    edges.add(from: chord.start + before, to: chord.end + after)
    edges.add(from: chord.end - after, to: chord.start - before)
    last = (chord.end, chord.endTangent)
  }

  /// Ends the line with its caps, or joins it to its start.
  mutating func finish(isClosed: Bool = false) {
    guard let first = first.take() else { return }
    guard !isClosed else { return addJoin(to: first) }
    addCap(at: last.point, facing: last.tangent)
    addCap(at: first.start, facing: -first.startTangent)
  }

  /// A line of no length shows only its caps.
  func addDot(at point: Point) {
    addCap(at: point, facing: Point(1, 0))
    addCap(at: point, facing: Point(-1, 0))
  }

  @inline(__always) private func side(of tangent: Point) -> Point { Point(tangent.y, -tangent.x) * radius }

  private func addCap(at point: Point, facing tangent: Point) {
    let side = side(of: tangent)
    switch cap {
    case .butt: edges.add(from: point + side, to: point - side)
    case .round: addArc(around: point, from: side, to: -side, angle: .pi)
    case .square:
      let beyond = point + tangent * radius
      edges.add(from: point + side, to: beyond + side)
      edges.add(from: beyond + side, to: beyond - side)
      edges.add(from: beyond - side, to: point - side)
    }
  }

  private func addJoin(to chord: Centerline.Chord) {
    let point = chord.start
    let (before, after) = (side(of: last.tangent), side(of: chord.startTangent))
    let cosine = last.tangent.dot(chord.startTangent)
    guard cosine < Self.straightOn else {
      edges.add(from: last.point + before, to: point + after)
      return edges.add(from: point - after, to: last.point - before)
    }
    let sine = last.tangent.cross(chord.startTangent)
    let outer = sine > 0 ? (from: before, to: after) : (from: -after, to: -before)
    // Going by way of the corner keeps the inner side right however short the chords are.
    edges.add(from: point - outer.to, to: point)
    edges.add(from: point, to: point - outer.from)
    switch chord.isSmooth ? .round : join {
    case .round: addArc(around: point, from: outer.from, to: outer.to, angle: atan2(abs(sine), cosine))
    case .miter where 2 <= miterLimit * miterLimit * (1 + cosine):
      let tip = point + (outer.from + outer.to) / (1 + cosine)
      edges.add(from: point + outer.from, to: tip)
      edges.add(from: tip, to: point + outer.to)
    case .miter, .bevel: edges.add(from: point + outer.from, to: point + outer.to)
    }
  }

  /// Clockwise.
  private func addArc(around center: Point, from start: Point, to end: Point, angle: Double) {
    let steps = Int(ceilingOf: angle / arcStep)
    var arm = start
    if steps > 1 {
      let turn = Point(cos(angle / Double(steps)), sin(angle / Double(steps)))
      for _ in 1..<steps {
        let next = Point(arm.x * turn.x - arm.y * turn.y, arm.x * turn.y + arm.y * turn.x)
        edges.add(from: center + arm, to: center + next)
        arm = next
      }
    }
    edges.add(from: center + arm, to: center + end)
  }
}
