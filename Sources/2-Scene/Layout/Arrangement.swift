import Geometry

/// Where a container puts its children, before rounding.
struct Arrangement {
  struct Slot: Equatable, Sendable {
    var origin: Point
    var size: Size
    /// Whether percentages of its height mean anything.
    var isHeightDefinite: Bool
    /// In a row or a column: the size that it was grown or shrunk from.
    var flexBase: Double = 0
  }

  /// One for each child. Until `finish`, x runs from the side at which the container starts, and ignores its padding.
  var slots: [Slot] = []
  /// The height that the children need.
  var contentHeight: Double = 0
  /// How far the children's margins reach.
  var reach: Size = .zero
  /// The child whose baseline is the container's.
  var baselineChild: Int = 0

  mutating func add(_ slot: Slot, endMargins: Point) {
    slots.append(slot)
    reach.width = max(reach.width, slot.origin.x + slot.size.width + endMargins.x)
    reach.height = max(reach.height, slot.origin.y + slot.size.height + endMargins.y)
  }

  /// Adds the padding, and mirrors a right-to-left container.
  mutating func finish(in style: Style, width: Double) {
    let padding = style.padding
    contentHeight += padding.vertical
    reach = padding.added(to: reach)
    let end = (style.scrolls ? max(width, reach.width) : width) - padding.right
    for index in slots.indices {
      let slot = slots[index]
      slots[index].origin.x = style.isRightToLeft ? end - slot.origin.x - slot.size.width : padding.left + slot.origin.x
      slots[index].origin.y += padding.top
    }
  }
}

/// The inside of a container's padding.
struct Room {
  let width: Double
  /// Nil while the height is being measured.
  let height: Double?
  /// What percentages of the height refer to.
  let definiteHeight: Double?

  init(in style: Style, width: Double, height: Double?, isHeightDefinite: Bool) {
    self.width = max(width - style.padding.horizontal, 0)
    self.height = height.map { max($0 - style.padding.vertical, 0) }
    definiteHeight = isHeightDefinite ? self.height : nil
  }
}

/// An item's two margins along one axis, in the order in which the container runs.
struct Margins {
  var start: Double
  var end: Double
  var isStartAuto: Bool
  var isEndAuto: Bool

  init(down item: Item) {
    start = item.margin.top
    end = item.margin.bottom
    isStartAuto = item.box.style.margin.top.isAuto
    isEndAuto = item.box.style.margin.bottom.isAuto
  }

  init(across item: Item, isRightToLeft: Bool) {
    start = item.margin.left
    end = item.margin.right
    isStartAuto = item.box.style.margin.left.isAuto
    isEndAuto = item.box.style.margin.right.isAuto
    guard isRightToLeft else { return }
    swap(&start, &end)
    swap(&isStartAuto, &isEndAuto)
  }

  var sum: Double { start + end }
  var autoCount: Int { (isStartAuto ? 1 : 0) + (isEndAuto ? 1 : 0) }

  /// Where an item of `length` starts in `room`. Automatic margins take the spare room before `alignment` can.
  func offset(of length: Double, in room: Double, _ alignment: Alignment) -> Double {
    let spare = room - length - sum
    guard autoCount == 0 else { return start + (isStartAuto ? max(spare, 0) / Double(autoCount) : 0) }
    return start + spare * alignment.leadingShare
  }
}

extension Alignment {
  /// The share of spare room that goes before an item.
  var leadingShare: Double {
    switch self {
    case .stretch, .start, .baseline: 0
    case .center: 0.5
    case .end: 1
    }
  }
}

extension Justification {
  /// The room before the first of `count` things, and what is added between them.
  func distribute(_ spare: Double, among count: Int) -> (leading: Double, between: Double) {
    let count = Double(count)
    return switch self {
    case .center: (spare / 2, 0)
    case .end: (spare, 0)
    case .spaceBetween where spare > 0 && count > 1: (0, spare / (count - 1))
    case .spaceAround where spare > 0: (spare / count / 2, spare / count)
    case .spaceEvenly where spare > 0: (spare / (count + 1), spare / (count + 1))
    default: (0, 0)
    }
  }
}
