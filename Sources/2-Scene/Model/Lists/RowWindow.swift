import Geometry
import Layers

/// Chooses the items of a long list that have rows: those in view, and those that are about to be.
struct RowWindow {
  /// Rows come and go in blocks of one view, or of this many points if that is more. An edit that has to wait for text
  /// then still wants the same rows when it is tried again.
  private static let leastBlock: Double = 400
  /// In seconds: how long it may take until a row that is asked for is on the screen.
  private static let lookAhead: Double = 0.3
  /// In points. No more than this is made ahead of the view, or on the way to a target.
  static let longestReach: Double = 4000

  let list: ModelLayer
  let state: ListState

  /// In order, and with gaps between them. `pinned` are the keys of items that need rows in any case.
  func ranges(pinned: [String]) -> [Range<Int>] {
    guard let geometry = state.geometry, state.items.count > 0 else { return nearView }
    var ranges = nearView + pinned.compactMap(state.items.index).map { line(around: $0, geometry) }
    ranges += ranges.compactMap { lastStickyItem(before: $0.lowerBound) }.map { line(around: $0, geometry) }
    return Self.merged(ranges + [0..<min(geometry.leadingItems, state.items.count)])
  }

  /// Those of the ranges that follow from the view alone.
  var nearView: [Range<Int>] {
    let count = state.items.count
    guard state.template != nil, count > 0 else { return [] }
    guard let geometry = state.geometry else { return [0..<count] }
    let view = state.view
    let values = list.state.resolved
    let length = values.bounds.size.along(geometry)
    let block = max(length, Self.leastBlock)
    func items(from start: Double, to end: Double, zoom: Double) -> Range<Int> {
      let span = (min(start, end) - block / 2) / zoom...(max(start, end) + length + block / 2) / zoom
      return geometry.items(in: span, block: block / zoom, of: count)
    }

    let shown = view.offset.along(geometry)
    let ahead = (view.velocity.along(geometry) * Self.lookAhead).clamped(-Self.longestReach, Self.longestReach)
    var ranges = [items(from: shown, to: shown + ahead, zoom: view.zoom)]
    if let target = view.target?.along(geometry) {
      ranges.append(
        items(from: abs(target - shown) <= Self.longestReach ? shown : target, to: target, zoom: values.zoom))
    }
    return Self.merged(ranges)
  }

  /// While the list moves, rows that it has left behind stay until others are needed.
  var isStale: Bool {
    (state.view.velocity == .zero ? nearView : Self.merged(nearView + state.window)) != state.window
  }

  /// Sorts the ranges, joins those that touch, and drops empty ones.
  static func merged(_ ranges: [Range<Int>]) -> [Range<Int>] {
    var result: [Range<Int>] = []
    for range in ranges.sorted(by: { $0.lowerBound < $1.lowerBound }) where !range.isEmpty {
      if let last = result.last, range.lowerBound <= last.upperBound {
        result[result.count - 1] = last.lowerBound..<max(last.upperBound, range.upperBound)
      } else {
        result.append(range)
      }
    }
    return result
  }

  private func line(around index: Int, _ geometry: RowGeometry) -> Range<Int> {
    guard index >= geometry.leadingItems else { return index..<index + 1 }
    let start = index - (index - geometry.leadingItems) % geometry.itemsPerLine
    return start..<min(start + geometry.itemsPerLine, state.items.count)
  }

  /// The heading of a section stays in view however far back its item is.
  private func lastStickyItem(before end: Int) -> Int? {
    guard let use = state.template?.uses.first(where: { $0.path == [.key(Property.sticky.key)] }),
      case .deferred(let value) = use.assignment.value, let name = VariableReference(value.source)?.name,
      state.items.hasField(name), let template = state.template
    else { return nil }
    var scope = VariableScope(list).adding([.variables(.empty), .variables(template.variables)])
    var names: [String] = []
    let isStickyByDefault = (try? scope.fill(value, names: &names)) == true
    return state.items.lastIndex(before: end, withField: isStickyByDefault ? nil : name) { item in
      scope.levels[0] = .item(item)
      names.removeAll(keepingCapacity: true)
      return (try? scope.fill(value, names: &names)) == true
    }
  }
}

extension Point {
  fileprivate func along(_ geometry: RowGeometry) -> Double { geometry.isHorizontal ? x : y }
}

extension Size {
  fileprivate func along(_ geometry: RowGeometry) -> Double { geometry.isHorizontal ? width : height }
}
