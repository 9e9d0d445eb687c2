import Geometry

/// Turns fills and strokes into edges: it flattens, trims, dashes and strokes their paths, in memory that it reuses.
public final class ShapeOutliner {
  /// How far, in pixels, a curve may be from the edges that stand for it.
  public static let pixelTolerance: Double = 0.06
  /// A stroke with more dashes than this is drawn solid.
  private static let mostDashes: Double = 20_000

  private var line = Centerline()

  public init() {}

  /// The edges stay within `tolerance` of the true outline.
  public func outline(_ spec: ShapeSpec, tolerance: Double, into edges: EdgeList) {
    switch spec.style {
    case .fill(let rule):
      edges.removeAll(rule: rule)
      edges.addFill(of: spec.path, tolerance: tolerance)
    case .stroke(let stroke):
      edges.removeAll(rule: .nonZero)
      line.follow(spec.path, radius: stroke.width / 2, tolerance: tolerance)
      let period = stroke.period
      let isDashed =
        period > 0
        && (line.length / period + Double(line.subpaths.count)) * Double(stroke.dashes.count) < Self.mostDashes
      var pen = Pen(
        stroker: Stroker(stroke, tolerance: tolerance, into: edges), dashes: isDashed ? stroke.dashes : [],
        phase: stroke.phase)
      draw(stroke.range, with: &pen)
    }
  }

  private func draw(_ range: StrokeRange, with pen: inout Pen) {
    let (low, high) = (range.start * line.length, range.end * line.length)
    guard range.wraps else { return draw(from: low, to: range.end == 1 ? .infinity : high, with: &pen) }
    guard line.subpaths.count == 1, case let loop = line.subpaths.start[0], loop.isClosed else {
      draw(from: low, to: .infinity, with: &pen)
      return draw(from: 0, to: high - line.length, with: &pen)
    }
    pen.begin()
    trace(loop, from: low, to: .infinity, with: &pen)
    trace(loop, from: 0, to: high - line.length, with: &pen)
    pen.stroker.finish()
  }

  /// Strokes what lies between two distances along all the subpaths.
  private func draw(from low: Double, to high: Double, with pen: inout Pen) {
    var travelled = 0.0
    for index in 0..<line.subpaths.count {
      let subpath = line.subpaths.start[index]
      let isWhole = low <= travelled && travelled + subpath.length <= high
      if subpath.chords.isEmpty, isWhole { pen.stroker.addDot(at: subpath.start) }
      pen.begin()
      trace(subpath, from: low - travelled, to: high - travelled, with: &pen)
      pen.stroker.finish(isClosed: subpath.isClosed && isWhole && !pen.hasLifted)
      travelled += subpath.length
    }
  }

  private func trace(_ subpath: Centerline.Subpath, from low: Double, to high: Double, with pen: inout Pen) {
    var travelled = 0.0
    for index in subpath.chords {
      guard travelled < high, !pen.stroker.isFull else { return }
      let chord = line.chords.start[index]
      if travelled + chord.length > low { pen.trace(chord.part(from: low - travelled, to: high - travelled)) }
      travelled += chord.length
    }
  }
}

/// Follows a dash pattern, and hands its dashes to the stroker.
private struct Pen {
  var stroker: Stroker
  let dashes: [Double]
  let phase: Double
  /// Whether a gap has come since `begin`.
  private(set) var hasLifted: Bool = false
  /// Even entries are dashes. It counts on past the end of the pattern, so an odd pattern swaps its roles.
  private var entry: Int = 0
  private var remaining: Double = .infinity

  init(stroker: Stroker, dashes: [Double], phase: Double) {
    self.stroker = stroker
    self.dashes = dashes
    self.phase = phase
  }

  /// Starts the pattern again.
  mutating func begin() {
    hasLifted = false
    guard !dashes.isEmpty else { return }
    let cycle = 2 * dashes.reduce(0, +)
    let skipped = phase.truncatingRemainder(dividingBy: cycle)
    entry = 0
    remaining = dashes[0] - (skipped < 0 ? skipped + cycle : skipped)
    while remaining < 0, entry < 2 * dashes.count { advance() }
  }

  @inline(__always) mutating func trace(_ chord: Centerline.Chord) {
    guard !dashes.isEmpty else { return stroker.add(chord) }
    var travelled = 0.0
    while travelled + remaining < chord.length, !stroker.isFull {
      if entry.isMultiple(of: 2) {
        stroker.add(chord.part(from: travelled, to: travelled + remaining))
        stroker.finish()
      }
      hasLifted = true
      travelled += remaining
      remaining = 0
      advance()
    }
    if entry.isMultiple(of: 2) { stroker.add(chord.part(from: travelled, to: chord.length)) }
    remaining -= chord.length - travelled
  }

  private mutating func advance() {
    entry += 1
    remaining += dashes[entry % dashes.count]
  }
}
