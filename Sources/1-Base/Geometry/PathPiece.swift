/// One drawn segment with its start point: a cubic curve, or a line travelled at constant speed.
struct PathPiece: Sendable {
  var start: Point
  var first: Point
  var second: Point
  var end: Point
  var isLine: Bool = false

  static func line(_ start: Point, _ end: Point) -> PathPiece {
    let third = (end - start) / 3
    return PathPiece(start: start, first: start + third, second: end - third, end: end, isLine: true)
  }

  /// The line that closes a subpath. Nil if rounding is all that it would span.
  static func closing(from end: Point, to start: Point) -> PathPiece? {
    (end - start).length > 1e-9 ? .line(end, start) : nil
  }

  var segment: Path.Segment { isLine ? .line(end) : .curve(first, second, end) }
  var reversed: PathPiece { PathPiece(start: end, first: second, second: first, end: start, isLine: isLine) }

  /// The length of the control polygon.
  var hullLength: Double { (first - start).length + (second - first).length + (end - second).length }

  func point(at t: Double) -> Point { isLine ? start.mixed(with: end, by: t) : blossom(t, t, t) }

  /// The direction of travel, of length 1. Where the curve stands still, it is that of a moment further inside.
  func tangent(at t: Double) -> Point {
    var direction = velocity(at: t)
    if direction.length <= hullLength * 1e-12 { direction = velocity(at: t < 0.5 ? t + 1e-6 : t - 1e-6) }
    return direction.length > 0 ? direction / direction.length : Point(1, 0)
  }

  func part(from a: Double, to b: Double) -> PathPiece {
    if isLine { return .line(point(at: a), point(at: b)) }
    return PathPiece(start: blossom(a, a, a), first: blossom(a, a, b), second: blossom(a, b, b), end: blossom(b, b, b))
  }

  func mixed(with other: PathPiece, by fraction: Double) -> PathPiece {
    PathPiece(
      start: start.mixed(with: other.start, by: fraction), first: first.mixed(with: other.first, by: fraction),
      second: second.mixed(with: other.second, by: fraction), end: end.mixed(with: other.end, by: fraction),
      isLine: isLine && other.isLine)
  }

  /// By three-point Gauss-Legendre quadrature on eight panels.
  func length(upTo t: Double = 1) -> Double {
    if isLine { return (end - start).length * t }
    let panel = t / 8
    let spread = panel * (0.15).squareRoot()
    var sum = 0.0
    for index in 0..<8 {
      let middle = panel * (Double(index) + 0.5)
      let sides = velocity(at: middle - spread).length + velocity(at: middle + spread).length
      sum += 8 * velocity(at: middle).length + 5 * sides
    }
    return sum * panel / 18
  }

  /// Where `share` of the piece's length lies behind. Newton's method, kept in a bracket for the sake of cusps.
  func parameter(atShare share: Double) -> Double {
    if isLine || share <= 0 || share >= 1 { return share.clamped(0, 1) }
    let total = length()
    var (low, high, t) = (0.0, 1.0, share)
    for _ in 0..<40 {
      let excess = length(upTo: t) - share * total
      if abs(excess) <= total * 1e-10 { break }
      if excess > 0 { high = t } else { low = t }
      t -= excess / velocity(at: t).length
      if !(t > low && t < high) { t = (low + high) / 2 }
    }
    return t
  }

  var bounds: Rect {
    var box = Rect.null.union(start).union(end)
    if isLine { return box }
    let (a, b, c) = (end - start + (first - second) * 3, start - first * 2 + second, first - start)
    // The velocity along an axis is zero where a·t² + 2b·t + c is. This form of the roots also holds for a = 0.
    func includeTurningPoints(_ a: Double, _ b: Double, _ c: Double) {
      let root = (b * b - a * c).squareRoot()
      let q = -(b + (b < 0 ? -root : root))
      box = box.union(point(at: (q / a).clamped(0, 1))).union(point(at: (c / q).clamped(0, 1)))
    }
    includeTurningPoints(a.x, b.x, c.x)
    includeTurningPoints(a.y, b.y, c.y)
    return box
  }

  /// How many equal steps keep the chords within `tolerance` of the curve (Wang's bound), up to a limit.
  func stepCount(tolerance: Double) -> Int {
    if isLine { return 1 }
    let bend = max((start - first * 2 + second).length, (first - second * 2 + end).length)
    return Int(ceilingOf: (0.75 * bend / tolerance).squareRoot().clamped(1, 256))
  }

  private func velocity(at t: Double) -> Point {
    if isLine { return end - start }
    let middle = second - first
    return (first - start).mixed(with: middle, by: t).mixed(with: middle.mixed(with: end - second, by: t), by: t) * 3
  }

  /// De Casteljau's construction with its own parameter for each level.
  private func blossom(_ a: Double, _ b: Double, _ c: Double) -> Point {
    let (p, q, r) = (start.mixed(with: first, by: a), first.mixed(with: second, by: a), second.mixed(with: end, by: a))
    return p.mixed(with: q, by: b).mixed(with: q.mixed(with: r, by: b), by: c)
  }
}

/// The pieces from one `move` to the next.
struct Subpath: Sendable {
  var start: Point
  var pieces: [PathPiece] = []
  var isClosed: Bool = false

  var end: Point { pieces.last?.end ?? start }

  /// The pieces with the line that closes them.
  var drawn: [PathPiece] { (isClosed ? PathPiece.closing(from: end, to: start) : nil).map { pieces + [$0] } ?? pieces }

  var segments: [Path.Segment] { [.move(start)] + pieces.map(\.segment) + (isClosed ? [.close] : []) }
  var bounds: Rect { pieces.reduce(Rect.null.union(start)) { $0.union($1.bounds) } }
}

extension Subpath {
  /// `pieces` must not be empty.
  init(_ pieces: [PathPiece], isClosed: Bool = false) {
    self.init(start: pieces[0].start, pieces: pieces, isClosed: isClosed)
  }
}

extension Path {
  /// Without those that are a `move` alone.
  var subpaths: [Subpath] {
    var subpaths: [Subpath] = []
    forEachSubpath { slice in
      var subpath = Subpath(start: slice.start, isClosed: slice.isClosed)
      slice.forEachPiece { subpath.pieces.append($0) }
      subpaths.append(subpath)
    }
    return subpaths
  }
}
