import KernelRecords

/// The pixels of one row that a fill can touch, as groups that count from the column `start`.
struct Span {
  var start: Int
  var groups: Int
  /// The groups between these have no edge in them.
  var innerStart: Int
  var innerEnd: Int
  /// The pixels of the last group that belong to it.
  var lastMask: Ints

  /// Visits the groups that may have an edge in them, with their columns.
  @inline(__always) func forEachEdgeGroup(_ visit: (Int, Floats) -> Void) {
    var group = innerStart > 0 ? 0 : innerEnd
    while group < groups {
      visit(group, Floats(columnsFrom: start + group * groupWidth))
      group = group + 1 == innerStart ? innerEnd : group + 1
    }
  }
}

/// Finds how much of each pixel a fill covers.
struct EdgeSet {
  /// Keeps the division for a cut finite.
  @inline(__always) private static var leastVisibility: Float { 0.002 }

  private let edges: UnsafePointer<Edges>
  private let boundaries: UnsafePointer<Boundary>
  private let cuts: UnsafePointer<Linear>
  private let kind: Piece.Kind

  @inline(__always) init(of region: Region) {
    edges = region.tile.records.edges + Int(region.fill.pointee.edges)
    boundaries = region.tile.records.boundaries
    cuts = region.tile.records.cuts
    kind = region.piece.kind
  }

  @inline(__always) var isHollow: Bool { edges.pointee.isHollow }
  @inline(__always) var hasBackCuts: Bool { edges.pointee.backCuts.end > edges.pointee.backCuts.start }

  @inline(__always) func span(ofRow row: Int, in area: Area) -> Span {
    let (start, end) = columns(within: edges.pointee.outer, row: row, from: area.minX, to: area.maxX)
    let groups = groupCount(forWidth: end - start)
    let lastMask = Ints(maskOfFirst: end - start - (groups - 1) * groupWidth)
    var span = Span(start: start, groups: groups, innerStart: groups, innerEnd: groups, lastMask: lastMask)
    guard let inner = edges.pointee.inner, groups > 0 else { return span }
    let (innerStart, innerEnd) = columns(within: inner, row: row, from: start, to: end)
    let firstGroup = groupCount(forWidth: innerStart - start)
    let endGroup = innerEnd == end ? groups : (innerEnd - start) >> 3
    if innerStart < innerEnd, firstGroup < endGroup {
      span.innerStart = firstGroup
      span.innerEnd = endGroup
    }
    return span
  }

  /// Writes the coverage of the span's edge groups, as shares.
  @inline(never) func measure(_ span: Span, row: Int, into coverage: Groups) {
    guard span.innerStart > 0 || span.innerEnd < span.groups else { return }
    if kind != .clipped, let shape = edges.pointee.shape {
      shape.measure(span, row: Float(row)) { coverage[$0] = $1 }
    } else {
      span.forEachEdgeGroup { group, _ in coverage[group] = Shorts(all: .max) }
    }
    if kind != .shaped, let clip = edges.pointee.clip {
      // The lesser of the two, so that an edge that they share is not faded twice.
      clip.measure(span, row: Float(row)) { coverage[$0] = $1 &- $1.subtractingSaturated(coverage[$0]) }
    }
    let frontCuts = edges.pointee.frontCuts
    guard frontCuts.end > frontCuts.start else { return }
    span.forEachEdgeGroup { coverage[$0] = coverage[$0].scaled(by: kept(by: frontCuts, at: $1, row: row).share) }
  }

  /// The part behind a crossing plane is drawn so that, with the part in front over it, no seam is left.
  @inline(__always) func applyBackCuts(_ span: Span, row: Int, to coverage: Groups, pixels: (Int) -> Pixels) {
    span.forEachEdgeGroup { group, columns in
      let kept = kept(by: edges.pointee.backCuts, at: columns, row: row)
      let visibility = 1 - pixels(group).scaled(by: coverage[group]).opacity * (1 - kept)
      coverage[group] = coverage[group].scaled(
        by: (kept / maximum(visibility, Floats(all: Self.leastVisibility))).share)
    }
  }

  @inline(__always) private func kept(by run: Run, at columns: Floats, row: Int) -> Floats {
    var kept = Floats(all: 1)
    for index in Int(run.start)..<Int(run.end) {
      kept = kept * cuts[index].values(at: columns, row: Float(row)).clamped(to: 1)
    }
    return kept
  }

  /// The end is not after the start if there are none.
  @inline(__always) private func columns(within run: Run, row: Int, from start: Int, to end: Int) -> (Int, Int) {
    guard run.end > run.start else { return (start, end) }
    var left = Double(start)
    var right = Double(end)
    for index in Int(run.start)..<Int(run.end) {
      let boundary = boundaries[index]
      let column = boundary.perRow * Double(row) + boundary.atOrigin
      if boundary.isLeft { left = column > left ? column : left } else { right = column < right ? column : right }
    }
    return left < right ? (Int(left), Int(right)) : (start, start)
  }
}
