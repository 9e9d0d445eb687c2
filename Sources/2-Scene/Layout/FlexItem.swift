import Geometry

/// A child of a row or a column. "Main" is along the container's axis, and "cross" is across it.
struct FlexItem {
  let item: Item
  let alignment: Alignment
  var mainMargins: Margins
  let crossMargins: Margins
  let mainLimits: ClosedRange<Double>
  let mainPadding: Double
  let stretches: Bool
  let grow: Double
  let shrink: Double
  /// The flex base size, and whether a length gave it and not the content.
  var base: Double = 0
  var isBaseDefinite: Bool = false
  var main: Double = 0
  var cross: Double = 0
  /// From the start of its cross margin to its baseline, if it is aligned by that.
  var ascent: Double?
  var isFrozen: Bool = false

  init(_ item: Item, in container: Box) {
    let isRow = container.style.flow == .row
    let across = Margins(across: item, isRightToLeft: container.style.isRightToLeft)
    let down = Margins(down: item)
    self.item = item
    alignment = item.box.style.alignSelf ?? container.style.alignItems
    mainMargins = isRow ? across : down
    crossMargins = isRow ? down : across
    mainLimits = isRow ? item.widths : item.heights
    mainPadding = isRow ? item.box.style.padding.horizontal : item.box.style.padding.vertical
    let crossSize = isRow ? item.box.style.height : item.box.style.width
    stretches = alignment == .stretch && crossSize.isAuto && crossMargins.autoCount == 0
    grow = item.box.style.grow
    shrink = container.style.scrolls && !container.style.wraps ? 0 : item.box.style.shrink
    if !container.style.wraps { mainMargins.start += item.box.style.absentRoomBefore }
  }

  var hypotheticalMain: Double { mainLimits.clamping(base) }
  var outerMain: Double { main + mainMargins.sum }
}

extension [FlexItem] {
  /// Grows or shrinks the items of one line, which start at their hypothetical sizes, to fill `room`. This is section
  /// 9.7 of CSS Flexible Box Layout. `willRepeat` is called before each round after the first.
  mutating func resolveFlexibleLengths(of line: Range<Int>, in room: Double, willRepeat: () throws -> Void) rethrows {
    let isGrowing = self[line].reduce(0) { $0 + $1.outerMain } < room
    for index in line {
      let item = self[index]
      self[index].isFrozen =
        isGrowing ? item.grow == 0 || item.base > item.main : item.shrink == 0 || item.base < item.main
    }
    let initialFreeSpace = freeSpace(of: line, in: room)
    while flex(line, isGrowing: isGrowing, freeSpace: freeSpace(of: line, in: room), initial: initialFreeSpace) {
      try willRepeat()
    }
  }

  private func freeSpace(of line: Range<Int>, in room: Double) -> Double {
    line.reduce(room) { $0 - self[$1].mainMargins.sum - (self[$1].isFrozen ? self[$1].main : self[$1].base) }
  }

  /// Shares out the free space once. Returns whether it froze items at their limits, so that the rest need another round.
  private mutating func flex(_ line: Range<Int>, isGrowing: Bool, freeSpace: Double, initial: Double) -> Bool {
    func weight(_ item: FlexItem) -> Double {
      isGrowing ? item.grow : item.shrink * (item.base - item.mainPadding)
    }
    var factors = 0.0
    var weights = 0.0
    for index in line where !self[index].isFrozen {
      factors += isGrowing ? self[index].grow : self[index].shrink
      weights += weight(self[index])
    }
    // Factors that add up to less than 1 take only that share of the space.
    let shared = factors < 1 && abs(initial * factors) < abs(freeSpace) ? initial * factors : freeSpace
    let perWeight = weights > 0 ? shared / weights : 0
    var violation = 0.0
    for index in line where !self[index].isFrozen {
      let target = self[index].base + perWeight * weight(self[index])
      self[index].main = self[index].mainLimits.clamping(target)
      violation += self[index].main - target
    }
    guard abs(violation) > Solver.tolerance else { return false }
    var hasFrozen = false
    for index in line where !self[index].isFrozen {
      let target = self[index].base + perWeight * weight(self[index])
      guard violation > 0 ? self[index].main > target : self[index].main < target else { continue }
      self[index].isFrozen = true
      hasFrozen = true
    }
    return hasFrozen
  }
}
