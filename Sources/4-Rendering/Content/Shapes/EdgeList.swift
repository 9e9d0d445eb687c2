import Geometry
import KernelRecords

/// The outline of a fill or a stroke, as directed straight edges in no particular order.
public final class EdgeList {
  struct Edge {
    var start: Point
    var end: Point
  }

  /// A path with more is cut short, which only one with very many dashes or joins can be.
  static let mostEdges: Int = 1 << 19
  private static let mostStepsPerCurve: Int = 512

  private(set) var edges: RecordBuffer<Edge> = RecordBuffer()
  /// Which parts are inside.
  private(set) var rule: FillRule = .nonZero

  public init() {}

  public var count: Int { edges.count }
  public var byteCount: Int { edges.byteCount }

  func removeAll(rule: FillRule) {
    edges.resize(to: 0)
    self.rule = rule
  }

  @inline(__always) func add(from start: Point, to end: Point) { edges.append(Edge(start: start, end: end)) }

  /// Every subpath counts as closed.
  func addFill(of path: Path, tolerance: Double) {
    let mostSteps = min(Self.mostEdges / (path.segments.count + 1) + 1, Self.mostStepsPerCurve)
    var start = Point.zero
    var current = Point.zero
    func line(to end: Point) {
      if end != current { add(from: current, to: end) }
      current = end
    }
    for segment in path.segments {
      switch segment {
      case .move(let point):
        line(to: start)
        start = point
        current = point
      case .line(let end): line(to: end)
      case .curve(let first, let second, let end):
        let curve = Cubic(current, first, second, end)
        let steps = curve.steps(tolerance: tolerance, atMost: mostSteps)
        for step in 1..<steps { line(to: curve.point(at: Double(step) / Double(steps))) }
        line(to: end)
      case .close: line(to: start)
      }
    }
    line(to: start)
  }
}
