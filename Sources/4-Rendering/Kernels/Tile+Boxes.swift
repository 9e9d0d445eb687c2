import KernelRecords

// Small rectangles of one colour. Finding their rows' ends would cost more than measuring every pixel of their area.
extension Tile {
  @inline(never) func drawSharpBox(_ box: Box, in part: Area) {
    let reachX = box.halfWidth + 0.5
    let reachY = box.halfHeight + 0.5
    draw(box, in: part) { x, y in (reachX - x).clamped(to: 1) * (reachY - y).clamped(to: 1) }
  }

  @inline(never) func drawRoundBox(_ box: Box, in part: Area) {
    let reach = box.radius + 0.5
    draw(box, in: part) { x, y in
      let pastX = (x - box.halfWidth).positivePart
      let pastY = (y - box.halfHeight).positivePart
      return (reach - (pastX * pastX + pastY * pastY).root).clamped(to: 1)
    }
  }

  /// `coverage` is given the distances from the box's two axes. Each column of groups is first measured and then
  /// blended, since a processor overlaps the rounds of two short loops better than those of one long loop.
  @inline(__always) private func draw(_ box: Box, in part: Area, coverage: (Floats, Floats) -> Floats) {
    // Taking a part rounds down, so without this a whole part would differ from the colour.
    let color = Pixels(box.color).adding(Shorts(all: 1))
    let alpha = color.alpha
    let shares = scratch.coverage
    var column = part.minX
    while column < part.maxX {
      let columns = Floats(columnsFrom: column)
      let startX = columns * box.x.perColumn + box.x.atOrigin
      let startY = columns * box.y.perColumn + box.y.atOrigin
      let whole = select(Ints(maskOfFirst: part.maxX - column), Floats(all: Float(UInt16.max)), else: Floats(all: 0))
      var rows = Floats(all: Float(part.minY))
      for index in 0..<part.height {
        let x = (startX + rows * box.x.perRow).absolute
        let y = (startY + rows * box.y.perRow).absolute
        shares[index] = Shorts(perPixel: (coverage(x, y) * whole).truncated)
        rows = rows + 1
      }
      var address = address(column: column, row: part.minY)
      for index in 0..<part.height {
        let behind = Pixels(packed: Groups(address)[0]).part(alpha.part(shares[index]).inverted)
        Groups(address)[0] = (color.part(shares[index]) + behind).packed()
        address += Scratch.rowLength
      }
      column += groupWidth
    }
  }
}
