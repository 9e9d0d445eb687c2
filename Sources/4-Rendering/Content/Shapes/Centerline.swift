import Geometry
import KernelRecords

/// A path as straight chords, each with the path's true direction at its ends.
struct Centerline: ~Copyable {
  struct Chord {
    var start: Point
    var end: Point
    /// Of length 1.
    var startTangent: Point
    var endTangent: Point
    var length: Double
    /// Whether it starts inside a curve, where the line's join does not apply.
    var isSmooth: Bool

    /// The part between two distances from its start.
    func part(from low: Double, to high: Double) -> Chord {
      guard low > 0 || high < length else { return self }
      func tangent(at share: Double) -> Point { startTangent.mixed(with: endTangent, by: share).unit ?? startTangent }
      let (first, last) = (max(low / length, 0), min(high / length, 1))
      return Chord(
        start: start.mixed(with: end, by: first), end: start.mixed(with: end, by: last),
        startTangent: tangent(at: first), endTangent: tangent(at: last), length: (last - first) * length,
        isSmooth: isSmooth)
    }
  }

  struct Subpath {
    var start: Point
    var chords: Range<Int>
    var length: Double
    var isClosed: Bool
  }

  /// Curves get fewer chords where a path would have more than this.
  private static var mostChords: Int { 1 << 16 }
  private static var mostChordsPerCurve: Int { 512 }
  private static var shortestChord: Double { 1e-9 }

  private(set) var chords: RecordBuffer<Chord> = RecordBuffer()
  private(set) var subpaths: RecordBuffer<Subpath> = RecordBuffer()
  private(set) var length: Double = 0
  private var subpathLength: Double = 0

  /// Lines at `radius` to either side of the chords stay within `tolerance` of those beside the path.
  mutating func follow(_ path: Path, radius: Double, tolerance: Double) {
    chords.resize(to: 0)
    subpaths.resize(to: 0)
    length = 0
    let mostSteps = min(Self.mostChords / (path.segments.count + 1) + 1, Self.mostChordsPerCurve)
    var start = Point.zero
    var current = Point.zero
    var firstChord = 0
    var isDrawn = false
    func finish(isClosed: Bool) {
      if isDrawn {
        subpaths.append(
          Subpath(start: start, chords: firstChord..<chords.count, length: subpathLength, isClosed: isClosed))
      }
      length += subpathLength
      subpathLength = 0
      firstChord = chords.count
      isDrawn = false
    }
    for segment in path.segments {
      switch segment {
      case .move(let point):
        finish(isClosed: false)
        start = point
        current = point
      case .line(let end):
        add(from: current, to: end, tangents: nil, radius: radius, isSmooth: false)
        current = end
        isDrawn = true
      case .curve(let first, let second, let end):
        add(Cubic(current, first, second, end), radius: radius, tolerance: tolerance, mostSteps: mostSteps)
        current = end
        isDrawn = true
      case .close:
        add(from: current, to: start, tangents: nil, radius: radius, isSmooth: false)
        current = start
        isDrawn = true
        finish(isClosed: true)
      }
    }
    finish(isClosed: false)
  }

  private mutating func add(_ curve: Cubic, radius: Double, tolerance: Double, mostSteps: Int) {
    guard let first = curve.startTangent, let last = curve.endTangent else { return }
    let middle = curve.velocity(at: 0.5).unit ?? first
    let turn = (first - middle).length + (middle - last).length
    let steps = curve.steps(tolerance: tolerance, extraBend: turn * turn * radius / 6, atMost: mostSteps)
    var point = curve.start
    var tangent = first
    for step in 1...steps {
      let t = Double(step) / Double(steps)
      let next = step == steps ? curve.end : curve.point(at: t)
      let nextTangent = step == steps ? last : curve.velocity(at: t).unit ?? tangent
      add(from: point, to: next, tangents: (tangent, nextTangent), radius: radius, isSmooth: step > 1)
      point = next
      tangent = nextTangent
    }
  }

  @inline(__always) private mutating func add(
    from start: Point, to end: Point, tangents: (Point, Point)?, radius: Double, isSmooth: Bool
  ) {
    let length = (end - start).length
    guard length > Self.shortestChord else { return }
    let direction = (end - start) / length
    var ends = (direction, direction)
    // In a curve that is tighter than the stroke is wide, the inner side would run backward and leave a hole.
    if let tangents, (tangents.1 - tangents.0).length * radius < length { ends = tangents }
    chords.append(
      Chord(start: start, end: end, startTangent: ends.0, endTangent: ends.1, length: length, isSmooth: isSmooth))
    subpathLength += length
  }
}

/// A cubic Bézier curve, as the coefficients of its polynomial.
struct Cubic {
  let start: Point
  let end: Point
  private let linear: Point
  private let square: Point
  private let cube: Point

  @inline(__always) init(_ start: Point, _ first: Point, _ second: Point, _ end: Point) {
    self.start = start
    self.end = end
    linear = (first - start) * 3
    square = (second - first * 2 + start) * 3
    cube = end - start + (first - second) * 3
  }

  /// Where a control point lies on its end, the curve leaves toward the next one. Nil for a curve that is a point.
  var startTangent: Point? { linear.unit ?? square.unit ?? cube.unit }
  var endTangent: Point? { velocity(at: 1).unit ?? (-(square + cube * 3)).unit ?? cube.unit }

  @inline(__always) func point(at t: Double) -> Point { ((cube * t + square) * t + linear) * t + start }
  @inline(__always) func velocity(at t: Double) -> Point { (cube * (3 * t) + square * 2) * t + linear }

  /// How many equal steps keep the chords within `tolerance` of the curve, by Wang's bound.
  @inline(__always) func steps(tolerance: Double, extraBend: Double = 0, atMost most: Int) -> Int {
    let chord = end - start
    let last = square / 3 + cube
    let isStraight = abs(chord.cross(linear)) + abs(chord.cross(last)) < tolerance * chord.length
    if isStraight, linear.dot(chord) >= 0, velocity(at: 1).dot(chord) >= 0, extraBend < tolerance { return 1 }
    let bend = max(square.length / 3, last.length) + extraBend
    return Int(ceilingOf: (0.75 * bend / tolerance).squareRoot().clamped(1, Double(most)))
  }
}
