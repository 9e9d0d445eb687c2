import Geometry
import Glibc
import Scene

// Images, text and shapes: all are tiles of some level of a drawing.
extension Painter {
  /// No single drawing is given more tiles than this in one pass.
  private static let mostTiles = 64

  func paintImage(of node: Node, in context: Context) {
    let blend = node.shown[blend: .contents]
    let (old, new) = (
      blend.fraction < 1 ? ImagePlan(blend.from, node.shown) : nil,
      blend.fraction > 0 ? ImagePlan(blend.to, node.shown) : nil
    )
    let covers =
      new?.source.drawing.isOpaque == true && old?.frame == new?.frame && context.tint.w * Float(context.alpha) >= 1
    fade(old, into: new, by: blend.fraction, covers: covers, over: node.drawn.bodyExtent, in: context) {
      plan, context in
      paint(plan, of: node.shown, in: context)
    }
  }

  func paintText(of node: Node, in context: Context) {
    let blend = node.shown[blend: .textLayout]
    let (old, new) = (
      blend.fraction < 1 ? TextPlan(blend.from, node.shown) : nil,
      blend.fraction > 0 ? TextPlan(blend.to, node.shown) : nil
    )
    fade(old, into: new, by: blend.fraction, covers: false, over: node.drawn.bodyExtent, in: context) { plan, outer in
      var context = outer
      context.toTarget = plan.placement * outer.toTarget
      context.isMoving = outer.isMoving || plan.zoom != 1
      if !context.isMoving, context.toTarget.isAxisAligned {
        // Text at rest starts on a whole pixel, where it is sharpest.
        context.toTarget.row3 = SIMD3(
          Double(Int(nearest: context.toTarget.row3.x)), Double(Int(nearest: context.toTarget.row3.y)), 1)
      }
      if let plain = plan.text.plain {
        paint(plain, color: node.shown.color(.foregroundColor).premultiplied, in: context)
      }
      if let colored = plan.text.colored { paint(colored, color: .one, in: context) }
    }
  }

  func paintShape(of node: Node, in outer: Context) {
    guard let shapes = node.shapes else { return }
    var context = outer
    context.toTarget = Projection(shift: node.shown.bounds.origin) * outer.toTarget
    paint(&shapes.fill, color: node.shown.color(.fillColor).premultiplied, in: context)
    paint(&shapes.stroke, color: node.shown.color(.strokeColor).premultiplied, in: context)
  }

  /// A shape that is too slow to rasterise in the frame shows its last finished form meanwhile.
  func paint(_ part: inout NodeShapes.Part, color: SIMD4<Float>, in context: Context) {
    guard let wanted = part.wanted else { return }
    if let underway = part.underway, !underway.isBusy { (part.shown, part.underway) = (underway, nil) }
    if part.underway == nil || part.underway === wanted || tiles.waits {
      if paint(wanted, color: color, in: context, allowsGaps: part.shown == nil) {
        (part.shown, part.underway) = (wanted, nil)
        return
      }
      part.underway = wanted
    } else {
      noteMiss(wanted.extent, in: context)
    }
    if let shown = part.shown { paint(shown, color: color, within: wanted.extent, in: context) }
  }

  /// Paints a text or a shape. Without `allowsGaps` it paints all of it or nothing, and tells which.
  @discardableResult func paint(
    _ source: RasterSource, color: SIMD4<Float>, within limit: Rect = .everything, in context: Context,
    allowsGaps: Bool = true
  ) -> Bool {
    guard color.w > 0, let window = visibleArea(in: context)?.intersection(limit) else { return true }
    let scale = rasterScale(at: source.extent.center, in: context)
    let (level, isWhole) = level(of: source, near: scale, over: window, in: context)
    guard isWhole || allowsGaps else { return false }
    let cells = level.tiles(touching: window)
    paintTiles(cells, of: level, from: source, in: context) { paint, core in
      paint.color = color
      fill(nil, region: limit == .everything ? core : core.intersection(limit), with: paint, in: context)
    }
    guard level.pixels.width > level.tileSize || level.pixels.height > level.tileSize else { return isWhole }
    cells.outset(by: 1).intersection(level.tiles(touching: .everything)).allCells { column, row in
      tiles.prefetch(column, row, of: level, from: source)
      return true
    }
    return isWhole
  }

