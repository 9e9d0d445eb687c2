import Geometry

/// Lays out a row or a column, by section 9 of CSS Flexible Box Layout with `align-content: start`.
struct FlexLayout {
  private let box: Box
  private let solver: Solver
  private let isRow: Bool
  private let wraps: Bool
  private let mainGap: Double
  private let crossGap: Double

  init(_ box: Box, solver: Solver) {
    self.box = box
    self.solver = solver
    isRow = box.style.flow == .row
    wraps = box.style.wraps
    mainGap = isRow ? box.style.gap.x : box.style.gap.y
    crossGap = isRow ? box.style.gap.y : box.style.gap.x
  }

  /// Without the padding, which `height` lacks too.
  func contentWidth(_ kind: IntrinsicWidth, height: Double?) throws -> Double {
    var items = box.state.children.map { FlexItem(Item($0, inWidth: nil, height: height), in: box) }
    if isRow {
      let widths = try items.map { try contributionToRow(of: $0, kind, rowHeight: height) }
      if wraps, kind == .minContent { return widths.max() ?? 0 }
      let sum = widths.reduce(gaps(among: widths.count) + absentMainRoom, +)
      let hasBasis = items.contains { !$0.item.box.style.basis.isAuto }
      return wraps && hasBasis ? max(sum, try contentWidth(.minContent, height: height)) : sum
    }
    let widths = try items.map {
      try solver.width(of: $0.item, kind, height: $0.item.definiteHeight) + $0.crossMargins.sum
    }
    guard wraps, kind == .maxContent else { return widths.max() ?? 0 }
    for index in items.indices {
      items[index].cross = widths[index] - items[index].crossMargins.sum
      try findBase(of: &items[index], mainRoom: height, rowHeight: nil)
    }
    let lines = lines(of: items, in: height ?? greatestHeight)
    return lines.reduce(crossGap * Double(max(lines.count - 1, 0))) { $0 + (widths[$1].max() ?? 0) }
  }

  func arrange(in room: Room) throws -> Arrangement {
    var items = try box.state.children.map { try makeItem($0, in: room) }
    let lines = lines(of: items, in: isRow ? room.width : room.height ?? greatestHeight)
    var arrangement = Arrangement()
    guard let mainRoom = isRow ? room.width : room.height else {
      // The height of a column needs no flexing.
      arrangement.contentHeight = max(lines.map { length(of: items[$0]) }.max() ?? absentMainRoom, 0)
      return arrangement
    }
    arrangement.slots.reserveCapacity(items.count)
    var crossStart = 0.0
    for line in lines {
      let taken = gaps(among: line.count) + absentMainRoom
      try items.resolveFlexibleLengths(of: line, in: mainRoom - taken) { try solver.delegate.spend(visits: line.count) }
      let size = try sizeAcross(&items, line, in: room)
      if wraps { crossStart += items[line].reduce(0) { $0 + $1.item.box.style.absentRoomBefore } }
      place(items[line], mainRoom: mainRoom, crossStart: crossStart, size, in: room, into: &arrangement)
      crossStart += size.length + crossGap
    }
    let crossEnd = crossStart - (lines.isEmpty ? 0 : crossGap) + (wraps ? box.style.absentRoomAtEnd : 0)
    arrangement.contentHeight = crossEnd
    arrangement.baselineChild = lines.first?.first { items[$0].ascent != nil } ?? 0
    if isRow {
      arrangement.reach.width += absentMainRoom
      if wraps { arrangement.reach.height = max(arrangement.reach.height, crossEnd) }
    } else {
      arrangement.reach.height += absentMainRoom
      arrangement.reach.width = max(arrangement.reach.width, crossEnd)
    }
    return arrangement
  }

