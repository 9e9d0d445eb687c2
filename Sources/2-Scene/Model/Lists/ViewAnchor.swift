import Geometry
import Layers

/// Keeps the view of a scrolling list still while items come or go before it. One item in view is the anchor. Once
/// layout has moved that, the stage shifts the offset and all rows by as much, which cannot be seen.
struct ViewAnchor {
  /// A list this near to its start, in points, shows the items that are added there.
  private static let startTolerance: Double = 0.5

  let edit: Edit
  let list: ModelLayer

  /// Call this before the list takes new items. `newIndex` tells where an item goes.
  func follow(_ newIndex: (Int) -> Int?) -> ListWork.Anchor? {
    guard list.type == .scroll else { return nil }
    var anchor = edit.lists.anchors[list.handle] ?? choose(newIndex)
    if let index = anchor.flatMap({ newIndex($0.index) }) { anchor?.index = index } else { anchor = nil }
    edit.lists.anchors[list.handle] = .some(anchor)
    return anchor
  }

  /// Call this after layout.
  func shiftContent(for anchor: ListWork.Anchor) {
    guard let state = list.list?.state, edit.transaction.changes.indices.contains(anchor.changeIndex),
      case .shiftContent(list.handle, _) = edit.transaction.changes[anchor.changeIndex],
      let (_, row) = zip(state.built.joined(), list.rows).first(where: { index, _ in index == anchor.index })
    else { return }
    let distance = row.edge(in: list) - anchor.position
    guard distance != 0 else { return }
    let shift = list.state.resolved.scrollsSideways ? Point(distance, 0) : Point(0, distance)
    edit.transaction.changes[anchor.changeIndex] = .shiftContent(list.handle, by: shift)
    // This takes the shift back for the sublayers that layout has not moved.
    for sublayer in list.sublayers {
      edit.record(.set(sublayer.handle, .whole(.position), sublayer.state.resolved[.whole(.position)], .derived, nil))
    }
    let scaled = shift * list.state.resolved.zoom
    edit.placeOffset(of: list, at: list.state.resolved.bounds.origin + scaled)
    edit.changeList(of: list) { $0.view.move(by: scaled) }
  }

  /// The first item in view that keeps a neighbour, since one that is moved elsewhere should not take the view along.
  private func choose(_ newIndex: (Int) -> Int?) -> ListWork.Anchor? {
    let values = list.state.resolved
    guard let state = list.list?.state, values.flow != .none else { return nil }
    let isSideways = values.scrollsSideways
    func along(_ point: Point) -> Double { isSideways ? point.x : point.y }
    let offset = along(state.view.offset)
    guard abs(offset - along(list.startOffset)) > Self.startTolerance,
      offset > along(ScrollRange(values).start) || list.isRightToLeft
    else { return nil }
    let near = (offset - along(ScrollRange(values).start)) / state.view.zoom
    let far = (offset + (isSideways ? values.bounds.width : values.bounds.height)) / state.view.zoom
    let rows = Array(zip(state.built.joined(), list.rows))
    var candidates = rows.indices.filter { position in
      let row = rows[position].1
      let frame = row.state.resolved.plainFrame
      let edge = row.edge(in: list)
      return !row.state.resolved.flag(.hidden) && edge < far && edge + (isSideways ? frame.z : frame.w) > near
    }
    // If the first is removed, the row before it holds the view, and the others close up.
    if let first = candidates.first, first > 0 { candidates.insert(first - 1, at: 1) }
    for (index, row) in candidates.map({ rows[$0] }) {
      guard let new = newIndex(index) else { continue }
      let keepsNeighbour = [-1, 1].contains {
        (0..<state.items.count).contains(index + $0) && newIndex(index + $0) == new + $0
      }
      guard keepsNeighbour else { continue }
      edit.record(.shiftContent(list.handle, by: .zero))
      return ListWork.Anchor(
        index: index, firstIndex: index, position: row.edge(in: list), changeIndex: edit.transaction.changes.count - 1)
    }
    return nil
  }
}

extension ModelLayer {
  /// The top of a row, or its left edge in a list that scrolls sideways.
  func edge(in list: ModelLayer) -> Double { state.resolved.plainFrame[list.state.resolved.scrollsSideways ? 0 : 1] }
}