  /// The scale at which to rasterise. At rest it is exact. In motion it goes by steps, so that a zoom needs few rasters.
  func rasterScale(at point: Point, in context: Context) -> Point {
    guard context.toTarget.lift(point).z > 0 else { return Point(naturalScale, naturalScale) }
    let scale = context.toTarget.lengthScale(at: point)
    guard context.isMoving || !context.toTarget.isAffine else { return scale }
    func stepped(_ scale: Double) -> Double {
      let octaves = log2(scale / naturalScale).clamped(-8, context.toTarget.isAffine ? 8 : 2)
      // Up to a sixteenth of enlargement does not show, and spares a pulsing layer a second raster.
      return naturalScale * exp2(octaves < -1 ? octaves.rounded(.up) : (2 * octaves - 0.175).rounded(.up) / 2)
    }
    return Point(stepped(scale.x), stepped(scale.y))
  }

  /// The level wanted, or while the workers make that, the nearest one that is complete.
  func level(of source: RasterSource, near scale: Point, over window: Rect, in context: Context) -> (
    Level, isWhole: Bool
  ) {
    var level = source.level(for: scale)
    for _ in 0..<24 where level.tiles(touching: window).area > Self.mostTiles {
      level = source.level(for: level.scale / 2)
    }
    guard level.tiles(touching: window).area <= Self.mostTiles else { return (source.level(for: .zero), false) }
    // What the texture budget has no room for is shown coarser.
    for _ in 0..<5 {
      let refusals = tiles.refusals
      if level.tiles(touching: window).allCells({ tiles.tile($0, $1, of: level, from: source) != nil }) {
        return (level, true)
      }
      guard tiles.refusals > refusals else { break }
      level = source.level(for: level.scale / 2)
    }
    noteMiss(source.extent, in: context)
    let standIn = source.completeLevel(near: level.scale, over: window)
    return (standIn ?? level, standIn != nil)
  }

  /// Calls `emit` with each tile's paint and the part of the drawing that it holds.
  func paintTiles(
    _ cells: PixelRect, of level: Level, from source: RasterSource, in context: Context,
    _ emit: (inout Paint, Rect) -> Void
  ) {
    guard cells.area <= Self.mostTiles else { return }
    let unit = Point(1 / level.density.x, 1 / level.density.y)
    let isAligned = (Projection(scaleX: unit.x, scaleY: unit.y) * context.toTarget).keepsPixels
    cells.allCells { column, row in
      guard let tile = tiles.tile(column, row, of: level, from: source) else { return false }
      let window = level.window(column: column, row: row).rect.scaled(x: unit.x, y: unit.y)
      var paint = Paint(tile.texture, place: tile.place.rect, over: window, color: .one)
      // In the atlas filtering stays on, so that everything there can share a draw call.
      (paint.isSolid, paint.isNearest) = (source.drawing.isOpaque, isAligned && !tile.texture.isAtlas)
      emit(&paint, level.core(column: column, row: row).rect.scaled(x: unit.x, y: unit.y))
      return true
    }
  }

  func noteMiss(_ extent: Rect, in context: Context) {
    misses += 1
    if surfaceDepth == 0 {
      incomplete = incomplete.union(PixelRect(covering: context.toTarget.bounds(of: extent).outset(by: Layout.fringe)))
    }
  }

