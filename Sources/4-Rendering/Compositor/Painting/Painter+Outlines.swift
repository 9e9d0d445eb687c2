import Geometry
import Layers
import Rasters
import Stage

// Text and shapes, which are rasterised from their outlines at the scale at which they show.
extension Painter {
  func paintText(of node: Node, in context: Context) {
    if node.shown.mayDiffer(.caret) { paintSelection(of: node, in: context) }
    paintParts(
      of: node.shown[blend: .textLayout], over: node.drawn.bodyExtent, in: context,
      plan: { TextPlan($0.layout, node.shown) }, covers: { _, _ in false },
      paint: { paintTextOrStandIn($0, of: node, in: $1) })
  }

  /// A shape that is too slow to rasterise in the frame shows its last finished form meanwhile.
  func paint(_ part: inout LayerShapes.Part, color: SIMD4<Float>, in context: Context) {
    if let direct = part.direct { return paint(direct, color: color, in: context) }
    if paintTransient(&part, color: color, in: context) { return }
    part.cacheTransient(in: tiles.service)
    guard let wanted = part.wanted else { return }
    if let underway = part.underway, !underway.isBusy {
      part.shown = underway
      part.underway = nil
    }
    if part.underway == nil || part.underway === wanted || tiles.waits {
      let hasStandIn = part.shown != nil && part.shown !== wanted
      if paint(wanted, color: color, in: context, hasStandIn: hasStandIn) {
        part.shown = wanted
        part.underway = nil
        return
      }
      part.underway = wanted
      guard hasStandIn else { return }
    } else {
      noteMiss(wanted.extent, in: context)
    }
    paint(part.shown ?? wanted, color: color, within: wanted.extent, in: context)
  }

  /// False if the part has no transient form, or that form needs cached tiles after all.
  private func paintTransient(_ part: inout LayerShapes.Part, color: SIMD4<Float>, in context: Context) -> Bool {
    // A form that a later frame paints again has come to rest.
    guard let shape = part.transient, part.transientFrame ?? tiles.frame == tiles.frame else { return false }
    guard color.w > 0, visibleArea(in: context)?.intersects(shape.extent) == true else { return true }
    let level = Level(outline: shape.extent, near: rasterScale(at: shape.extent.center, in: context))
    let window = level.pixels.outset(by: Level.apron)
    guard let texture = tiles.load(transient: shape, scale: level.scale, window: window) else { return false }
    var paint = Paint(
      texture, place: Rect(size: window.rect.size), over: level.units(of: window),
      filter: level.isPixelAligned(under: context.toTarget) ? .nearest : .linear)
    paint.color = color
    fill(nil, region: level.units(of: level.pixels), with: paint, in: context)
    part.didDrawTransient(inFrame: tiles.frame)
    return true
  }

  private func paintTextOrStandIn(_ plan: TextPlan, of node: Node, in context: Context) {
    if node.drawn.lastPictures.text !== plan.typeset {
      if let last = TextPlan(node.drawn.lastPictures.text, node.shown), !load(plan, in: context) {
        node.drawn.lastPictures.standInTime = tracker.time
        // Damage is tracked for the new text only.
        return paint(last, of: node, within: last.placement.inverse?.bounds(of: plan.extent) ?? .null, in: context)
      }
      node.drawn.lastPictures.text = plan.typeset
    }
    paint(plan, of: node, within: .everything, in: context)
  }

  /// Whether a text can be drawn in this frame. It is rasterised on the spot unless it is very long.
  private func load(_ plan: TextPlan, in outer: Context) -> Bool {
    let context = outer.placing(plan)
    guard let window = visibleArea(in: context) else { return true }
    func load(_ source: RasterSource?) -> Bool {
      guard let source else { return true }
      return level(of: source, over: window, in: context, mayRunLate: source.drawing.workload == .light).isComplete
    }
    let hasPlain = load(plan.text.plain)
    return load(plan.text.colored) && hasPlain
  }

  private func paint(_ plan: TextPlan, of node: Node, within limit: Rect, in outer: Context) {
    var context = outer.placing(plan)
    if plan.typeset.spec.isPlaceholder { context.tint *= Self.placeholderOpacity }
    var limit = limit
    if let field = plan.field { limit = limit.intersection(plan.placement.inverse?.bounds(of: field.clip) ?? .null) }
    if let plain = plan.text.plain {
      paint(plain, color: node.shown.color(.foregroundColor).premultiplied, within: limit, in: context)
    }
    if let colored = plan.text.colored { paint(colored, color: .one, within: limit, in: context) }
  }

  /// Returns whether all of it was painted. If the caller has a stand-in, it paints all of it or nothing.
  @discardableResult func paint(
    _ source: RasterSource, color: SIMD4<Float>, within limit: Rect = .everything, in context: Context,
    hasStandIn: Bool = false
  ) -> Bool {
    guard color.w > 0, let window = visibleArea(in: context)?.intersection(limit) else { return true }
    let (level, isComplete) = level(of: source, over: window, in: context, mayRunLate: !hasStandIn)
    if !isComplete {
      if hasStandIn { return false }
      missingContent += 1
    }
    let cells = level.tiles(touching: window)
    guard cells.area <= TileCache.mostTiles else { return false }
    cells.forEachCell { column, row in
      let key = level.key(column: column, row: row)
      guard var paint = paint(for: key, of: level, from: source, in: context) else { return }
      paint.color = color
      let core = level.units(of: level.core(of: key))
      fill(nil, region: limit == .everything ? core : core.intersection(limit), with: paint, in: context)
    }
    if level.hasSeveralTiles, !cells.isEmpty {
      tiles.prefetch(cells.outset(by: 1).intersection(level.tiles(touching: .everything)), of: level, from: source)
    }
    return isComplete
  }

  /// The level wanted, or while the workers make that, the nearest one that is complete. A caller that may
  /// run late has no stand-in of its own, and so takes the thumbnail as a last resort.
  private func level(of source: RasterSource, over window: Rect, in context: Context, mayRunLate: Bool)
    -> (level: Level, isComplete: Bool)
  {
    let scale = rasterScale(at: source.extent.center, in: context)
    let (level, isLoaded) = tiles.loadLevel(of: source, near: scale, over: window, mayRunLate: mayRunLate)
    if isLoaded { return (level, true) }
    noteMiss(source.extent, in: context)
    let nearest = tiles.standInLevel(of: source, near: level.scale, over: window)
    let standIn = nearest ?? (mayRunLate ? tiles.thumbnail(of: source) : nil)
    return (standIn ?? level, standIn != nil)
  }
}

extension Painter.Context {
  /// In the coordinates of a text.
  fileprivate func placing(_ plan: TextPlan) -> Painter.Context {
    var context = self
    context.toTarget = plan.placement * toTarget
    context.isMoving = isMoving || plan.zoom != 1
    if !context.isMoving, context.toTarget.isAxisAligned {
      // Text at rest starts on a whole pixel, where it is sharpest.
      let origin = context.toTarget.row3
      context.toTarget.row3 = SIMD3(Double(Int(nearest: origin.x)), Double(Int(nearest: origin.y)), 1)
    }
    return context
  }
}
