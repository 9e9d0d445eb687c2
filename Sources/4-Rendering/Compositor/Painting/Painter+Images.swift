import Geometry
import Layers
import Rasters
import Stage

// While the right level of an image is not ready, a layer shows the first of these that is: another level, the picture
// that it showed before, the thumbnail.
extension Painter {
  /// In pixels. The tiles of a moving image are made when they are this near to the visible area.
  private static let prefetchMargin = 128.0
  /// An inset by this share of its size leaves a sliver of a rectangle, which still maps onto another.
  static let almostHalf: Double = 0.499

  func paintImage(of node: Node, in context: Context) {
    paintParts(
      of: node.shown[blend: .contents], over: node.drawn.bodyExtent, in: context,
      plan: { ImagePlan($0.shownImage, node.shown) }, covers: { $0.source.isOpaque && $0.frame == $1.frame },
      paint: { paintImageOrStandIn($0, of: node, in: $1) })
  }

  private func paintImageOrStandIn(_ plan: ImagePlan, of node: Node, in context: Context) {
    guard let window = visibleArea(in: context), case let part = plan.part(within: window), !part.isEmpty else {
      return
    }
    let scale = scale(of: plan, under: context.toTarget)
    let (level, isLoaded) = tiles.loadLevel(of: plan.source, near: scale, over: part, mayRunLate: true)
    if !isLoaded {
      noteMiss(plan.frame, in: context)
      let hasOtherLevel = tiles.standInLevel(of: plan.source, near: level.scale, over: part) != nil
      if !hasOtherLevel, paintLastImage(of: node, insteadOf: plan, over: window, in: context) { return }
    }
    if node.drawn.lastPictures.image !== plan.image {
      node.drawn.lastPictures.image = plan.image
      node.drawn.lastPictures.awaitedImage = nil
    }
    paint(plan, at: level, of: node, in: context)
    if level.hasSeveralTiles, context.isMoving, let near = visibleArea(in: context, margin: Self.prefetchMargin) {
      tiles.prefetch(level.tiles(touching: plan.part(within: near)), of: level, from: plan.source)
    }
  }

  /// False if the node has no earlier picture that can be drawn.
  private func paintLastImage(of node: Node, insteadOf wanted: ImagePlan, over window: Rect, in context: Context)
    -> Bool
  {
    func loaded(_ content: (any PreparedContent)?) -> (plan: ImagePlan, level: Level)? {
      guard content !== wanted.image, let plan = ImagePlan(content as? PreparedImage, node.shown) else { return nil }
      let scale = scale(of: plan, under: context.toTarget)
      return tiles.standInLevel(of: plan.source, near: scale, over: plan.part(within: window)).map { (plan, $0) }
    }
    guard node.drawn.lastPictures.image !== wanted.image else { return false }
    // Contents that change faster than they are decoded show each picture late, and not the first one for ever.
    if let awaited = node.drawn.lastPictures.awaitedImage as? PreparedImage, !awaited.source.isBusy {
      if loaded(awaited) != nil { node.drawn.lastPictures.image = awaited }
      node.drawn.lastPictures.awaitedImage = nil
    }
    guard let (plan, level) = loaded(node.drawn.lastPictures.image) else { return false }
    if node.drawn.lastPictures.awaitedImage == nil { node.drawn.lastPictures.awaitedImage = wanted.image }
    node.drawn.lastPictures.standInTime = tracker.time
    // Damage is tracked for the new picture only.
    paint(plan, at: level, of: node, within: wanted.frame.contains(plan.frame) ? nil : wanted.frame, in: context)
    return true
  }

  /// The target's pixels per pixel of the image.
  func scale(of plan: ImagePlan, under toTarget: Projection) -> Point {
    let isBehind = toTarget.lift(plan.frame.center).z <= 0
    return plan.scale(at: isBehind ? Point(naturalScale, naturalScale) : toTarget.lengthScale(at: plan.frame.center))
  }