  private func paint(_ plan: ImagePlan, of values: LayerValues, in context: Context) {
    let isBehind = context.toTarget.lift(plan.frame.center).z <= 0
    let scale = plan.scale(
      at: isBehind ? Point(naturalScale, naturalScale) : context.toTarget.lengthScale(at: plan.frame.center))
    let tint = values.color(.tintColor)
    let isBlocky = values.flag(.magnificationFilter) && min(scale.x, scale.y) >= 1

    /// Shows `part` of the image over `target`.
    func patch(_ part: Rect, over target: Rect) {
      guard !part.isEmpty, !target.isEmpty else { return }
      var inner = context
      let toLayer = Projection(from: part, to: target)
      inner.toTarget = toLayer * context.toTarget
      guard let window = visibleArea(in: inner), let frame = toLayer.inverse?.upright(plan.frame) else { return }
      // A crop that reaches past the image shows nothing there.
      let shape = RoundedRect(plan.center == nil ? part.intersection(plan.source.extent) : frame)
      let level = level(of: plan.source, near: scale, over: window.intersection(part), in: inner).0
      paintTiles(level.tiles(touching: window.intersection(part)), of: level, from: plan.source, in: inner) {
        paint, core in
        if tint.alpha > 0 {
          (paint.color, paint.keep, paint.isSolid) = (tint.premultiplied, Float(1 - tint.alpha), false)
          paint.features.insert(.tint)
        }
        paint.isNearest = paint.isNearest || isBlocky
        fill(shape, region: core.intersection(part).opened(where: shape.rect), with: paint, in: inner)
      }
    }
    guard let (source, target) = plan.center else { return patch(plan.crop, over: plan.frame) }
    PixelRect(width: 3, height: 3).allCells { column, row in
      let (part, place) = (plan.crop.cell(column, row, around: source), plan.frame.cell(column, row, around: target))
      /// Filtering would smear the fixed parts far into a stretched one, so that starts at its first pixel's centre.
      func margin(_ pixels: Double, over points: Double) -> Double {
        points * values[.contentsScale] > pixels && !isBlocky ? min(0.5, 0.499 * pixels) : 0
      }
      let across = column == 1 ? margin(part.width, over: place.width) : 0
      patch(part.outset(x: -across, y: row == 1 ? -margin(part.height, over: place.height) : 0), over: place)
      return true
    }
  }

  /// `covers` says that the new one hides the old one wholly, so that it can simply be faded in over it.
  private func fade<Plan>(
    _ old: Plan?, into new: Plan?, by fraction: Double, covers: Bool, over extent: Rect, in context: Context,
    _ paint: (Plan, Context) -> Void
  ) {
    func both(in outer: Context, oldWeight: Double) {
      var context = outer
      context.alpha = outer.alpha * oldWeight.clamped(0, 1)
      if let old { paint(old, context) }
      context.alpha = outer.alpha * fraction.clamped(0, 1)
      if let new { paint(new, context) }
    }
    guard old != nil, new != nil else { return both(in: context, oldWeight: 1 - fraction) }
    guard !covers || context.blending != .normal else { return both(in: context, oldWeight: 1) }
    crossFade(over: extent, in: context) { both(in: $0, oldWeight: 1 - fraction) }
  }
}

extension Projection {
  /// Whether whole pixels map onto whole pixels.
  var keepsPixels: Bool {
    let unit = upright(Rect(x: 0, y: 0, width: 4096, height: 4096)).snapped
    return isAxisAligned && unit.size == Size(4096, 4096) && PixelRect(covering: unit).rect == unit
  }
}

extension Rect {
  /// One of the nine parts into which `center` cuts this rectangle.
  func cell(_ column: Int, _ row: Int, around center: Rect) -> Rect {
    let (x, y) = (SIMD4(minX, center.minX, center.maxX, maxX), SIMD4(minY, center.minY, center.maxY, maxY))
    return Rect(minX: x[column], minY: y[row], maxX: x[column + 1], maxY: y[row + 1])
  }

  /// With the edges that lie on those of `shape` moved far out, so that the shape's soft edge shows.
  func opened(where shape: Rect) -> Rect {
    guard !isEmpty else { return self }
    let (all, slack) = (Rect.everything, 1e-7 * (shape.width + shape.height))
    return Rect(
      minX: minX <= shape.minX + slack ? all.minX : minX, minY: minY <= shape.minY + slack ? all.minY : minY,
      maxX: maxX >= shape.maxX - slack ? all.maxX : maxX, maxY: maxY >= shape.maxY - slack ? all.maxY : maxY)
  }
}
