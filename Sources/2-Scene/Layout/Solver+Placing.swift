import Geometry

// Gives boxes their frames, from the top down.
extension Solver {
  /// In points. Something that overflows by less than this does so only by rounding errors, and fits.
  public static let tolerance: Double = 1e-6

  /// Arranges the children of a box again, in the slot that it has. `parent` is nil if it has left the flow.
  public func placeAgain(_ box: Box, in parent: Box?) throws {
    guard let old = box.placement else { return }
    try place(
      box, at: parent?.placement.map { rounded(old.slot, residue: $0.residue, pixelOffset: $0.pixelOffset) } ?? old)
  }

  /// For a box that no parent places. An automatic side fits its content, and percentages refer to `parentSize`.
  /// `origin` is where it lies on the output, which decides where the edges of its children are rounded to.
  public func place(_ box: Box, at origin: Point, in parentSize: Size) throws {
    let item = Item(box, inWidth: parentSize.width, height: parentSize.height)
    let width = try width(of: item, .maxContent, height: item.definiteHeight)
    let size = Size(width, try height(of: item, width: width))
    let isDefinite = item.height != nil || item.aspectRatio != nil
    let slot = Arrangement.Slot(origin: .zero, size: size, isHeightDefinite: isDefinite)
    var placement = rounded(slot, residue: .zero, pixelOffset: .zero)
    placement.pixelOffset = pixelOffset(of: origin)
    try place(box, at: placement)
  }

  /// For a box that is out of the flow, as with CSS's `position: absolute`. `parent` is nil if layout does not know it.
  /// `area` then says where it lies on the output.
  public func place(_ box: Box, pinnedBy inset: Sides, to parent: Box?, area: Rect, isRightToLeft: Bool) throws {
    var style = parent?.style ?? Style()
    style.isRightToLeft = isRightToLeft
    let outer = parent?.placement
    let slot = try PinnedLayout(box, inset: inset, parent: style, area: outer?.size ?? area.size, solver: self).slot()
    let offset = outer?.pixelOffset ?? pixelOffset(of: area.origin)
    try place(box, at: rounded(slot, residue: outer?.residue ?? .zero, pixelOffset: offset))
  }

  private func place(_ box: Box, at placement: Box.Placement) throws {
    let old = box.placement
    let needsArranging = box.needsArranging || old?.hasSameInside(as: placement) != true
    guard needsArranging || old != placement else { return }
    save(box)
    box.state.placement = placement
    box.state.needsArranging = false
    guard needsArranging, box.style.flow != .none else {
      return try delegate.didPlace(box, hasNewInside: needsArranging)
    }
    let size = placement.size
    let arrangement = try arrange(
      box, width: size.width, height: size.height, isHeightDefinite: placement.slot.isHeightDefinite)
    if box.style.scrolls {
      let reach = arrangement.reach
      box.state.contentSize = Size(
        snapped(placement.residue.x + reach.width), snapped(placement.residue.y + reach.height))
    }
    try delegate.didPlace(box, hasNewInside: true)
    for (child, slot) in zip(box.state.children, arrangement.slots) {
      try place(child, at: rounded(slot, residue: placement.residue, pixelOffset: placement.pixelOffset))
    }
  }

  /// Each edge is rounded by itself, so that neighbours share it. The two offsets are the parent's.
  private func rounded(_ slot: Arrangement.Slot, residue: Point, pixelOffset: Point) -> Box.Placement {
    let exact = Rect(origin: slot.origin + residue + pixelOffset, size: slot.size)
    let frame = Rect(
      minX: snapped(exact.minX), minY: snapped(exact.minY), maxX: snapped(exact.maxX), maxY: snapped(exact.maxY))
    return Box.Placement(
      frame: frame.offset(by: -pixelOffset), slot: slot, residue: exact.origin - frame.origin)
  }

  private func pixelOffset(of point: Point) -> Point {
    func offset(_ coordinate: Double) -> Double {
      let offset = coordinate - snapped(coordinate)
      // A point that is too far away to be rounded is not seen either.
      return abs(offset) < Self.tolerance || abs(offset) * pixelScale > 1 ? 0 : offset
    }
    return Point(offset(point.x), offset(point.y))
  }

  /// The tolerance keeps two sums that should give the same half pixel from rounding apart.
  private func snapped(_ coordinate: Double) -> Double {
    ((coordinate.clamped(-Item.longest, Item.longest) + Self.tolerance) * pixelScale + 0.5).rounded(.down) / pixelScale
  }
}

extension Box.Placement {
  /// Far below `Solver.tolerance`.
  private static let roundingError: Double = 1e-9

  /// Whether the children would get the same frames.
  fileprivate func hasSameInside(as other: Box.Placement) -> Bool {
    size == other.size && slot.isHeightDefinite == other.slot.isHeightDefinite
      && (residue - other.residue).length + (pixelOffset - other.pixelOffset).length < Self.roundingError
  }
}
