import Geometry
import Glibc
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

  private func paintImageOrStandIn(_ whole: ImagePlan, of node: Node, in context: Context) {
    guard let window = visibleArea(in: context), case let part = whole.part(within: window), !part.isEmpty else {
      return
    }
    let scale = levelScale(of: whole, of: node, in: context)
    var plan = whole
    if whole.image.timeline != nil { plan.image = frame(of: whole, on: node, near: scale, over: part, in: context) }
    let (level, isLoaded) = tiles.loadLevel(of: plan.source, near: scale, over: part, mayRunLate: true)
    if whole.image.timeline != nil { decodeAhead(in: whole.image, on: node, at: level) }
    if !isLoaded {
      noteMiss(plan.frame, in: context)
      let hasOtherLevel = tiles.standInLevel(of: plan.source, near: level.scale, over: part) != nil
      if !hasOtherLevel, paintLastImage(of: node, insteadOf: whole, over: window, in: context) { return }
      // Of an animation, only the first frame has a thumbnail.
      if !hasOtherLevel { plan = whole }
    }
    if node.drawn.lastPictures.image !== whole.image {
      node.drawn.lastPictures.image = whole.image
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

  /// The scale to load an image at. A vector image is drawn again for each, so while it changes it goes by steps.
  private func levelScale(of plan: ImagePlan, of node: Node, in context: Context) -> Point {
    guard plan.source.kind == .vectorImage else { return scale(of: plan, under: context.toTarget) }
    let scale = plan.scale(at: rasterScale(at: plan.frame.center, in: context))
    guard node.isResizingImage, plan.stretchesWhole else { return scale }
    func stepped(_ scale: Double) -> Double { exp2((2 * log2(scale)).rounded(.up) / 2) }
    return Point(stepped(scale.x), stepped(scale.y))
  }

  private func paint(_ plan: ImagePlan, at level: Level, of node: Node, within limit: Rect? = nil, in context: Context)
  {
    let scale = scale(of: plan, under: context.toTarget)
    let isVector = plan.source.kind == .vectorImage
    let isBlocky = node.shown.choice(.magnificationFilter) == MagnificationFilter.nearest && min(scale.x, scale.y) >= 1
    let brush = ImageBrush(
      plan: plan, level: level, node: node, tint: node.shown.color(.tintColor), isBlocky: isBlocky && !isVector)

    /// Filtering would smear the fixed parts far into a stretched one, so that starts at its first pixel's centre.
    func margin(_ length: Double, over points: Double, density: Double) -> Double {
      guard plan.center != nil, points * plan.pixelsPerPoint > length, !brush.isBlocky else { return 0 }
      return min(isVector ? 0.5 / density : 0.5, Self.almostHalf * length)
    }
    var isComplete = true
    plan.forEachPatch { patch in
      if plan.isTiled, let isWhole = paintCopies(of: patch, with: brush, within: limit, in: context) {
        isComplete = isComplete && isWhole
        return
      }
      var brush = brush
      if let finer = plan.finerLevel(for: patch, than: level) {
        let (loaded, isLoaded) = tiles.loadLevel(
          of: plan.source, near: finer.scale, over: patch.part, mayRunLate: false)
        if isLoaded { brush.level = loaded } else { noteMiss(patch.place, in: context) }
      }
      let density = brush.level.density
      let across = patch.resizesX ? margin(patch.part.width, over: patch.place.width, density: density.x) : 0
      let down = patch.resizesY ? margin(patch.part.height, over: patch.place.height, density: density.y) : 0
      let part = patch.part.outset(x: -across, y: -down)
      isComplete = stretch(part, over: patch.place, with: brush, within: limit, in: context) && isComplete
    }
    if !isComplete { missingContent += 1 }
  }

  /// Shows `part` of the image over `target`. Returns whether no gap was left.
  func stretch(_ part: Rect, over target: Rect, with brush: ImageBrush, within limit: Rect?, in context: Context)
    -> Bool
  {
    let plan = brush.plan
    var inner = context
    let toLayer = Projection(from: part, to: target)
    inner.toTarget = toLayer * context.toTarget
    guard !part.isEmpty, let window = visibleArea(in: inner), let toImage = toLayer.inverse else { return true }
    // A crop that reaches past the image shows nothing there.
    let edges = plan.stretchesWhole ? part.intersection(plan.source.extent) : toImage.mapAxisAligned(plan.frame)
    let shape = RoundedRect(inner.hardened(edges, of: brush.node))
    let shown = limit.map { part.intersection(toImage.mapAxisAligned($0)) } ?? part
    let isCropped = !plan.crop.contains(plan.source.extent)
    return forEachTile(of: plan.source, at: brush.level, over: window.intersection(shown), in: inner) {
      paint, core, level in
      brush.apply(to: &paint)
      let region = core.intersection(shown).opened(where: edges)
      guard isCropped, let safe = level.safeArea(of: plan.crop, under: inner.toTarget) else {
        return fill(shape, region: region, with: paint, in: inner)
      }
      fill(shape, region: region, with: paint, clampedTo: safe, in: inner)
    }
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

/// What all patches of a layer's image are painted with.
struct ImageBrush {
  let plan: ImagePlan
  var level: Level
  let node: Node
  let tint: Color
  /// Whether enlarged pixels keep their edges.
  let isBlocky: Bool

  func apply(to paint: inout Paint) {
    if isBlocky { paint.setFilter(.nearest) }
    if tint.alpha > 0 { paint.tint(tint.premultiplied, keep: Float(1 - tint.alpha)) }
  }
}

extension Node {
  /// Whether an animation is changing the size of its image, other than by a transform.
  fileprivate var isResizingImage: Bool {
    isAnimated
      && (shown.bounds.size != model.bounds.size || shown.rect(.contentsRect).size != model.rect(.contentsRect).size)
  }
}
