import Geometry
import Layers
import Rasters
import Stage

// The transitions `wipe`, `iris` and `dissolve`. Each pixel shows one slide or the other, so a new slide that is
// translucent does not let the old one through.
extension Painter {
  /// The range of luminance over which a dissolve's edge is soft.
  private static let dissolveSoftness: Float = 0.1

  /// `plane` is in the coordinates of the node, in which `area` holds both slides.
  func paintWipe(_ slides: TransitionSlides, of node: Node, area: Rect, in context: Context, plane: Context) {
    let direction = slides.transition.direction
    // An antialiased edge must start and end clear of the slides.
    let scale = plane.toTarget.edgeScale(at: area.center)
    let margin = plane.toTarget.isAxisAligned ? 0 : (1 / min(scale.x, scale.y)).clamped(0, area.width + area.height)
    let size = Point(area.width + 2 * margin, area.height + 2 * margin)
    let edge = area.center + Point(direction.x * size.x, direction.y * size.y) * (0.5 - slides.progress)
    var wiped = plane.toTarget.isAxisAligned ? Rect.everything : area.outset(by: size.length)
    switch slides.transition.edge {
    case .left: wiped.maxX = edge.x
    case .right: wiped.minX = edge.x
    case .top: wiped.maxY = edge.y
    case .bottom: wiped.minY = edge.y
    }
    guard plane.toTarget.isAxisAligned else {
      return self.paint(slides, of: node, swappedWithin: RoundedRect(wiped), in: context, plane: plane)
    }
    // The edge lies between two pixels, so each slide needs only a box to clip it.
    func paint(_ slide: TransitionSlides.Slide?, within box: PixelRect) {
      var clip = list.clips[Int(context.clip)]
      clip.box = box
      clip.visible = clip.visible.intersection(box)
      guard !clip.visible.isEmpty else { return }
      var inner = context
      inner.clip = list.add(clip)
      self.paint(slide, of: node, in: inner)
    }
    let box = list.clips[Int(context.clip)].box
    let new = PixelRect(centersIn: plane.toTarget.mapAxisAligned(wiped)).intersection(box)
    guard !new.isEmpty else { return paint(slides.back, within: box) }
    box.forEachPart(around: new) { paint(slides.back, within: $0) }
    paint(slides.front, within: new)
  }

  func paintIris(_ slides: TransitionSlides, of node: Node, area: Rect, in context: Context, plane: Context) {
    let center = node.shown.bounds.isEmpty ? area.center : node.shown.bounds.center
    let radius = slides.progress * (0..<4).reduce(0) { max($0, (area.corner($1) - center).length) }
    let circle = RoundedRect(Rect(origin: center, size: .zero).outset(by: radius), radius: radius)
    paint(slides, of: node, swappedWithin: circle, in: context, plane: plane)
  }

  /// False if the image has nothing to draw with yet.
  func paintDissolve(_ slides: TransitionSlides, of node: Node, area: Rect, in context: Context, plane: Context) -> Bool
  {
    guard let source = (slides.transition.image?.shown as? PreparedImage)?.source else { return false }
    var image = plane
    image.toTarget =
      Projection(from: source.extent, to: node.shown.bounds.isEmpty ? area : node.shown.bounds) * plane.toTarget
    let scale = image.toTarget.lengthScale(at: source.extent.center)
    let (wanted, isLoaded) = tiles.loadLevel(of: source, near: scale, over: source.extent, mayRunLate: true)
    if !isLoaded { noteMiss(area, in: plane) }
    let standIn = isLoaded ? wanted : tiles.standInLevel(of: source, near: wanted.scale, over: source.extent)
    guard let level = standIn ?? tiles.thumbnail(of: source) else { return false }
    // The new slide's share of a pixel is `offset - gain * luminance`.
    let gain = 1 / Self.dissolveSoftness
    let offset = Float(slides.progress) * (gain + 1)
    func paint(_ slide: TransitionSlides.Slide?, erasedBy filter: ColorFilter, in inner: Context) {
      self.paint(slide, of: node, in: inner)
      var erasing = image.entering(inner, from: context)
      erasing.blending = .erase
      erasing.filter = list.add(filter)
      cover(with: level, of: source, in: erasing)
    }
    let extent = slides.extent(measuredBy: tracker, delay: context.delay)
    paintOffscreen(nil, .group, extent: extent, in: context) { inner in
      paint(slides.back, erasedBy: .luminance(gain: -gain, offset: offset), in: inner)
      var adding = inner
      adding.blending = .add
      paintOffscreen(nil, .group, extent: slides.front == nil ? .null : extent, in: adding) {
        paint(slides.front, erasedBy: .luminance(gain: gain, offset: 1 - offset), in: $0)
      }
    }
    return true
  }

  /// Fills all that the pass shows with an image, whose last pixels are repeated beyond its edges.
  private func cover(with level: Level, of source: RasterSource, in context: Context) {
    guard let visible = visibleArea(in: context) else { return }
    let safe = source.extent.outset(x: -0.5 / level.density.x, y: -0.5 / level.density.y)
    level.tiles(touching: source.extent).forEachCell { column, row in
      let key = level.key(column: column, row: row)
      guard let paint = paint(for: key, of: level, from: source, in: context) else { return }
      let region = level.units(of: level.core(of: key)).opened(where: source.extent).intersection(visible)
      fill(nil, region: region, with: paint, clampedTo: safe, in: context)
    }
  }

  /// Shows the new slide within a shape, and the old one around it. Their shares of a pixel on its edge are added up.
  private func paint(
    _ slides: TransitionSlides, of node: Node, swappedWithin shape: RoundedRect, in context: Context, plane: Context
  ) {
    guard !shape.rect.isEmpty else { return paint(slides.back, of: node, in: context) }
    paintOffscreen(nil, .group, extent: slides.extent(measuredBy: tracker, delay: context.delay), in: context) {
      inner in
      paint(slides.back, of: node, in: inner)
      var swapping = plane.entering(inner, from: context)
      swapping.blending = .erase
      fill(shape, with: Paint(color: .one), in: swapping)
      swapping.blending = .add
      paintClipped(to: shape, in: swapping, keyedBy: nil) { clipped in
        paint(slides.front, of: node, in: clipped.leaving(swapping, for: inner))
      }
    }
  }
}

extension Painter.Context {
  /// `inner` is an offscreen pass of `outer`. This gives that pass in the coordinates that this context paints.
  func entering(_ inner: Painter.Context, from outer: Painter.Context) -> Painter.Context {
    var context = inner
    context.toTarget =
      inner.toTarget == outer.toTarget
      ? toTarget : (toTarget * (outer.toTarget.inverse ?? .identity) * inner.toTarget).normalized
    return context
  }

  /// This context was derived from `plane`. This gives it in the coordinates that `parent` paints.
  func leaving(_ plane: Painter.Context, for parent: Painter.Context) -> Painter.Context {
    parent.entering(self, from: plane)
  }
}
