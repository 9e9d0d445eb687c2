import Geometry

/// Places a box by its `inset`, as CSS places one that is absolutely positioned.
struct PinnedLayout {
  /// The box's two insets along one axis, in the order in which the parent runs.
  private struct Span {
    let isAcross: Bool
    let start: Double?
    let end: Double?
    let length: Double
    let margins: Margins
    /// Where the box goes if neither side is pinned: aligned within the parent's padding.
    let padding: (start: Double, end: Double)
    let alignment: Alignment

    var isPinnedAtBothEnds: Bool { start != nil && end != nil }

    /// Margins included.
    var room: Double {
      guard start == nil, end == nil else { return max(length - (start ?? 0) - (end ?? 0), 0) }
      return switch alignment {
      case .center: length - abs(padding.start - padding.end)
      case .end: length - padding.end
      default: length - padding.start
      }
    }

    /// `own` aligns a box that is pinned at both ends and does not fill the room between them.
    func offset(of size: Double, own: Alignment?) -> Double {
      switch (start, end) {
      case (let start?, _?) where margins.autoCount > 0: start + margins.start + autoStartMargin(beside: size)
      case (let start?, _?): keptInside(start + margins.offset(of: size, in: room, own ?? .start), size, if: own != nil)
      case (let start?, nil): start + margins.start
      case (nil, let end?): length - end - margins.end - size
      case (nil, nil):
        padding.start + margins.start
          + (length - padding.start - padding.end - margins.sum - size) * alignment.leadingShare
      }
    }

    /// Unlike in the flow, it can be negative.
    private func autoStartMargin(beside size: Double) -> Double {
      let share = margins.isStartAuto ? (room - size - margins.sum) / Double(margins.autoCount) : 0
      return isAcross && margins.isEndAuto ? max(share, 0) : share
    }

    /// An aligned box that overflows its insets is moved back into the parent, as far as it fits there.
    private func keptInside(_ offset: Double, _ size: Double, if isAligned: Bool) -> Double {
      guard isAligned, let start, size + margins.sum > room else { return offset }
      return max(min(offset, max(length, start + room) - margins.end - size), min(start, 0) + margins.start)
    }
  }

  private let solver: Solver
  private let item: Item
  private let across: Span
  private let down: Span
  private let isRightToLeft: Bool

  init(_ box: Box, inset: Sides, parent: Style, area: Size, solver: Solver) {
    self.solver = solver
    item = Item(box, inWidth: area.width, height: area.height)
    isRightToLeft = parent.isRightToLeft
    let padding = parent.flow == .row || parent.flow == .column ? parent.padding : .zero
    let main = parent.justification.alignmentOfOne
    let cross = box.style.alignSelf ?? parent.alignItems
    let left = inset.left.bounded(in: area.width)
    let right = inset.right.bounded(in: area.width)
    across = Span(
      isAcross: true, start: isRightToLeft ? right : left, end: isRightToLeft ? left : right, length: area.width,
      margins: Margins(across: item, isRightToLeft: isRightToLeft),
      padding: isRightToLeft ? (padding.right, padding.left) : (padding.left, padding.right),
      alignment: parent.flow == .row ? main : parent.flow == .column ? cross : .start)
    down = Span(
      isAcross: false, start: inset.top.bounded(in: area.height), end: inset.bottom.bounded(in: area.height),
      length: area.height,
      margins: Margins(down: item), padding: (padding.top, padding.bottom),
      alignment: parent.flow == .column ? main : cross)
  }

  func slot() throws -> Arrangement.Slot {
    let own = item.box.style.alignSelf
    let fillsWidth = across.isPinnedAtBothEnds && item.width == nil
    // An aspect ratio takes the height from the width, unless only the height is known.
    // An image is the exception: unlike in CSS, it fills all the room that it is pinned to.
    let keepsRatio = item.aspectRatio != nil && item.box.state.content?.isImage != true
    let followsWidth = keepsRatio && (fillsWidth || item.width != nil) && own == nil
    let fillsHeight = down.isPinnedAtBothEnds && (own ?? .stretch) == .stretch && !followsWidth
    let knownHeight = item.definiteHeight ?? (fillsHeight ? item.heights.clamping(down.room - down.margins.sum) : nil)
    let width =
      fillsWidth && (!keepsRatio || knownHeight == nil)
      ? item.widths.clamping(item.withinTransferredLimits(across.room - across.margins.sum))
      : try solver.width(of: item, fitting: across.room, height: knownHeight)
    let height = try knownHeight ?? solver.height(of: item, width: width)
    let x = across.offset(of: width, own: nil)
    return Arrangement.Slot(
      origin: Point(isRightToLeft ? across.length - x - width : x, down.offset(of: height, own: own)),
      size: Size(width, height), isHeightDefinite: knownHeight != nil || item.aspectRatio != nil)
  }
}

extension Justification {
  /// Where it puts an only child.
  fileprivate var alignmentOfOne: Alignment {
    switch self {
    case .start, .spaceBetween: .start
    case .center, .spaceAround, .spaceEvenly: .center
    case .end: .end
    }
  }
}
