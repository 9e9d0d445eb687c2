import Content
import Geometry
import Layers
import Rasters
import Stage

// The fills and strokes of shape layers, in one colour or with a gradient.
extension Painter {
  /// Rasterising an edge costs about as much as drawing so many pixels from a texture.
  private static let pixelsPerEdge = 24

  func paintShape(of node: Node, in outer: Context) {
    guard let shapes = node.drawn.shapes else { return }
    var context = outer
    context.toTarget = Projection(shift: node.shown.bounds.origin) * outer.toTarget
    paint(&shapes.fill, of: node, color: .fillColor, gradient: .fill, in: context)
    paint(&shapes.stroke, of: node, color: .strokeColor, gradient: .stroke, in: context)
  }

  /// Draws the coverage itself if the backend can, and else from textures.
  func paint(_ direct: DirectShape, color: SIMD4<Float>, in context: Context) {
    let extent = direct.shape.extent
    guard color.w > 0, visibleArea(in: context)?.intersects(extent) == true else { return }
    if canDrawCoverage(in: context), case let area = pixels(of: extent, in: context),
      direct.isNew || !context.isMoving || direct.edgeCount * Self.pixelsPerEdge < area.area
        || !direct.shape.isQuick(at: .zero)
    {
      return withCoverage(of: direct, over: area, in: context) { $0(Paint(color: color)) }
    }
    let isSteady = !direct.isNew && direct.source(in: tiles.service).isWorthALateFrame
    if isSteady {
      paint(direct.source(in: tiles.service), color: color, in: context)
    } else {
      paintTransient(direct, color: color, in: context)
    }
  }

  private func paint(
    _ part: inout LayerShapes.Part, of node: Node, color: Property, gradient: GradientProperties, in context: Context
  ) {
    let extent = part.extent
    guard !extent.isEmpty else { return }
    guard node.shown.hasGradient(gradient) else {
      return paint(&part, color: node.shown.color(color).premultiplied, in: context)
    }
    let placed = PlacedGradient(
      node.shown, gradient, ofShapeIn: extent, scale: context.toTarget.lengthScale(at: extent.center))
    if let direct = part.direct, canDrawCoverage(in: context) {
      return withCoverage(of: direct, over: pixels(of: extent, in: context), in: context) {
        forEachPaint(of: placed, $0)
      }
    }
    // In the shape's own plane, so that the picture serves wherever the shape moves.
    let picture = offscreen(of: node, color == .fillColor ? .fill : .stroke, extent: extent, sigma: 0, in: context) {
      inner in
      let visible = list.clips[Int(inner.clip)].visible
      let shape = passes.runOffscreen(visible, whole: passes.current.whole) { clip in
        paint(&part, color: .one, in: Context(toTarget: inner.toTarget, clip: clip))
      }
      guard let shape, let area = visibleArea(in: inner) else { return }
      forEachPaint(of: placed) { fill(nil, region: area, with: $0, in: inner) }
      let masking = Context(toTarget: .identity, clip: inner.clip, blending: .mask)
      fill(nil, region: visible.rect, with: Paint(shape, filter: .nearest), in: masking)
    }
    if let picture { composite(picture, over: extent, in: context) }
  }

  private func canDrawCoverage(in context: Context) -> Bool {
    tiles.drawsCoverage && context.toTarget.isAffine && list.clips[Int(context.clip)].cut < 0
  }

  /// All that the pass would show of `extent` if everything were dirty, so that one coverage serves all dirty rectangles.
  private func pixels(of extent: Rect, in context: Context) -> PixelRect {
    let clip = list.clips[Int(context.clip)]
    return PixelRect(covering: context.toTarget.bounds(of: extent)).intersection(clip.box)
      .intersection(passes.current.whole.union(clip.visible))
  }

  /// `body` gets a function that fills the shape with a paint.
  private func withCoverage(
    of direct: DirectShape, over area: PixelRect, in context: Context, _ body: ((Paint) -> Void) -> Void
  ) {
    guard area.intersects(list.clips[Int(context.clip)].visible), let fromTarget = context.toTarget.inverse,
      let coverage = direct.coverage(under: context.toTarget, in: area, by: rasterizer)
    else { return }
    let index = list.add(coverage)
    var inPixels = context
    inPixels.toTarget = .identity
    body { given in
      var paint = given
      paint.u = fromTarget.pullBack(paint.u)
      paint.v = fromTarget.pullBack(paint.v)
      paint.isSolid = false
      fill(nil, region: area.rect, with: paint, in: inPixels)
      list.primitives[list.primitives.count - 1].coverage = index
    }
  }

  /// Rasterises what the pass can show of the shape into a texture that lasts for this frame.
  private func paintTransient(_ direct: DirectShape, color: SIMD4<Float>, in context: Context) {
    guard let visible = visibleArea(in: context)?.intersection(direct.shape.extent) else { return }
    let scale =
      context.toTarget.isAffine
      ? context.toTarget.lengthScale(at: visible.center) : rasterScale(at: visible.center, in: context)
    let longest = max(visible.width * scale.x, visible.height * scale.y)
    let level = Level(
      outline: visible, near: scale * min(Double(passes.largestSurface - SurfacePool.sideStep) / longest, 1))
    let window = level.pixels.outset(by: Level.apron)
    let map = Projection(scaleX: level.scale.x, scaleY: level.scale.y)
    guard max(window.width, window.height) <= passes.largestSurface,
      let coverage = direct.coverage(under: map, in: window, by: rasterizer),
      let texture = tiles.load(transient: coverage)
    else {
      missingContent += 1
      return
    }
    var paint = Paint(
      texture, place: Rect(size: coverage.area.rect.size), over: level.units(of: coverage.area),
      filter: level.isPixelAligned(under: context.toTarget) ? .nearest : .linear)
    paint.color = color
    fill(nil, region: level.units(of: level.pixels), with: paint, in: context)
  }
}
