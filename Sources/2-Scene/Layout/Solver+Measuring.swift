import Geometry

// Works out the answers that a box keeps.
extension Solver {
  func contentWidth(of box: Box, _ kind: IntrinsicWidth, height: Double?) throws -> Double {
    let padding = box.style.padding
    switch box.state.content {
    case .text(let natural, let adapts, _):
      return padding.horizontal + (adapts && kind == .minContent ? 0 : natural.size.width)
    case .image(let size): return size.width
    case nil: break
    }
    try delegate.spend(visits: box.state.children.count)
    let inner = height.map { max($0 - padding.vertical, 0) }
    let width =
      switch box.style.flow {
      case .none: 0.0
      case .row, .column: try FlexLayout(box, solver: self).contentWidth(kind, height: inner)
      case .grid: try GridLayout(box, solver: self).contentWidth(kind)
      }
    return padding.horizontal + max(width, 0)
  }

  func widthDependsOnHeight(_ box: Box) throws -> Bool {
    if box.style.flow == .column, box.style.wraps { return true }
    return try box.state.children.contains {
      try $0.style.aspectRatio != nil || answer(.widthDependsOnHeight, of: $0) == 1
    }
  }

  func contentHeight(of box: Box, width: Double) throws -> Double {
    if let metrics = try metrics(of: box, width: width) { return box.style.padding.vertical + metrics.size.height }
    return try arrange(box, width: width, height: nil, isHeightDefinite: false).contentHeight
  }

  /// From the top of the box. One that has no text stands on its bottom edge.
  func baseline(of box: Box, _ size: Size, isHeightDefinite: Bool) throws -> Double {
    if let metrics = try metrics(of: box, width: size.width) {
      guard let baseline = metrics.baseline, case .text(_, _, let topShare) = box.state.content else {
        return size.height
      }
      let spare = size.height - box.style.padding.vertical - metrics.size.height
      return box.style.padding.top + (spare * topShare).rounded(.down) + baseline
    }
    guard !box.state.children.isEmpty else { return size.height }
    let arrangement = try arrange(box, width: size.width, height: size.height, isHeightDefinite: isHeightDefinite)
    let slot = arrangement.slots[arrangement.baselineChild]
    let child = box.state.children[arrangement.baselineChild]
    return slot.origin.y + (try answer(.baseline(slot.size, isHeightDefinite: slot.isHeightDefinite), of: child))
  }

  func arrange(_ box: Box, width: Double, height: Double?, isHeightDefinite: Bool) throws -> Arrangement {
    var arrangement = Arrangement()
    if !box.state.children.isEmpty || box.style.absentRoomAtEnd > 0 {
      try delegate.spend(visits: box.state.children.count)
      let room = Room(in: box.style, width: width, height: height, isHeightDefinite: isHeightDefinite)
      arrangement =
        box.style.flow == .grid
        ? try GridLayout(box, solver: self).arrange(in: room) : try FlexLayout(box, solver: self).arrange(in: room)
    }
    arrangement.finish(in: box.style, width: width)
    return arrangement
  }

  /// Nil for a box that is sized by its children.
  private func metrics(of box: Box, width: Double) throws -> Metrics? {
    switch box.state.content {
    case .text(let natural, let adapts, _):
      let room = width - box.style.padding.horizontal
      return adapts && natural.size.width > room + Self.tolerance
        ? try delegate.measureText(of: box, width: room) : natural
    case .image(let size): return Metrics(size: size)
    case nil: return nil
    }
  }
}
