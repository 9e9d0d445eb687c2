import CSIMD
import KernelRecords

// Fills that a path limits.
extension Region {
  @inline(__always) func draw<Paint: RowPaint>(_ coverage: CoverageRuns, _ paint: inout Paint, _ blender: Blender) {
    let left = Int(coverage.left)
    let shares = tile.scratch.coverage
    let edges = piece.kind == .even ? nil : EdgeSet(of: self)
    for row in area.minY..<area.maxY {
      let runs = coverage.rows + (row - Int(coverage.top))
      for index in runs[0]..<runs[1] {
        let run = coverage.runs[Int(index)]
        var part = area
        part.minX = max(left + Int(run.start), area.minX)
        part.maxX = min(left + Int(run.end), area.maxX)
        guard part.width > 0 else { continue }
        let span = edges?.span(ofRow: row, in: part) ?? Span(allOf: part)
        guard span.groups > 0 else { continue }
        let isSolid = run.alphas == CoverageRuns.Run.solid
        let alphas = UnsafeRawPointer(coverage.alphas + (Int(run.alphas) + span.start - left - Int(run.start)))
        let source = paint.row(row, from: span.start, groups: span.groups)
        let target = Groups(tile.address(column: span.start, row: row))
        let last = target[span.groups - 1]
        if let edges {
          for group in span.innerStart..<span.innerEnd { shares[group] = Shorts(all: .max) }
          edges.measure(span, row: row, into: shares)
          for group in 0..<(isSolid ? 0 : span.groups) {
            shares[group] = shares[group].scaled(by: alphas.shares(group))
          }
        } else if !isSolid {
          for group in 0..<span.groups { shares[group] = alphas.shares(group) }
        }
        if isSolid, edges == nil {
          blender.blend(source, into: target, from: 0, to: span.groups)
        } else {
          blender.blend(source, coverage: shares, into: target, from: 0, to: span.groups)
        }
        target[span.groups - 1] = last.replacing(with: target[span.groups - 1], where: span.lastMask)
      }
    }
  }
}

extension Span {
  @inline(__always) fileprivate init(allOf area: Area) {
    let groups = area.groups
    self.init(
      start: area.minX, groups: groups, innerStart: 0, innerEnd: groups,
      lastMask: Ints(maskOfFirst: area.width - (groups - 1) * groupWidth))
  }
}

extension UnsafeRawPointer {
  /// A group of the alphas that start here.
  @inline(__always) fileprivate func shares(_ group: Int) -> Shorts {
    let alphas = Shorts(
      perPixel: lamina_widen_alphas(loadUnaligned(fromByteOffset: group * groupWidth, as: SIMD8<UInt8>.self)))
    return alphas | (alphas << 8)
  }
}