  /// For a child of a column that does not wrap: its slot after a change of its content, unless that moves its siblings
  /// or the edge of what scrolls.
  func slot(of child: Box, replacing old: Arrangement.Slot, in room: Room, width: Double) throws -> Arrangement.Slot? {
    var flex = try makeItem(child, in: room)
    guard flex.base == old.flexBase else { return nil }
    flex.main = old.size.height
    if !flex.stretches { try findCrossSize(of: &flex, in: room, lineWidth: room.width) }
    guard !box.style.scrolls || max(flex.cross, old.size.width) + flex.crossMargins.sum <= room.width else {
      return nil
    }
    var slot = old
    slot.size.width = flex.cross
    let offset = flex.crossMargins.offset(of: flex.cross, in: room.width, flex.alignment)
    let padding = box.style.padding
    slot.origin.x = box.style.isRightToLeft ? width - padding.right - offset - flex.cross : padding.left + offset
    return slot
  }

  /// As in Chromium, an item that cannot flex from its basis to its own width counts with its basis.
  private func contributionToRow(of flex: FlexItem, _ kind: IntrinsicWidth, rowHeight: Double?) throws -> Double {
    let item = flex.item
    var width = try solver.width(of: item, kind, height: knownHeightInRow(of: flex, rowHeight: rowHeight))
    if let basis = item.box.style.basis.bounded(in: nil), !wraps || kind == .maxContent,
      basis > width ? flex.shrink == 0 : flex.grow == 0
    {
      width = item.widths.clamping(basis)
    }
    return width + flex.mainMargins.sum
  }

  private var absentMainRoom: Double { wraps ? 0 : box.style.absentRoomAtEnd }

  /// Where a column of automatic height wraps.
  private var greatestHeight: Double {
    guard let most = box.style.maxHeight.resolved(in: nil) else { return .infinity }
    return max(most, box.style.minHeight.resolved(in: nil) ?? 0) - box.style.padding.vertical
  }

  private func gaps(among count: Int) -> Double { mainGap * Double(max(count - 1, 0)) }

  private func length(of line: ArraySlice<FlexItem>) -> Double {
    line.reduce(gaps(among: line.count) + absentMainRoom) { $0 + $1.outerMain }
  }

  // MARK: Main sizes

  private func makeItem(_ child: Box, in room: Room) throws -> FlexItem {
    var flex = FlexItem(Item(child, inWidth: room.width, height: room.definiteHeight), in: box)
    if !isRow {
      flex.cross =
        flex.stretches && !wraps
        ? flex.item.widths.clamping(room.width - flex.crossMargins.sum)
        : try solver.width(of: flex.item, fitting: room.width, height: flex.item.definiteHeight)
    }
    try findBase(of: &flex, mainRoom: isRow ? room.width : room.definiteHeight, rowHeight: room.definiteHeight)
    return flex
  }

  /// An item of a column has its width by now.
  private func findBase(of flex: inout FlexItem, mainRoom: Double?, rowHeight: Double?) throws {
    let item = flex.item
    let basis = item.box.style.basis
    let given = basis.isAuto ? (isRow ? item.width : item.height) : basis.bounded(in: mainRoom)
    let base =
      try given
      ?? (isRow
        ? solver.automaticWidth(of: item, .maxContent, height: knownHeightInRow(of: flex, rowHeight: rowHeight))
        : solver.automaticHeight(of: item, width: flex.cross))
    flex.base = base.clamped(flex.mainPadding, Item.longest)
    flex.isBaseDefinite = given != nil
    flex.main = flex.hypotheticalMain
  }

  /// The height of an item, if that is known before its width.
  private func knownHeightInRow(of flex: FlexItem, rowHeight: Double?) -> Double? {
    guard flex.stretches, !wraps, let rowHeight else { return flex.item.definiteHeight }
    return flex.item.heights.clamping(rowHeight - flex.crossMargins.sum)
  }

  private func lines(of items: [FlexItem], in room: Double) -> [Range<Int>] {
    guard !items.isEmpty else { return [] }
    guard wraps else { return [items.indices] }
    var lines: [Range<Int>] = []
    var start = 0
    var length = items[0].outerMain
    for index in items.indices.dropFirst() {
      length += mainGap + items[index].outerMain
      guard length > room + Solver.tolerance else { continue }
      lines.append(start..<index)
      start = index
      length = items[index].outerMain
    }
    return lines + [start..<items.count]
  }

