import Geometry
import Layers
import Layout

/// Where the rows of a list lie, if that can be told without making them. The rows stand in lines of equal size, which
/// follow each other along the axis that scrolls.
struct RowGeometry: Equatable {
  /// Smaller rows would be too many for one view.
  private static let leastPitch: Double = 1

  let isHorizontal: Bool
  /// From one line to the next, in points.
  let pitch: Double
  private(set) var itemsPerLine: Int = 1
  /// The items that fill up the last line of the list's own sublayers. They always have rows.
  private(set) var leadingItems: Int = 0
  /// Whether the lines go from right to left.
  let isReversed: Bool
  /// The top or the left edge of the first whole line.
  var origin: Double = 0

  /// Nil if the rows may differ in size, or the list does not scroll.
  init?(of list: ModelLayer, _ checker: ItemChecker) {
    let values = list.state.resolved
    let wraps = values.flow != .grid && values.flag(.flexWrap)
    guard list.type == .scroll, values.flow != .none, !(wraps && values.flow == .column) else { return nil }
    let row = SharedValues(checker)
    isHorizontal = values.scrollsSideways
    isReversed = isHorizontal && list.isRightToLeft
    let gap = values.point(.gap)
    let isMainAxis = values.flow != .grid && !wraps
    guard row.isInFlow, let length = row.length(isHorizontal: isHorizontal, isMainAxis: isMainAxis) else { return nil }
    pitch = length + (isHorizontal ? gap.x : gap.y)
    guard pitch >= Self.leastPitch else { return nil }
    guard !isMainAxis else { return }

    let own = list.ownSublayers.filter { !$0.state.isOffSchedule }.map(\.state.specified).filter {
      !$0.flag(.hidden) && $0.inset == nil
    }
    if wraps {
      guard own.isEmpty, let width = row.length(isHorizontal: true, isMainAxis: true), width + gap.x >= Self.leastPitch
      else { return nil }
      let room = values.bounds.width - values.insets(.padding).horizontal
      itemsPerLine = max(Int(nearest: ((room + gap.x) / (width + gap.x)).rounded(.down)), 1)
    } else {
      guard !row.varies(.columnSpan), row.values.integer(.columnSpan) == 1 else { return nil }
      itemsPerLine = values.columns.count
      var used = 0
      for span in own.map({ min($0.integer(.columnSpan), itemsPerLine) }) {
        used = used + span > itemsPerLine ? span : used + span
      }
      leadingItems = (itemsPerLine - used) % itemsPerLine
    }
  }

  private var step: Double { isReversed ? -pitch : pitch }

  /// The leading items count as line -1.
  func line(ofItem index: Int) -> Int { index < leadingItems ? -1 : (index - leadingItems) / itemsPerLine }

  func position(ofItem index: Int) -> Double { origin + Double(line(ofItem: index)) * step }

  mutating func place(item index: Int, at position: Double) { origin = position - Double(line(ofItem: index)) * step }

  /// The room of the whole lines between two items that have rows, or -1 and the count for the ends of the list.
  func room(after previous: Int, before next: Int, of count: Int) -> Double {
    let end = next < count ? line(ofItem: next) : line(ofItem: count - 1) + 1
    return Double(max(end - line(ofItem: previous) - 1, 0)) * pitch
  }

  /// The items whose lines touch `span`, rounded outward to multiples of `block` points. A span beyond the content
  /// gives the items at that end.
  func items(in span: ClosedRange<Double>, block: Double, of count: Int) -> Range<Int> {
    let near = isReversed ? origin + pitch - span.upperBound : span.lowerBound - origin
    let length = span.upperBound - span.lowerBound
    let lineCount = Double(line(ofItem: count - 1) + 1)
    let start = min(max(near, -length / 2), lineCount * pitch - length / 2)
    let blockLines = max((block / pitch).rounded(), 1)
    func item(at distance: Double, _ rule: FloatingPointRoundingRule) -> Int {
      let line = ((distance / pitch / blockLines).rounded(rule) * blockLines).clamped(0, lineCount)
      return min(leadingItems + Int(line) * itemsPerLine, count)
    }
    return item(at: start, .down)..<item(at: start + length, .up)
  }
}

/// The values that the top layers of all rows have in common.
private struct SharedValues {
  private(set) var values: LayerValues
  private var varying: Set<Property> = []

  init(_ checker: ItemChecker) {
    let template = checker.template
    values = LayerValues(template.description.type)
    for assignment in template.description.assignments {
      let property = assignment.path.property
      if property == .schedule { varying.insert(.hidden) }
      guard property.row.effect == .layout || assignment.path.setsGeometry || property == .hidden else { continue }
      if let value = checker.sharedValue(of: assignment) {
        values[assignment.path] = value
      } else {
        varying.insert(property)
      }
    }
  }

  var isInFlow: Bool { !varies(.hidden, .inset) && !values.flag(.hidden) && values.inset == nil }

  func varies(_ properties: Property...) -> Bool { properties.contains(where: varying.contains) }

  /// With the margins. Nil unless it is a number of points.
  func length(isHorizontal: Bool, isMainAxis: Bool) -> Double? {
    let size: Property = isHorizontal ? .width : .height
    let least: Property = isHorizontal ? .minWidth : .minHeight
    let most: Property = isHorizontal ? .maxWidth : .maxHeight
    guard !varies(size, least, most, .flexBasis, .margin) else { return nil }
    let frame = varies(.frame, .bounds) ? 0 : isHorizontal ? values.bounds.width : values.bounds.height
    let given = isMainAxis && values.length(.flexBasis) != .auto ? values.length(.flexBasis) : values.length(size)
    let margin = values.margin
    guard let length = given.points(auto: frame), length > 0,
      let least = values.length(least).points(auto: 0), let most = values.length(most).points(auto: .infinity),
      let before = (isHorizontal ? margin.left : margin.top).points(auto: 0),
      let after = (isHorizontal ? margin.right : margin.bottom).points(auto: 0)
    else { return nil }
    let padding = values.insets(.padding)
    return before + max(min(length, most), least, isHorizontal ? padding.horizontal : padding.vertical) + after
  }
}

extension Length {
  fileprivate func points(auto: Double) -> Double? {
    switch self {
    case .auto: auto
    case .points(let points): points
    case .percent, .fraction: nil
    }
  }
}
