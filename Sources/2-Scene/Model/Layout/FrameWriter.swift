import Geometry
import Layers
import Layout

/// Stores what the solver has placed in the layers' resolved values, and gives the stage each difference with the
/// animation that a `set` of it would have.
final class FrameWriter: SolverDelegate {
  private static let offsetX: PropertyPath = .known("bounds.origin.x")

  /// Layers that were hidden until this edit, and those inside them. They appear in their places, without moving.
  var appearing: Set<LayerHandle> = []
  private let edit: Edit
  private var derive: DerivePass?
  private var action: Action?
  /// Whether the height of a text is not known yet, so that the heights of other layers may be wrong.
  private var hasGuessed: Bool = false

  init(edit: Edit) { self.edit = edit }

  /// Call this before placing each tree.
  func begin(in scene: ModelScene, action: Action?) {
    derive = DerivePass(edit: edit, scene: scene)
    self.action = action
  }

  func spend(visits: Int) throws { try edit.budget.spend(visits: Double(visits)) }

  func measureText(of box: Box, width: Double) throws -> Metrics {
    let metrics = try layer(of: box).flatMap { try LayoutText(edit: edit).metrics(of: $0, width: width) }
    if metrics == nil { hasGuessed = true }
    return metrics ?? Metrics(size: .zero)
  }

  func didPlace(_ box: Box, hasNewInside: Bool) throws {
    guard let layer = layer(of: box), let derive, let placed = box.placement else { return }
    let old = layer.state.resolved
    let isNew = layer.isNew(in: edit)
    if !appearing.isEmpty, let parent = layer.parent, appearing.contains(parent.handle) {
      appearing.insert(layer.handle)
    }
    let action = isNew || (!appearing.isEmpty && appearing.contains(layer.handle)) ? Action.none : action

    edit.undo.save(layer)
    layer.state.layout.placement = placement(
      of: layer, box, frame: placed.frame, pixelScale: derive.scene.pixelGrid.scale)
    var new = old
    layer.state.layout.place(&new, specified: layer.state.specified, isRoot: layer === derive.scene.root)
    if layer.type == .text, hasNewInside,
      let text = try LayoutText(edit: edit).layout(of: layer, size: placed.size, isHeightKnown: !hasGuessed)
    {
      new[object: .textLayout] = text
      edit.combinations.note(new, after: isNew ? nil : old)
    }
    if box.style.scrolls, box.style.isRightToLeft, !isNew, !edit.lists.isAnchored(layer) {
      keepOffsetFromRight(of: layer, &new, old: old)
    }
    layer.state.resolved = new
    if !isNew || !amendInsertion(of: layer) { send(layer, from: old, derive, action: action) }
    if !isNew { edit.pixelRequests.noteChange(of: layer, from: old) }

    let isResized = new.bounds.size != old.bounds.size
    if layer.type == .scroll { edit.lists.stale[layer.handle] = layer }
    guard layer.mask != nil || layer.sublayers.count > box.childCount else { return }
    if hasNewInside || isResized { edit.layout.noteResize(of: layer, action: isNew ? nil : action) }
    guard isResized, !isNew, !edit.layout.newlySizedScenes.contains(layer.scene) else { return }
    let animation = derive.action(for: .boundsSize, on: layer, given: action)?.animation
    try derive.resizeChildren(of: layer, from: old.bounds.size, to: new.bounds.size, by: animation)
  }

  private func layer(of box: Box) -> ModelLayer? { edit.model.layers[LayerHandle(number: box.key)] }

  private func placement(of layer: ModelLayer, _ box: Box, frame: Rect, pixelScale: Double) -> LayoutState.Placement {
    var placement = LayoutState.Placement(size: frame.size)
    switch layer.state.layout.role {
    case .flow, .pinned: placement.origin = frame.origin
    case .hidden, .loose: placement.origin = layer.state.layout.placement?.origin
    case .none, .free: break
    }
    guard box.style.scrolls, let view = box.placement?.size else { return placement }
    // The content is rounded and the size of a free layer is not, which must leave no fraction of a pixel to scroll.
    func fitted(_ content: Double, _ view: Double) -> Double {
      layer.state.layout.role == .free && (content - view) * pixelScale <= 0.5 ? min(content, view) : content
    }
    placement.contentSize = Size(fitted(box.contentSize.width, view.width), fitted(box.contentSize.height, view.height))
    return placement
  }

  /// Right-to-left content starts at the right, so the offset follows that end when the content or the view is resized.
  private func keepOffsetFromRight(of layer: ModelLayer, _ new: inout LayerValues, old: LayerValues) {
    let range = ScrollRange(new)
    let growth = range.end.x - ScrollRange(old).end.x
    guard growth != 0 else { return }
    let moved = max(old.bounds.minX + growth, range.start.x)
    new.vectors[Property.bounds.slot].x = moved
    layer.state.specified.vectors[Property.bounds.slot].x = moved
  }

  /// Gives a new layer its frame from the start, so that its animations begin there. False if it has been set since.
  private func amendInsertion(of layer: ModelLayer) -> Bool {
    let index = layer.state.layout.insertion.index
    guard layer.state.lastSet != edit.transaction.number, index < edit.transaction.changes.count,
      case .insert(layer.handle, let id, let scene, _, let place) = edit.transaction.changes[index]
    else { return false }
    edit.transaction.changes[index] = .insert(layer.handle, id: id, scene: scene, layer.state.resolved, place)
    return true
  }

  private func send(_ layer: ModelLayer, from old: LayerValues, _ derive: DerivePass, action: Action?) {
    let new = layer.state.resolved
    func record(_ path: PropertyPath, _ source: Change.Source = .derived, by animation: @autoclosure () -> Animation?) {
      let value = new[path]
      guard value != old[path] else { return }
      // A transition belongs to the layer that an op names.
      edit.record(.set(layer.handle, path, value, source, animation().flatMap { $0.transition == nil ? $0 : nil }))
      layer.state.lastSet = edit.transaction.number
    }
    func animation(of path: PropertyPath) -> Animation? {
      derive.action(for: path, on: layer, given: action)?.animation
    }
    if layer.type == .text { record(.whole(.textLayout), by: edit.layout.textFades[layer.handle]) }
    for part in PropertyPath.frameParts { record(part, by: animation(of: part)) }
    guard layer.type == .scroll else { return }
    record(.whole(.contentSize), by: nil)
    record(Self.offsetX, .set, by: animation(of: .whole(.position)))
  }
}