  // MARK: Cross sizes

  /// Gives the items of a line their cross sizes. Returns that of the line, and where its baseline lies.
  private func sizeAcross(_ items: inout [FlexItem], _ line: Range<Int>, in room: Room) throws
    -> (length: Double, ascent: Double)
  {
    let fixed = wraps ? nil : isRow ? room.height : room.width
    var length = 0.0
    var ascent = -Double.infinity
    var descent = -Double.infinity
    for index in line where fixed == nil || !items[index].stretches {
      try findCrossSize(of: &items[index], in: room, lineWidth: room.width)
      let outer = items[index].cross + items[index].crossMargins.sum
      length = max(length, outer)
      guard let own = items[index].ascent else { continue }
      ascent = max(ascent, own)
      descent = max(descent, outer - own)
    }
    length = fixed ?? max(length, ascent + descent)
    // A line that is wider than its column gives all its items that room.
    for index in line where !isRow && length > room.width && !items[index].stretches {
      try findCrossSize(of: &items[index], in: room, lineWidth: length)
    }
    for index in line where items[index].stretches {
      let limits = isRow ? items[index].item.heights : items[index].item.widths
      items[index].cross = limits.clamping(length - items[index].crossMargins.sum)
    }
    return (length, ascent)
  }

  private func findCrossSize(of flex: inout FlexItem, in room: Room, lineWidth: Double) throws {
    let item = flex.item
    guard isRow else {
      let height = isHeightDefinite(flex, in: room) ? flex.main : item.definiteHeight
      flex.cross = try solver.width(of: item, fitting: lineWidth, height: height)
      return
    }
    flex.cross = try solver.height(of: item, width: flex.main)
    guard flex.alignment == .baseline, flex.crossMargins.autoCount == 0 else { return }
    let question = Box.Question.baseline(
      Size(flex.main, flex.cross), isHeightDefinite: isHeightDefinite(flex, in: room))
    flex.ascent = flex.crossMargins.start + (try solver.answer(question, of: item.box))
  }

  private func isHeightDefinite(_ flex: FlexItem, in room: Room) -> Bool {
    if flex.item.aspectRatio != nil { return true }
    return isRow ? flex.stretches || flex.item.height != nil : room.definiteHeight != nil || flex.isBaseDefinite
  }

  // MARK: Alignment

  private func place(
    _ line: ArraySlice<FlexItem>, mainRoom: Double, crossStart: Double, _ size: (length: Double, ascent: Double),
    in room: Room, into arrangement: inout Arrangement
  ) {
    var spare = mainRoom - length(of: line)
    if box.style.scrolls { spare = max(spare, 0) }
    let autoMargins = line.reduce(0) { $0 + $1.mainMargins.autoCount }
    let autoMargin = autoMargins > 0 && spare > 0 ? spare / Double(autoMargins) : 0
    let (leading, between) = box.style.justification.distribute(autoMargin > 0 ? 0 : spare, among: line.count)
    var main = leading
    for flex in line {
      main += flex.mainMargins.start + (flex.mainMargins.isStartAuto ? autoMargin : 0)
      let offset =
        flex.ascent.map { size.ascent - $0 + flex.crossMargins.start }
        ?? flex.crossMargins.offset(of: flex.cross, in: size.length, flex.alignment)
      let slot = Arrangement.Slot(
        origin: isRow ? Point(main, crossStart + offset) : Point(crossStart + offset, main),
        size: isRow ? Size(flex.main, flex.cross) : Size(flex.cross, flex.main),
        isHeightDefinite: isHeightDefinite(flex, in: room), flexBase: flex.base)
      let (mainEnd, crossEnd) = (flex.mainMargins.end, flex.crossMargins.end)
      arrangement.add(slot, endMargins: isRow ? Point(mainEnd, crossEnd) : Point(crossEnd, mainEnd))
      main += flex.main + mainEnd + (flex.mainMargins.isEndAuto ? autoMargin : 0) + mainGap + between
    }
  }
}
