import KernelRecords

/// The part of a fill's piece that lies in one tile. It is drawn row by row.
struct Region {
  let tile: Tile
  let piece: Piece
  let area: Area
  /// Whether each row goes to the output as soon as it is drawn, so that memory takes it while the next is computed.
  var writesOut: Bool = false

  @inline(__always) var fill: UnsafePointer<Fill> { tile.records.fills + Int(piece.index) }

  @inline(never) func draw<Paint: RowPaint>(with paint: consuming Paint, isColored: Bool = false) {
    let color = isColored ? FixedColor.white : fill.pointee.color
    let isWhite = color.blueRed & color.greenAlpha == FixedColor.white.blueRed
    let blending = fill.pointee.blending
    let hidesTarget = blending == .replace || (blending == .normal && fill.pointee.isOpaque)
    let blender = Blender(
      factors: Pixels(color).shares.scaled(by: Shorts(all: piece.coverage)), blending: blending,
      isUnscaled: isWhite && piece.coverage == .max, hidesTarget: hidesTarget)
    if let runs = fill.pointee.coverage { return draw(runs, &paint, blender) }
    if piece.kind == .even { drawEven(&paint, blender) } else { drawEdged(&paint, blender) }
  }

  @inline(__always) private func drawEven<Paint: RowPaint>(_ paint: inout Paint, _ blender: Blender) {
    let groups = area.groups
    let wholeGroups = area.width >> 3
    let lastMask = Ints(maskOfFirst: area.width - wholeGroups * groupWidth)
    for row in area.minY..<area.maxY {
      let source = paint.row(row, from: area.minX, groups: groups)
      let target = Groups(tile.address(column: area.minX, row: row))
      // The whole of the last group is drawn, and what lies past the piece is then put back.
      let last = target[groups - 1]
      blender.blend(source, into: target, from: 0, to: groups)
      if groups > wholeGroups { target[wholeGroups] = last.replacing(with: target[wholeGroups], where: lastMask) }
      if writesOut { tile.writeOut(row: row) }
    }
  }

  @inline(__always) private func drawEdged<Paint: RowPaint>(_ paint: inout Paint, _ blender: Blender) {
    let edges = EdgeSet(of: self)
    let coverage = tile.scratch.coverage
    for row in area.minY..<area.maxY {
      let span = edges.span(ofRow: row, in: area)
      guard span.groups > 0 else { continue }
      let source = paint.row(row, from: span.start, groups: span.groups)
      let target = Groups(tile.address(column: span.start, row: row))
      let last = target[span.groups - 1]
      edges.measure(span, row: row, into: coverage)
      if edges.hasBackCuts { edges.applyBackCuts(span, row: row, to: coverage) { blender.colored(source, at: $0) } }
      blender.blend(source, coverage: coverage, into: target, from: 0, to: span.innerStart)
      if !edges.isHollow { blender.blend(source, into: target, from: span.innerStart, to: span.innerEnd) }
      blender.blend(source, coverage: coverage, into: target, from: span.innerEnd, to: span.groups)
      target[span.groups - 1] = last.replacing(with: target[span.groups - 1], where: span.lastMask)
    }
  }
}
