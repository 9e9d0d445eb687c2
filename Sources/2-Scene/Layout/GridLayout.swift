import Geometry

/// Lays out a grid whose cells fill its rows in order. The rows are `auto`, with `align-content: start`.
struct GridLayout {
  private struct Cell {
    let box: Box
    let row: Int
    let columns: Range<Int>
    var x: Double = 0
    var areaWidth: Double = 0
    /// From the top of its margin to its baseline, if it is aligned by that.
    var ascent: Double?
  }

  private let box: Box
  private let solver: Solver
  private let columnLengths: [Length]
  private let unplacedCells: [Cell]

  init(_ box: Box, solver: Solver) {
    self.box = box
    self.solver = solver
    // A span that is wider than the grid adds automatic columns.
    let count = box.state.children.reduce(max(box.style.columns.count, 1)) { max($0, $1.style.columnSpan) }
    columnLengths = box.style.columns + Array(repeating: .auto, count: count - box.style.columns.count)
    var row = 0
    var column = 0
    unplacedCells = box.state.children.map { child in
      let span = max(child.style.columnSpan, 1)
      if column + span > count {
        row += 1
        column = 0
      }
      column += span
      return Cell(box: child, row: row, columns: column - span..<column)
    }
  }

  /// Without the padding.
  func contentWidth(_ kind: IntrinsicWidth) throws -> Double {
    var columns = GridTracks(columnLengths, gap: box.style.gap.x, whole: nil)
    let contributions = try unplacedCells.filter {
      columns.dependOnContent($0.columns) || (kind == .maxContent && columns.isFlexible($0.columns))
    }.map(widthContribution)
    columns.fit(contributions)
    if kind == .maxContent { columns.growToMaxContent(of: contributions) }
    return columns.length
  }

  func arrange(in room: Room) throws -> Arrangement {
    var cells = try cellsInColumns(width: room.width)
    let rowCount = cells.last.map { $0.row + 1 } ?? 0
    var ascents = [Double](repeating: -.infinity, count: rowCount)
    var absentRoom = [Double](repeating: 0, count: rowCount)
    for index in cells.indices {
      let cell = cells[index]
      cells[index].ascent = try ascent(of: cell)
      ascents[cell.row] = max(ascents[cell.row], cells[index].ascent ?? -.infinity)
      absentRoom[cell.row] += cell.box.style.absentRoomBefore
    }
    var rows = GridTracks(Array(repeating: .auto, count: rowCount), gap: box.style.gap.y, whole: nil)
    rows.fit(
      try cells.map { cell in try heightContribution(of: cell, shift: cell.ascent.map { ascents[cell.row] - $0 }) })
    if let height = room.definiteHeight, !box.style.scrolls {
      rows.grow(toFill: height)
    } else {
      rows.growToMaxContent(of: [])
    }

    var arrangement = Arrangement()
    arrangement.contentHeight = absentRoom.reduce(rows.length + box.style.absentRoomAtEnd, +)
    guard room.height != nil else { return arrangement }
    var tops = absentRoom
    for row in tops.indices.dropFirst() { tops[row] += tops[row - 1] + rows.size(of: row - 1) + box.style.gap.y }
    for cell in cells {
      let shift = cell.ascent.map { ascents[cell.row] - $0 }
      try place(cell, top: tops[cell.row], areaHeight: rows.size(of: cell.row), shift: shift, into: &arrangement)
    }
    arrangement.reach.height = max(arrangement.reach.height, arrangement.contentHeight)
    arrangement.baselineChild = cells.firstIndex { $0.row == 0 && $0.ascent != nil } ?? 0
    return arrangement
  }

  // MARK: Columns

  private func cellsInColumns(width: Double) throws -> [Cell] {
    var columns = GridTracks(columnLengths, gap: box.style.gap.x, whole: width)
    try solver.delegate.spend(visits: unplacedCells.reduce(columns.count) { $0 + $1.columns.count - 1 })
    columns.fit(try unplacedCells.filter { columns.dependOnContent($0.columns) }.map(widthContribution))
    columns.grow(toFill: width)
    if box.style.justification == .start { columns.stretch(toFill: width) }
    let spare = box.style.scrolls ? max(width - columns.length, 0) : width - columns.length
    let (leading, between) = box.style.justification.distribute(spare, among: columns.count)
    var starts = [leading]
    for column in 0..<columns.count {
      starts.append(starts[column] + columns.size(of: column) + box.style.gap.x + between)
    }
    return unplacedCells.map { cell in
      var cell = cell
      let last = cell.columns.upperBound - 1
      cell.x = starts[cell.columns.lowerBound]
      cell.areaWidth = starts[last] - cell.x + columns.size(of: last)
      return cell
    }
  }