  private func paint(_ plan: ImagePlan, at level: Level, of node: Node, within limit: Rect? = nil, in context: Context)
  {
    let scale = scale(of: plan, under: context.toTarget)
    let tint = node.shown.color(.tintColor)
    let filter: MagnificationFilter = node.shown.choice(.magnificationFilter)
    let isBlocky = filter == .nearest && min(scale.x, scale.y) >= 1
    let isCropped = !plan.crop.contains(plan.source.extent)
    var isComplete = true

    /// Shows `part` of the image over `target`.
    func patch(_ part: Rect, over target: Rect) {
      guard !part.isEmpty, !target.isEmpty else { return }
      var inner = context
      let toLayer = Projection(from: part, to: target)
      inner.toTarget = toLayer * context.toTarget
      guard let window = visibleArea(in: inner), let toImage = toLayer.inverse else { return }
      // A crop that reaches past the image shows nothing there.
      let edges = plan.center == nil ? part.intersection(plan.source.extent) : toImage.mapAxisAligned(plan.frame)
      let shape = RoundedRect(inner.hardened(edges, of: node))
      let shown = limit.map { part.intersection(toImage.mapAxisAligned($0)) } ?? part
      let isWhole = forEachTile(of: plan.source, at: level, over: window.intersection(shown), in: inner) {
        paint, core, level in
        if isBlocky { paint.setFilter(.nearest) }
        if tint.alpha > 0 { paint.tint(tint.premultiplied, keep: Float(1 - tint.alpha)) }
        let region = core.intersection(shown).opened(where: edges)
        guard isCropped, let safe = level.safeArea(of: plan.crop, under: inner.toTarget) else {
          return fill(shape, region: region, with: paint, in: inner)
        }
        fill(shape, region: region, with: paint, clampedTo: safe, in: inner)
      }
      isComplete = isComplete && isWhole
    }

    if let (source, target) = plan.center {
      /// Filtering would smear the fixed parts far into a stretched one, so that starts at its first pixel's centre.
      func margin(_ pixels: Double, over points: Double) -> Double {
        points * node.shown[.contentsScale] > pixels && !isBlocky ? min(0.5, Self.almostHalf * pixels) : 0
      }
      PixelRect(width: 3, height: 3).forEachCell { column, row in
        let part = plan.crop.cell(column, row, around: source)
        let place = plan.frame.cell(column, row, around: target)
        let across = column == 1 ? margin(part.width, over: place.width) : 0
        let down = row == 1 ? margin(part.height, over: place.height) : 0
        patch(part.outset(x: -across, y: -down), over: place)
      }
    } else {
      patch(plan.crop, over: plan.frame)
    }
    if !isComplete { missingContent += 1 }
  }

  /// Visits each tile's paint, and the part of the image that it is to show. A tile that is not loaded is filled in
  /// from another level. Returns whether no gap was left.
  private func forEachTile(
    of source: RasterSource, at level: Level, over window: Rect, in context: Context,
    _ visit: (inout Paint, Rect, Level) -> Void
  ) -> Bool {
    let cells = level.tiles(touching: window)
    guard cells.area <= TileCache.mostTiles else { return false }
    var isComplete = true
    cells.forEachCell { column, row in
      let key = level.key(column: column, row: row)
      let core = level.units(of: level.core(of: key))
      if var paint = paint(for: key, of: level, from: source, in: context) { return visit(&paint, core, level) }
      let gap = core.intersection(window)
      guard let other = tiles.standInLevel(of: source, near: level.scale, over: gap) ?? tiles.thumbnail(of: source)
      else {
        isComplete = false
        return
      }
      other.tiles(touching: gap).forEachCell { column, row in
        let key = other.key(column: column, row: row)
        guard var paint = paint(for: key, of: other, from: source, in: context) else { return }
        visit(&paint, other.units(of: other.core(of: key)).intersection(core), other)
      }
    }
    return isComplete
  }

  /// Fills `region` with a paint that is valid only within `area`, by holding its coordinates beyond that.
  func fill(_ shape: RoundedRect?, region: Rect, with paint: Paint, clampedTo area: Rect, in context: Context) {
    PixelRect(width: 3, height: 3).forEachCell { column, row in
      let part = Rect.everything.cell(column, row, around: area).intersection(region)
      guard !part.isEmpty else { return }
      var held = paint
      if column != 1 { held.u = SIMD3(0, 0, paint.u.x * (column == 0 ? area.minX : area.maxX) + paint.u.z) }
      if row != 1 { held.v = SIMD3(0, 0, paint.v.y * (row == 0 ? area.minY : area.maxY) + paint.v.z) }
      fill(shape, region: part, with: held, in: context)
    }
  }
}
