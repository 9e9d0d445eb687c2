import Geometry
import Layers

/// The op `reveal`.
struct Revealer {
  private static let bytesPerVisit: Double = 10

  let edit: Edit

  /// Finds a layer by its id. If that names an item without a row, or a part of one, the row is made first.
  func layer(_ id: String, in scene: ModelScene) throws -> ModelLayer {
    let parts = id.split(separator: "/", omittingEmptySubsequences: false)
    // Both an id and a key may contain slashes, so every way to cut it is tried.
    try edit.budget.spend(
      visits: Double(parts.count) * Double(parts.count) * Double(id.utf8.count) / Self.bytesPerVisit)
    for start in parts.indices.dropFirst() {
      guard let list = scene.layersByID[parts[..<start].joined(separator: "/")], let items = list.list?.state.items
      else { continue }
      let keys = (start..<parts.count).lazy.map { parts[start...$0].joined(separator: "/") }
      guard let key = keys.last(where: { items.index(ofKey: $0) != nil }) else { continue }
      try ListPass(edit: edit, scene: scene).pin(key, in: list)
    }
    return try scene.layer(id)
  }

  /// Moves each scroll layer around `layer` as little as shows it. Call this after layout.
  func reveal(_ layer: ModelLayer, action: Action?) throws {
    var rect = layer.state.resolved.bounds
    var child = layer
    while let parent = child.parent {
      rect = child.state.resolved.matrix.flattened.bounds(of: rect)
      if parent.type == .scroll, !child.isMask, rect != .null {
        try edit.budget.spend(visits: Double(parent.sublayers.count))
        let zoom = parent.state.resolved.zoom
        rect = rect.scaled(x: zoom, y: zoom)
        try edit.scroll(parent, to: offset(showing: rect, of: child, in: parent), action: action)
      }
      child = parent
    }
  }

  private func offset(showing rect: Rect, of child: ModelLayer, in scroll: ModelLayer) -> Point {
    let values = scroll.state.resolved
    var insets = values.insets(.contentInset)
    if !child.state.resolved.flag(.sticky) {
      let heading = scroll.sublayers.prefix { $0 !== child }.last {
        $0.state.resolved.flag(.sticky) && !$0.state.resolved.flag(.hidden)
      }
      let size = heading?.state.resolved.bounds.size ?? .zero
      if !values.scrollsSideways {
        insets.top += size.height * values.zoom
      } else if scroll.isRightToLeft {
        insets.right += size.width * values.zoom
      } else {
        insets.left += size.width * values.zoom
      }
    }
    let view = values.bounds
    let dx = Self.move(showing: rect.minX, rect.maxX, in: view.minX + insets.left, view.maxX - insets.right)
    let dy = Self.move(showing: rect.minY, rect.maxY, in: view.minY + insets.top, view.maxY - insets.bottom)
    let wanted = view.origin + Point(dx, dy)
    guard values.hasScrollContent else { return wanted }
    // Snapping back toward where it was would hide the layer again.
    let (up, down) = (
      values.restingOffset(nearest: wanted, rounding: .up), values.restingOffset(nearest: wanted, rounding: .down)
    )
    return Point(dx == 0 ? wanted.x : dx > 0 ? up.x : down.x, dy == 0 ? wanted.y : dy > 0 ? up.y : down.y)
  }

  /// The shortest move of a view that shows all of a span, or fills the view with it if the span is longer.
  private static func move(showing start: Double, _ end: Double, in viewStart: Double, _ viewEnd: Double) -> Double {
    let toStart = start - viewStart
    let toEnd = end - viewEnd
    return Double.zero.clamped(min(toStart, toEnd), max(toStart, toEnd))
  }
}