  private func widthContribution(of cell: Cell) throws -> GridTracks.Contribution {
    let item = Item(cell.box, inWidth: nil, height: nil)
    let margins = item.margin.horizontal
    let minimum = item.widths.clamping(item.width ?? 0)
    let minContent = cell.columns.count > 1 ? try solver.width(of: item, .minContent, height: item.definiteHeight) : 0
    return GridTracks.Contribution(
      tracks: cell.columns, minimum: minimum + margins, minContent: minContent + margins,
      maxContent: try solver.width(of: item, .maxContent, height: item.definiteHeight) + margins)
  }

  /// An automatic width fills the cell, unless an image, an aspect ratio or an automatic margin says otherwise.
  private func width(of item: Item, in cell: Cell, height: Double?) throws -> Double {
    let fills =
      item.width == nil && cell.box.state.content?.isImage != true && (item.aspectRatio == nil || height == nil)
      && Margins(across: item, isRightToLeft: false).autoCount == 0
    guard fills else { return try solver.width(of: item, fitting: cell.areaWidth, height: height) }
    return item.widths.clamping(item.withinTransferredLimits(cell.areaWidth - item.margin.horizontal))
  }

  // MARK: Rows

  private func alignment(of cell: Cell) -> Alignment { cell.box.style.alignSelf ?? box.style.alignItems }

  /// The size of a cell's item before its row has a height.
  private func naturalSize(of item: Item, in cell: Cell) throws -> Size {
    let width = try width(of: item, in: cell, height: item.definiteHeight)
    return Size(width, try solver.height(of: item, width: width))
  }

  private func ascent(of cell: Cell) throws -> Double? {
    guard alignment(of: cell) == .baseline else { return nil }
    let item = Item(cell.box, inWidth: cell.areaWidth, height: nil)
    // The bottom edge of a box whose height is a percentage of the row cannot help to size the row.
    let isCyclic = item.height == nil && !cell.box.style.height.isAuto && cell.box.state.content == nil
    guard Margins(down: item).autoCount == 0, !isCyclic else { return nil }
    let isDefinite = item.height != nil || item.aspectRatio != nil
    let question = Box.Question.baseline(try naturalSize(of: item, in: cell), isHeightDefinite: isDefinite)
    return item.margin.top + (try solver.answer(question, of: cell.box))
  }

  /// `shift` is how far aligning its baseline moves the item down.
  private func heightContribution(of cell: Cell, shift: Double?) throws -> GridTracks.Contribution {
    let item = Item(cell.box, inWidth: cell.areaWidth, height: nil)
    let around = item.margin.vertical + (shift ?? 0)
    let minimum = item.definiteHeight.map { $0 + around } ?? item.heights.lowerBound + item.margin.vertical
    let height = try item.definiteHeight ?? naturalSize(of: item, in: cell).height
    return GridTracks.Contribution(
      tracks: cell.row..<cell.row + 1, minimum: minimum,
      minContent: height + around, maxContent: height + around)
  }

  private func place(_ cell: Cell, top: Double, areaHeight: Double, shift: Double?, into arrangement: inout Arrangement)
    throws
  {
    let item = Item(cell.box, inWidth: cell.areaWidth, height: areaHeight)
    let across = Margins(across: item, isRightToLeft: box.style.isRightToLeft)
    let down = Margins(down: item)
    // As with CSS's `normal`, an aspect ratio is kept unless the item itself asks to be stretched.
    let keepsRatio = item.aspectRatio != nil && cell.box.style.alignSelf == nil
    let stretches = alignment(of: cell) == .stretch && down.autoCount == 0 && !keepsRatio
    let knownHeight = item.definiteHeight ?? (stretches ? item.heights.clamping(areaHeight - down.sum) : nil)
    let width = try width(of: item, in: cell, height: knownHeight)
    let height = try knownHeight ?? solver.height(of: item, width: width)
    let origin = Point(
      cell.x + across.offset(of: width, in: cell.areaWidth, .start),
      top + (shift ?? 0) + down.offset(of: height, in: areaHeight, alignment(of: cell)))
    let isDefinite = knownHeight != nil || item.aspectRatio != nil
    arrangement.add(
      Arrangement.Slot(origin: origin, size: Size(width, height), isHeightDefinite: isDefinite),
      endMargins: Point(across.end, down.end))
  }
}
