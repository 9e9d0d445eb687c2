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

    @inline(__always) func box(around extent: Rect) -> Rect {
      projection.bounds(of: extent).outset(by: fringe).intersection(window)
    }

    /// For where an ancestor has accounted for the damage, or is hidden.
    static var nowhere: View { View(projection: .identity, window: .null) }
  }

  let rasters: RasterService
  let standIns: StandIns = StandIns()
  var time: Double = 0
  let budget: FrameBudget
  private var dirty = Region()
  /// Where much moves, this soon holds most extents, which then cost one comparison.
  private var largestDirtyRect = Rect.null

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
    largestDirtyRect = .null
    update(screen, in: view)
    swap(&dirty, &damage.dirty)
    damage.indivisible.removeAll(keepingCapacity: true)
    findBackdrops(below: screen, view.projection, on: damage)
  }

  /// For the snapshot of a transition, which is in no screen.
  func updateDetached(_ node: Node) {
    if !node.changes.isEmpty { update(node, in: .nowhere) }
  }

  /// `view` shows the parent's coordinates.
  @inline(__always) private func update(_ node: Node, in view: View) {
    let oldExtent = node.drawn.extent
    var isWhole = true
    if node.changes == .placement, node.particles == nil {
      node.changes = []
      place(node)
    } else {
      isWhole = updateContents(of: node, in: view)
    }
    if node.drawn.traits.contains(.holdsBackdrop) { node.parent?.drawn.traits.insert(.holdsBackdrop) }
    guard isWhole, !view.window.isEmpty,
      !largestDirtyRect.contains(view.box(around: oldExtent.union(node.drawn.extent)))
    else { return }
    add(oldExtent, in: view)
    add(node.drawn.extent, in: view)
  }

  /// Returns whether all of the node is damaged. If not, its sublayers have added their own damage.
  @inline(never) private func updateContents(of node: Node, in view: View) -> Bool {
    let changes = node.changes
    let oldTraits = node.drawn.traits
    node.changes = []
    let hasOwnChange = !changes.isDisjoint(with: [.placement, .appearance])
    if changes != .placement { node.drawn.version &+= 1 }
    let isWhole = hasOwnChange || oldTraits.spreadsDamage

    if changes != .placement, !node.sublayers.isEmpty || oldTraits.contains(.sublayers) {
      var inner = isWhole || node.shown.alpha == 0 ? .nowhere : view
      inner.projection = node.drawn.toParent * view.projection
      if oldTraits.contains(.clips) {
        inner.window = inner.window.intersection(inner.projection.bounds(of: node.shown.bounds).outset(by: Self.fringe))
      }
      updateSublayers(of: node, changes, in: inner)
    }
    if changes.contains(.appearance), let mask = node.mask {
      mask.changes.insert(.placement)
      update(mask, in: .nowhere)
    }
    node.drawn.vacated = .null
    if let content = node.live { addDamage(of: content, in: node, in: isWhole ? .nowhere : view) }
    measure(node, delay: 0)

    // What is below can decide how the node itself is drawn: its kind of shadow, or whether it needs a group.
    let changedTraits = node.drawn.traits.symmetricDifference(oldTraits)
    return isWhole || changedTraits.contains(.boxShadow) || node.drawn.traits.spreadsDamage
      || (changedTraits.contains(.overlaps) && !node.isScreen)
  }

  private func addDamage(of content: LiveContent, in node: Node, in view: View) {
    if node.shown.alpha > 0, let placement = content.placement(in: node.shown) {
      for rect in content.damage {
        add(node.drawn.toParent.bounds(of: placement.bounds(of: rect).intersection(node.ownExtent)), in: view)
      }
    }
    content.damage.removeAll(keepingCapacity: true)
  }

  private func updateSublayers(of node: Node, _ changes: Node.Changes, in view: View) {
    add(node.drawn.vacated, in: view)
    // A sublayer transform pivots on the anchor point, so any change of appearance may have moved it.
    let movesAll = changes.contains(.appearance) && node.shown.transformsSublayers
    if changes.contains(.order) || movesAll {
      node.drawn.sublayerExtents.removeAll(keepingCapacity: true)
      for sublayer in node.drawOrder {
        if movesAll { sublayer.changes.insert(.placement) }
        if !sublayer.changes.isEmpty { update(sublayer, in: view) }
        node.drawn.sublayerExtents.append(sublayer.drawn.extent)
      }
    } else {
      // Taken out, because a sublayer may write to its parent's `drawn` meanwhile.
      var extents = exchange(&node.drawn.sublayerExtents, with: [])
      update(node.changedSublayers, of: node.drawOrder, in: view, extents: &extents)
      node.drawn.sublayerExtents = extents
    }
    node.changedSublayers.removeAll(keepingCapacity: true)
  }

  @inline(never) private func update(_ indices: [Int], of sublayers: [Node], in view: View, extents: inout [Rect]) {
    var target = extents.mutableSpan
    for (position, index) in indices.enumerated() {
      Node.prefetch(after: position, of: indices.count) { sublayers[indices[$0]] }
      let sublayer = sublayers[index]
      update(sublayer, in: view)
      target[index] = sublayer.drawn.extent
    }
  }

  @inline(never) private func add(_ extent: Rect, in view: View) {
    let box = view.box(around: extent)
    guard !largestDirtyRect.contains(box) else { return }
    dirty.add(PixelRect(covering: box))
    largestDirtyRect = dirty.rects.max { $0.area < $1.area }?.rect ?? .null
  }

  private func findBackdrops(below node: Node, _ projection: Projection, on damage: OutputDamage) {
    guard node.drawn.traits.contains(.holdsBackdrop) else { return }
    for sublayer in node.sublayers
    where sublayer.drawn.traits.contains(.holdsBackdrop) && !sublayer.drawn.extent.isEmpty {
      let world = sublayer.drawn.toParent * projection
      var area = Rect.null
      if !sublayer.drawn.traits.isDisjoint(with: [.depth, .copies, .transition]) {
        area = .everything
      } else if sublayer.drawn.traits.contains(.backdrop), sublayer.shown[.backdropBlurRadius] > 0 {
        area = Blur.backdropArea(of: sublayer.shown, world).rect
      }
      let pixels = PixelRect(covering: area).intersection(damage.viewport.pixels)
      if !pixels.isEmpty { damage.indivisible.append(pixels) }
      findBackdrops(below: sublayer, world, on: damage)
    }
  }
}
