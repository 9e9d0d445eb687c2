import Geometry
import Layers

/// Corrects the offsets and zoom scales that an edit gives scroll layers, once the size of their content is known. It
/// rewrites the changes that the edit has recorded, so that each animates straight to where it ends.
final class OffsetSettler {
  private static let offset: PropertyPath = .whole(.contentOffset)
  private static let zoom: PropertyPath = .whole(.zoomScale)
  /// In points per second. The rows of a long list cannot keep up with a faster animation.
  private static let fastestSpeed: Double = 20_000

  private let edit: Edit
  /// The changes before this one are settled.
  private var nextChange: Int = 0
  private var placed: Set<LayerHandle> = []

  init(edit: Edit) { self.edit = edit }

  /// Whether the edit has given the layer an offset.
  func wasSet(_ layer: ModelLayer) -> Bool { placed.contains(layer.handle) }

  func settle() throws {
    let changed = exchange(&edit.lists.changedScrollLayers, with: [:])
      .sorted { $0.key.number < $1.key.number }
    for (handle, change) in changed {
      if let layer = edit.model.layers[handle] { try followZoomLimits(change, of: layer) }
    }
    let zooms = try settleChanges(of: Self.zoom, settleZoom)
    try settleChanges(of: Self.offset, settleOffset)
    nextChange = edit.transaction.changes.count
    for (handle, change) in changed where !placed.contains(handle) {
      guard let layer = edit.model.layers[handle] else { continue }
      try follow(change, of: layer, zoomAction: zooms[handle])
    }
    try settleChanges(of: Self.offset, settleOffset)
    nextChange = edit.transaction.changes.count
  }

  /// Lets `settle` correct each layer whose `path` has been set, and gives the changes the corrected values. Returns how
  /// they animate.
  @discardableResult
  private func settleChanges(of path: PropertyPath, _ settle: (ModelLayer, _ changeIndex: Int) throws -> Void) throws
    -> [LayerHandle: Action]
  {
    var actions: [LayerHandle: Action] = [:]
    for index in nextChange..<edit.transaction.changes.count {
      switch edit.transaction.changes[index] {
      case .insert(let handle, let id, let scene, var values, let place) where values.type == .scroll:
        guard let layer = edit.model.layers[handle] else { continue }
        try settle(layer, index)
        values[path] = layer.state.resolved[path]
        edit.transaction.changes[index] = .insert(handle, id: id, scene: scene, values, place)
      case .set(let handle, let changed, var value, let source, let animation) where changed.overlaps(path):
        guard let layer = edit.model.layers[handle], layer.type == .scroll else { continue }
        var values = layer.state.resolved
        values[changed] = value
        // An earlier op of the commit may have set another value, to which the last one then jumps.
        guard values[path] == layer.state.resolved[path] else { continue }
        try settle(layer, index)
        values[path] = layer.state.resolved[path]
        value = values[changed]
        edit.transaction.changes[index] = .set(handle, changed, value, source, animation)
        actions[handle] = animation.map(Action.animate) ?? Action.none
        if path === Self.offset { aim(layer, changeIndex: index) }
      default: break
      }
    }
    return actions
  }

  /// Sets a zoom scale again that new limits exclude, so that it is settled as if the client had set it.
  private func followZoomLimits(_ change: ListWork.ScrollChange, of layer: ModelLayer) throws {
    let new = layer.state.resolved
    guard let limits = new.zoomLimits, limits != change.old.zoomLimits, !limits.contains(new.zoom),
      new.zoom == change.old.zoom, let scene = edit.enterScene(of: layer)
    else { return }
    let assignment = Assignment(path: Self.zoom, value: new[Self.zoom])
    try DerivePass(edit: edit, scene: scene).set([assignment], on: layer, action: change.action)
  }

  private func settleZoom(of layer: ModelLayer, changeIndex: Int) {
    let values = layer.state.resolved
    guard let limits = values.zoomLimits, !limits.contains(values.zoom) else { return }
    let zoom = Value.vector(SIMD4(values.zoom.clamped(limits.lowerBound, limits.upperBound), 0, 0, 0))
    edit.change(layer) { state in
      state.specified[Self.zoom] = zoom
      state.resolved[Self.zoom] = zoom
    }
  }

