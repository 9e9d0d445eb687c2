/// The paths between two others.
///
/// Subpaths pair up in order, and one with no partner grows from its centre or shrinks into it. A pair with equally
/// many segments moves point by point. Any other pair is cut at the same fractions of its lengths.
public struct PathMorph: Sendable {
  private let from: Path
  private let to: Path
  /// Paths with the same kinds of segments need no pairs.
  private let isPointwise: Bool
  private let pairs: [(from: Subpath, to: Subpath)]

  public init(from: Path, to: Path) {
    isPointwise = from.hasSegments(like: to)
    let (sources, targets) = isPointwise ? ([], []) : (from.subpaths, to.subpaths)
    let count = max(sources.count, targets.count)
    pairs = (0..<count).map { index in
      Self.matched(
        index < sources.count ? sources[index] : targets[index].collapsed,
        index < targets.count ? targets[index] : sources[index].collapsed,
        // Among several subpaths, direction decides which are holes.
        mayReverse: count == 1)
    }
    self.from = from
    self.to = to
  }

  /// A fraction outside 0…1 overshoots.
  public func path(at fraction: Double) -> Path {
    var path = Path()
    write(at: fraction, into: &path)
    return path
  }

  /// The same, in the storage of `path`.
  public func write(at fraction: Double, into path: inout Path) {
    path.segments.removeAll(keepingCapacity: true)
    if fraction == 0 || fraction == 1 { return path.segments.append(contentsOf: (fraction == 0 ? from : to).segments) }
    if isPointwise {
      for (a, b) in zip(from.segments, to.segments) { path.segments.append(a.mixed(with: b, by: fraction)) }
    }
    for (source, target) in pairs {
      path.segments.append(.move(source.start.mixed(with: target.start, by: fraction)))
      for (a, b) in zip(source.pieces, target.pieces) { path.segments.append(a.mixed(with: b, by: fraction).segment) }
      if source.isClosed, target.isClosed { path.segments.append(.close) }
    }
  }

  private static func matched(_ source: Subpath, _ target: Subpath, mayReverse: Bool) -> (Subpath, Subpath) {
    if source.pieces.count == target.pieces.count, source.isClosed == target.isClosed { return (source, target) }
    let isClosed = source.isClosed && target.isClosed
    let first = PathMeasure(pieces: source.outline)
    let second = PathMeasure(pieces: isClosed ? aligned(target.outline, with: first, mayReverse) : target.outline)
    var cuts = [0.0]
    for joint in (first.joints + second.joints).sorted() where joint - cuts[cuts.count - 1] > 1e-12 {
      cuts.append(joint)
    }
    func cut(_ measure: PathMeasure) -> Subpath {
      Subpath(zip(cuts, cuts.dropFirst()).map(measure.piece), isClosed: isClosed)
    }
    return (cut(first), cut(second))
  }

  /// The loop with the start and direction that bring its points nearest to the other's, so that it does not twist.
  private static func aligned(_ loop: [PathPiece], with other: PathMeasure, _ mayReverse: Bool) -> [PathPiece] {
    let count = min(48, 4 * (loop.count + other.segmentCount))
    func samples(of measure: PathMeasure) -> [Point] {
      (0..<count).map { measure.place(atLengthFraction: Double($0) / Double(count)).point }
    }
    let wanted = samples(of: other)
    var best = (cost: Double.infinity, start: 0.0, measure: PathMeasure(pieces: loop))
    for measure in [best.measure] + (mayReverse ? [PathMeasure(pieces: loop.reversed().map(\.reversed))] : []) {
      let points = samples(of: measure)
      for shift in 0..<count {
        var cost = 0.0
        for index in 0..<count {
          let gap = points[(index + shift) % count] - wanted[index]
          cost += gap.dot(gap)
        }
        if cost < best.cost * (1 - 1e-9) { best = (cost, Double(shift) / Double(count), measure) }
      }
    }
    let turned = best.measure.pieces(from: best.start, to: 1) + best.measure.pieces(from: 0, to: best.start)
    return turned.isEmpty ? loop : turned
  }
}

extension Path {
  /// Whether the two have the same kinds of segments, in the same order.
  public func hasSegments(like other: Path) -> Bool {
    segments.elementsEqual(other.segments) { a, b in
      switch (a, b) {
      case (.move, .move), (.line, .line), (.curve, .curve), (.close, .close): true
      default: false
      }
    }
  }
}

extension Path.Segment {
  /// A segment of another kind leaves it as it is.
  @inlinable public func mixed(with other: Path.Segment, by fraction: Double) -> Path.Segment {
    switch (self, other) {
    case (.move(let a), .move(let b)): .move(a.mixed(with: b, by: fraction))
    case (.line(let a), .line(let b)): .line(a.mixed(with: b, by: fraction))
    case (.curve(let a1, let a2, let a), .curve(let b1, let b2, let b)):
      .curve(a1.mixed(with: b1, by: fraction), a2.mixed(with: b2, by: fraction), a.mixed(with: b, by: fraction))
    default: self
    }
  }

  /// The same segment through other points.
  @inlinable public func mapPoints(_ transform: (Point) -> Point) -> Path.Segment {
    switch self {
    case .move(let point): .move(transform(point))
    case .line(let point): .line(transform(point))
    case .curve(let first, let second, let end): .curve(transform(first), transform(second), transform(end))
    case .close: .close
    }
  }
}

extension Subpath {
  /// What is drawn, as at least one piece.
  fileprivate var outline: [PathPiece] { pieces.isEmpty ? [.line(start, start)] : drawn }

  fileprivate var collapsed: Subpath {
    let center = bounds.center
    return Subpath(start: center, pieces: pieces.map { _ in .line(center, center) }, isClosed: isClosed)
  }
}
