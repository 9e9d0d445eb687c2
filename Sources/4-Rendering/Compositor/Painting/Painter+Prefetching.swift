import Geometry
import Layers
import Rasters
import Stage

extension Painter {
  /// Has the images made that a scroll layer will show if it moves by up to half its size. Text needs no such notice.
  func prefetchImages(around node: Node, visible window: Rect, in context: Context) {
    let bounds = node.shown.bounds
    let dirty = window.intersection(bounds)
    // A small repaint inside the layer means that it has not scrolled.
    guard !tiles.waits, !dirty.isEmpty, 2 * dirty.width * dirty.height > bounds.width * bounds.height else { return }
    let near = bounds.outset(x: bounds.width / 2, y: bounds.height / 2)
    for (index, extent) in node.drawn.sublayerExtents.enumerated() where extent.intersects(near) {
      if !bounds.contains(extent) { prefetchImages(of: node.drawOrder[index], within: near, context.toTarget) }
    }
  }

  /// Has the images made that a composition will show later, so that none starts as its thumbnail.
  func prefetchHiddenImages(in node: Node, _ toTarget: Projection, isHidden: Bool = false) {
    if isHidden, let plan = ImagePlan(node.shown[object: .contents].shownImage, node.shown) {
      let level = plan.source.level(for: scale(of: plan, under: toTarget))
      tiles.prefetch(level.tiles(touching: .everything), of: level, from: plan.source)
    }
    for sublayer in node.drawOrder where sublayer.holdsImages {
      prefetchHiddenImages(
        in: sublayer, sublayer.drawn.toParent * toTarget, isHidden: isHidden || sublayer.shown.alpha == 0)
    }
  }

  /// `area` and `outer` are in the coordinates of the node's parent.
  private func prefetchImages(of node: Node, within area: Rect, _ outer: Projection) {
    guard !node.drawn.traits.isDisjoint(with: [.image, .sublayers]),
      node.drawn.traits.isDisjoint(with: [.depth, .copies]),
      var window = node.drawn.toParent.inverse?.bounds(of: area)
    else { return }
    if node.drawn.traits.contains(.clips) { window = window.intersection(node.shown.bounds) }
    let toTarget = node.drawn.toParent * outer
    if node.drawn.traits.contains(.image), let plan = ImagePlan(node.shown[blend: .contents].to.shownImage, node.shown)
    {
      let level = plan.source.level(for: scale(of: plan, under: toTarget))
      tiles.prefetch(level.tiles(touching: plan.part(within: window)), of: level, from: plan.source)
    }
    guard node.drawn.traits.contains(.sublayers) else { return }
    for (index, extent) in node.drawn.sublayerExtents.enumerated() where extent.intersects(window) {
      prefetchImages(of: node.drawOrder[index], within: window, toTarget)
    }
  }
}
