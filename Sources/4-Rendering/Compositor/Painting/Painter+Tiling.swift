import Geometry
import Layers
import Rasters
import Stage

// `contentsResizing: tile`.
extension Painter {
  /// No patch takes more primitives than this in one pass.
  private static let mostCopies: Int = 4096

  /// Fills a patch's place with copies of it, and returns whether no gap was left. Nil if they are too many to draw,
  /// and so too small to tell from a stretched one.
  func paintCopies(of patch: ImagePlan.Patch, with brush: ImageBrush, within limit: Rect?, in context: Context) -> Bool?
  {
    let place = limit.map(patch.place.intersection) ?? patch.place
    guard let window = visibleArea(in: context)?.intersection(place), !window.isEmpty else { return true }
    let first = brush.plan.firstCopy(of: patch)
    if let (pattern, level) = loadPattern(for: patch, with: brush, in: context) {
      let toLayer = Projection(from: pattern.extent, to: first)
      if paintBlocks(of: pattern, at: level, placedBy: toLayer, over: window, of: place, with: brush, in: context) {
        return true
      }
    }
    let copies = window.cells(like: first)
    guard copies.area <= Self.mostCopies else { return nil }
    budget.stepsLeft -= copies.area
    var isComplete = true
    copies.forEachCell { column, row in
      let target = first.offset(by: Point(Double(column) * first.width, Double(row) * first.height))
      isComplete = stretch(patch.part, over: target, with: brush, within: place, in: context) && isComplete
    }
    return isComplete
  }

  private func loadPattern(for patch: ImagePlan.Patch, with brush: ImageBrush, in context: Context)
    -> (RasterSource, Level)?
  {
    let scale = brush.level.scale
    guard let pattern = brush.plan.pattern(for: patch, at: scale) else { return nil }
    let (level, isLoaded) = tiles.loadLevel(of: pattern, near: scale, over: .everything, mayRunLate: true)
    if isLoaded { return (pattern, level) }
    noteMiss(patch.place, in: context)
    return tiles.standInLevel(of: pattern, near: scale, over: .everything).map { (pattern, $0) }
  }

  /// All blocks are in the same coordinates, so that neighbours agree about their common edge. `window` and `place` are
  /// in the layer's. False if nothing could be drawn.
  private func paintBlocks(
    of pattern: RasterSource, at level: Level, placedBy toLayer: Projection, over window: Rect, of place: Rect,
    with brush: ImageBrush, in context: Context
  ) -> Bool {
    var inner = context
    inner.toTarget = toLayer * context.toTarget
    guard let toPattern = toLayer.inverse,
      var paint = paint(for: level.key(column: 0, row: 0), of: level, from: pattern, in: inner)
    else { return false }
    let period = level.units(of: level.pixels)
    let blocks = toPattern.mapAxisAligned(window).cells(like: period)
    guard blocks.area <= Self.mostCopies else { return false }
    budget.stepsLeft -= blocks.area
    brush.apply(to: &paint)
    let edges = toPattern.mapAxisAligned(brush.plan.frame)
    let shape = RoundedRect(inner.hardened(edges, of: brush.node))
    let shown = toPattern.mapAxisAligned(place)
    blocks.forEachCell { column, row in
      let block = PixelRect(x: column, y: row, width: 1, height: 1).rect.scaled(x: period.width, y: period.height)
      var shifted = paint
      shifted.u.z -= paint.u.x * block.minX
      shifted.v.z -= paint.v.y * block.minY
      fill(shape, region: block.intersection(shown).opened(where: edges), with: shifted, in: inner)
    }
    return true
  }
}

extension Rect {
  /// The columns and rows that it touches in a grid of `cell`s that has one of them there.
  fileprivate func cells(like cell: Rect) -> PixelRect {
    // Rounding could add a sliver of a further cell, which the soft edge of the image would then widen.
    let slack = 1e-6
    return PixelRect(
      covering: offset(by: -cell.origin).scaled(x: 1 / cell.width, y: 1 / cell.height).outset(by: -slack))
  }
}
