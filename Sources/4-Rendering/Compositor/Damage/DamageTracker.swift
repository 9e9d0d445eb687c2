import Geometry
import Layers
import Rasters
import Stage

/// Keeps each node's placement and extent up to date, and finds the damage. It visits only what has changed.
final class DamageTracker {
  /// Antialiasing, filtering and snapping reach this many pixels beyond an extent.
  static let fringe: Double = 2

  /// Where the coordinates of some node land on the panel.
  private struct View {
    var projection: Projection
    var window: Rect
  }

  let rasters: RasterService
  let standIns: StandIns = StandIns()
  var time: Double = 0
  let budget: FrameBudget
  private var dirty = Region()

  init(rasters: RasterService, budget: FrameBudget) {
    self.rasters = rasters
    self.budget = budget
  }

  var copies: CopySampler { CopySampler(tracker: self) }

  func update(_ screen: Node, at time: Double, on damage: OutputDamage) {
    self.time = time
    budget.beginWalk()
    guard !screen.changes.isEmpty else { return }
    let view = View(projection: damage.viewport.projection, window: damage.viewport.pixels.rect)
    swap(&dirty, &damage.dirty)
    update(screen, in: view)
    swap(&dirty, &damage.dirty)
    damage.indivisible.removeAll(keepingCapacity: true)
    findBackdrops(below: screen, view.projection, on: damage)
  }

  /// For the snapshot of a transition, which is in no screen.
  func updateDetached(_ node: Node) {
    if !node.changes.isEmpty { update(node, in: nil) }
  }

  /// `view` shows the parent's coordinates. It is nil where an ancestor has accounted for the damage, or is hidden.
  private func update(_ node: Node, in view: View?) {
    let changes = node.changes
    let oldTraits = node.drawn.traits
    let oldExtent = node.drawn.extent
    node.changes = []
    let hasOwnChange = !changes.isDisjoint(with: [.placement, .appearance])
    if changes != .placement { node.drawn.version &+= 1 }
    var isWhole = hasOwnChange || oldTraits.spreadsDamage

    if changes != .placement, !node.sublayers.isEmpty || oldTraits.contains(.sublayers) {
      var inner = isWhole || node.shown.alpha == 0 ? nil : view
      inner?.projection = node.drawn.toParent * (view?.projection ?? .identity)
      if oldTraits.contains(.clips), let outer = inner {
        inner?.window = outer.window.intersection(
          outer.projection.bounds(of: node.shown.bounds).outset(by: Self.fringe))
      }
      updateSublayers(of: node, changes, in: inner)
    }
    if changes.contains(.appearance), let mask = node.mask {
      mask.changes.insert(.placement)
      update(mask, in: nil)
    }
    node.drawn.vacated = .null
    if changes == .placement, node.particles == nil { place(node) } else { measure(node, delay: 0) }

    // What is below can decide how the node itself is drawn: its kind of shadow, or whether it needs a group.
    if node.drawn.traits.symmetricDifference(oldTraits).contains(.boxShadow) || node.drawn.traits.spreadsDamage {
      isWhole = true
    }
    if node.drawn.traits.symmetricDifference(oldTraits).contains(.overlaps), !node.isScreen { isWhole = true }
    if node.drawn.traits.contains(.holdsBackdrop) { node.parent?.drawn.traits.insert(.holdsBackdrop) }
    guard isWhole, let view else { return }
    add(oldExtent, in: view)
    add(node.drawn.extent, in: view)
  }

  private func updateSublayers(of node: Node, _ changes: Node.Changes, in view: View?) {
    if let view { add(node.drawn.vacated, in: view) }
    // A sublayer transform pivots on the anchor point, so any change of appearance may have moved it.
    let movesAll = changes.contains(.appearance) && node.shown.hasTransform(.sublayerTransform)
    if changes.contains(.order) || movesAll {
      node.drawn.sublayerExtents.removeAll(keepingCapacity: true)
      for sublayer in node.drawOrder {
        if movesAll { sublayer.changes.insert(.placement) }
        if !sublayer.changes.isEmpty { update(sublayer, in: view) }
        node.drawn.sublayerExtents.append(sublayer.drawn.extent)
      }
    } else {
      for sublayer in node.changedSublayers {
        update(sublayer, in: view)
        node.drawn.sublayerExtents[sublayer.drawIndex] = sublayer.drawn.extent
      }
    }
    node.changedSublayers.removeAll(keepingCapacity: true)
  }

  @inline(__always) private func add(_ extent: Rect, in view: View) {
    let box = view.projection.bounds(of: extent).outset(by: Self.fringe)
    dirty.add(PixelRect(covering: box.intersection(view.window)))
  }

  private func findBackdrops(below node: Node, _ projection: Projection, on damage: OutputDamage) {
    guard node.drawn.traits.contains(.holdsBackdrop) else { return }
    for sublayer in node.sublayers
    where sublayer.drawn.traits.contains(.holdsBackdrop) && !sublayer.drawn.extent.isEmpty {
      let world = sublayer.drawn.toParent * projection
      var area = Rect.null
      if !sublayer.drawn.traits.isDisjoint(with: [.depth, .copies, .transition]) {
        area = .everything
      } else if sublayer.drawn.traits.contains(.backdrop) {
        area = Blur.backdropArea(of: sublayer.shown, world).rect
      }
      let pixels = PixelRect(covering: area).intersection(damage.viewport.pixels)
      if !pixels.isEmpty { damage.indivisible.append(pixels) }
      findBackdrops(below: sublayer, world, on: damage)
    }
  }
}