  private func settleOffset(of layer: ModelLayer, changeIndex: Int) {
    let values = layer.state.resolved
    var offset = values.bounds.origin
    let isNew = if case .insert = edit.transaction.changes[changeIndex] { true } else { false }
    if isNew, edit.lists.startsUnscrolled.contains(layer.handle), offset == .zero {
      offset = layer.startOffset
    } else if values.hasScrollContent {
      offset = values.restingOffset(nearest: offset)
    }
    placed.insert(layer.handle)
    if offset != values.bounds.origin { edit.placeOffset(of: layer, at: offset) }
    if isNew, layer.list != nil { edit.changeList(of: layer) { $0.view.show(offset, zoom: values.zoom) } }
  }

  /// Has a list make the rows at its new offset.
  private func aim(_ list: ModelLayer, changeIndex: Int) {
    guard let state = list.list?.state,
      case .set(let handle, let path, let value, let source, let animation) = edit.transaction.changes[changeIndex]
    else { return }
    let values = list.state.resolved
    let target = values.bounds.origin
    var view = state.view
    if let animation {
      // A long, fast animation leaves out all but the end of its way, where it would show no rows.
      let way = target - view.offset
      let isTooFast = way.length > max(RowWindow.longestReach, Self.fastestSpeed * animation.timing.duration)
      if isTooFast, state.geometry != nil, values.zoom == view.zoom {
        view.show(target - way * (RowWindow.longestReach / 2 / way.length), zoom: values.zoom)
        edit.transaction.changes[changeIndex] = .set(handle, Self.offset, .vector(SIMD4(view.offset)), source, nil)
        edit.record(.set(handle, Self.offset, values[Self.offset], source, animation))
        if path.lanes.upperBound > Self.offset.lanes.upperBound {
          edit.record(.set(handle, path, value, source, animation))
        }
        view.lastJump = edit.transaction.number
      }
      view.target = target
    } else {
      view.show(target, zoom: values.zoom)
      view.lastJump = edit.transaction.number
    }
    view.lastSet = edit.transaction.number
    edit.changeList(of: list) { $0.view = view }
    edit.lists.stale[handle] = list
  }

  /// A new zoom scale keeps the middle of the view, and content that rests at its start stays there under a new inset.
  private func follow(_ change: ListWork.ScrollChange, of layer: ModelLayer, zoomAction: Action?) throws {
    let old = change.old
    let new = layer.state.resolved
    var offset = old.bounds.origin
    if new.zoom != old.zoom {
      let middle = Point(new.bounds.width, new.bounds.height) / 2
      offset = (offset + middle) * (new.zoom / old.zoom) - middle
    } else {
      let (oldStart, start) = (ScrollRange(old).start, ScrollRange(new).start)
      offset = Point(offset.x == oldStart.x ? start.x : offset.x, offset.y == oldStart.y ? start.y : offset.y)
      if offset == old.bounds.origin { return }
    }
    try edit.scroll(layer, to: offset, action: zoomAction ?? change.action)
  }
}

extension Edit {
  /// Changes the offset in the model alone.
  func placeOffset(of layer: ModelLayer, at offset: Point) {
    let path = PropertyPath.whole(.contentOffset)
    let value = path.clamping(.vector(SIMD4(offset)))
    change(layer) { state in
      state.specified[path] = value
      state.resolved[path] = value
      state.lastSet = transaction.number
    }
  }

  /// As a client's `set` would.
  func scroll(_ layer: ModelLayer, to offset: Point, action: Action?) throws {
    guard let scene = enterScene(of: layer) else { return }
    let path = PropertyPath.whole(.contentOffset)
    let assignment = Assignment(path: path, value: path.clamping(.vector(SIMD4(offset))))
    try DerivePass(edit: self, scene: scene).set([assignment], on: layer, action: action)
  }
}

extension ModelLayer {
  /// Where a scroll layer shows the start of its content, which is on the right if its layout runs from there.
  var startOffset: Point {
    let range = ScrollRange(state.resolved)
    return Point(state.resolved.flow != .none && isRightToLeft ? range.end.x : range.start.x, range.start.y)
  }
}

extension LayerValues {
  /// The nearest offset that is inside the content and on a multiple of `snapInterval`, or at the content's end.
  func restingOffset(nearest offset: Point, rounding rule: FloatingPointRoundingRule = .toNearestOrAwayFromZero)
    -> Point
  {
    let range = ScrollRange(self)
    let inside = range.clamping(offset)
    let interval = self[.snapInterval]
    guard interval >= ScrollRange.leastSnapInterval else { return inside }
    func snapped(_ offset: Double, from start: Double, to end: Double) -> Double {
      offset == end ? end : min(start + ((offset - start) / interval).rounded(rule) * interval, end)
    }
    return Point(
      snapped(inside.x, from: range.start.x, to: range.end.x), snapped(inside.y, from: range.start.y, to: range.end.y))
  }
}
