import Geometry
import Scene

/// Walks the nodes that touch an area, back to front, and lists what they draw.
final class Painter {
  /// What a node inherits.
  struct Context {
    /// From the coordinates that are being painted to the pixels of the pass.
    var toTarget: Projection
    var clip: Int32
    /// A premultiplied factor for each primitive.
    var tint: SIMD4<Float> = .one
    /// Opacity that the next node must apply to itself as a group.
    var alpha: Double = 1
    var blending: Blending = .normal
    var isMoving: Bool = false
    /// How late the node runs as part of a replicator's copy, in its own time.
    var delay: Double = 0
    var hardEdges: HardEdges = HardEdges()
  }

  struct Pass {
    /// What the pass would draw if everything were damaged.
    var whole: PixelRect
    var firstPrimitive: Int
    var isOpaque: Bool
  }

  let list: DisplayList = DisplayList()
  let layout: Layout
  let device: Device
  let tiles: TileCache
  let tessellator: Tessellator
  var pass: Pass = Pass(whole: .empty, firstPrimitive: 0, isOpaque: true)
  /// The pixels per point of a layer that no transform scales.
  var naturalScale: Double = 1
  var layerCount: Int = 0
  /// Counts the rasters that were wanted and not to be had.
  var misses: Int = 0
  /// Counts the drawings that were left out, in whole or in part, for want of any stand-in.
  var missingContent: Int = 0
  /// Where on the panel the missing rasters were wanted.
  var incomplete: PixelRect = .empty
  var surfaceDepth: Int = 0
  var passesLeft: Int = 0
  var patches: [ShadowPatch.Key: RasterSource] = [:]
  var planes: PlaneSorter = PlaneSorter()

  init(layout: Layout, device: Device, tiles: TileCache) {
    (self.layout, self.device, self.tiles) = (layout, device, tiles)
    tessellator = Tessellator(list: list)
    tessellator.carvesTurned = device.subpixelBits >= TurnedOcclusion.leastSubpixelBits
  }

  /// Draws a screen's scenes over black.
  func draw(_ screen: Node?, viewport: Viewport, area: PixelRect, into target: PassTarget) {
    (incomplete, passesLeft, naturalScale) = (.empty, 2048, viewport.scale)
    render(area: area, whole: viewport.pixels, into: target) { clip in
      guard let screen else { return }
      for root in screen.drawOrder {
        naturalScale = viewport.scale * root.placing(.identity).row1.x
        paint(root, in: Context(toTarget: viewport.projection, clip: clip))
      }
    }
    list.removeAll()
  }

  /// Runs one pass. `body` paints it, and may run other passes, which are drawn first.
  func render(area: PixelRect, whole: PixelRect, into target: PassTarget, _ body: (_ clip: Int32) -> Void) {
    let (outer, mark) = (pass, device.surfaces.mark)
    pass = Pass(whole: whole, firstPrimitive: list.primitives.count, isOpaque: target.isOpaque)
    body(list.add(Clip(box: whole.outset(by: 2048), visible: area)))
    let background = SIMD4<Float>(0, 0, 0, target.isOpaque ? 1 : 0)
    let color = tessellator.run(pass.firstPrimitive..<list.primitives.count, in: area, over: background)
    // A surface is cleared whole, since filtering reads a little beyond its region.
    device.begin(target, clearingTo: target.scissor == nil ? color ?? background : color)
    for batch in tessellator.batcher.front { device.draw(batch, uniforms: list.uniforms, into: target) }
    for batch in tessellator.batcher.ordered { device.draw(batch, uniforms: list.uniforms, into: target) }
    list.primitives.removeLast(list.primitives.count - pass.firstPrimitive)
    device.surfaces.takeBack(since: mark)
    pass = outer
  }

  /// Paints a node in its parent's context.
  @inline(__always) func paint(_ node: Node, in context: Context) {
    guard node.traits.isDisjoint(with: [.depth, .transition]) else {
      return paint(node, placedBy: node.matrixToParent, in: context)
    }
    if !node.drawn.extent.isEmpty { paintFlat(node, placedBy: node.drawn.toParent, in: context) }
  }

  func paint(_ node: Node, placedBy matrix: Matrix, in given: Context) {
    guard node.traits.contains(.transition), var looks = TransitionLooks(node, matrix) else {
      return paintLook(of: node, placedBy: matrix, in: given)
    }
    var context = given
    if let seam = looks.seam {
      let toTarget = (matrix.flattened * context.toTarget).normalized
      if toTarget.isAxisAligned {
        let travel = toTarget.apply(to: SIMD3(seam.direction.x, seam.direction.y, 0))
        let axis = abs(travel.x) > abs(travel.y) ? 0 : 1
        context.hardEdges.seam[axis] = Float(toTarget.lift(seam.point)[axis])
      } else {
        // Rotated edges cannot be hard, so the slides overlap by the one pixel over which their edges fade.
        let scale = toTarget.edgeScale(at: seam.point)
        let size = node.shown.bounds.size
        let overlap = (1 / (seam.direction.x == 0 ? scale.y : scale.x)).clamped(0, min(size.width, size.height) / 2)
        looks = TransitionLooks(node, matrix, overlap: overlap) ?? looks
      }
    }
    func paint(_ look: TransitionLooks.Look?, in outer: Context) {
      guard let look, look.weight > 0 else { return }
      var context = outer
      (context.toTarget, context.alpha) = (look.effect * outer.toTarget, outer.alpha * look.weight)
      context.isMoving = outer.isMoving || !looks.isFade
      if look.node === node { return paintLook(of: node, placedBy: look.matrix, in: context) }
      context.delay = 0
      self.paint(look.node, placedBy: look.matrix, in: context)
    }
    guard looks.isFade, looks.back != nil, looks.front != nil else {
      paint(looks.back, in: context)
      return paint(looks.front, in: context)
    }
    crossFade(over: layout.extent(of: node, placedBy: matrix, delay: context.delay), in: context) { inner in
      paint(looks.back, in: inner)
      paint(looks.front, in: inner)
    }
  }

  private func paintLook(of node: Node, placedBy matrix: Matrix, in context: Context) {
    if node.traits.contains(.depth) { return paintSpace(of: node, placedBy: matrix, in: context) }
    if !node.isTurnedAway(matrix) { paintFlat(node, placedBy: matrix.flattened, in: context) }
  }

  private func paintFlat(_ node: Node, placedBy placement: Projection, in outer: Context) {
    let (traits, ownAlpha) = (node.traits, node.shown.alpha)
    layout.stepsLeft -= 1
    guard ownAlpha * outer.alpha > 0.001, layout.stepsLeft > 0 else { return }
    layerCount += 1
    var context = outer
    context.toTarget = (placement * outer.toTarget).normalized
    if node.isMoving {
      context.isMoving = true
      // Hard edges would make a slow motion of its own go by steps.
      context.hardEdges.isInScrollLayer = false
    }
    context.alpha *= ownAlpha
    if node.shown.mayDiffer(.blendMode), node.shown.integer(.blendMode) != 0 {
      context.blending = Blending(node.shown.choice(.blendMode))
    }
    if traits.contains(.backdrop) { paintBackdrop(of: node, in: context) }

    var needsGroup = !traits.isDisjoint(with: [.mask, .blur, .rasterized])
    if traits.contains(.overlaps), context.alpha < 1 || context.blending != .normal {
      if !node.shown.flag(.allowsGroupOpacity) {
        context.tint *= Float(ownAlpha)
        context.alpha = outer.alpha
      }
      needsGroup = needsGroup || context.alpha < 1 || context.blending != .normal
    }
    if needsGroup { paintGroup(node, in: context) } else { paintShadowAndBody(of: node, in: context) }
  }

  @inline(__always) func paintShadowAndBody(of node: Node, in context: Context) {
    if node.traits.contains(.shadow) { paintShadow(of: node, in: context) }
    paintBody(of: node, in: context)
  }

  /// Background, contents, sublayers and border.
  func paintBody(of node: Node, in context: Context) {
    let traits = node.traits
    var bounds = node.shown.outline
    if context.hardEdges.isAny || traits.contains(.hardEdges) {
      bounds = bounds.resized(to: context.hardened(bounds.rect, of: node))
    }
    var outline = bounds
    if traits.contains(.border), node.shown.vectors[Property.borderColor.slot].w >= 1 {
      // Under an opaque border the rest ends early, or it would tinge the border's antialiased edge.
      let scale = context.toTarget.edgeScale(at: outline.rect.center)
      outline = outline.inset(
        by: min(
          node.shown[.borderWidth] / 2, 1 / max(scale.x, scale.y), outline.rect.width / 2, outline.rect.height / 2))
    }
    if traits.contains(.background) {
      fill(outline, with: Paint(color: node.shown.color(.backgroundColor).premultiplied), in: context)
    }
    if traits.contains(.figure), node.shown.type == .gradient { paintGradient(of: node, in: outline, context) }
    if !traits.isDisjoint(with: [.image, .figure, .sublayers]) {
      if traits.contains(.clips) {
        paintClipped(node, to: outline, in: context)
      } else {
        paintContents(of: node, in: context)
      }
    }
    if traits.contains(.border) {
      var ring = bounds
      ring.border =
        node.shown[.borderWidth] < min(ring.rect.width, ring.rect.height) / 2 ? node.shown[.borderWidth] : .infinity
      fill(ring, with: Paint(color: node.shown.color(.borderColor).premultiplied), in: context)
    }
  }

  func paintContents(of node: Node, in context: Context) {
    let traits = node.traits
    if traits.contains(.image) { paintImage(of: node, in: context) }
    if traits.contains(.figure) {
      switch node.shown.type {
      case .text: paintText(of: node, in: context)
      case .shape: paintShape(of: node, in: context)
      case .emitter: paintParticles(of: node, in: context)
      default: break
      }
    }
    guard traits.contains(.sublayers), let window = visibleArea(in: context) else { return }
    guard !traits.contains(.copies) else {
      return layout.forEachCopy(in: node, space: .identity, delay: context.delay) { copy in
        guard layout.extent(of: copy.node, placedBy: copy.matrix, delay: copy.delay).intersects(window) else { return }
        paint(copy.node, placedBy: copy.matrix, in: context.showing(copy))
      }
    }
    let order = node.drawOrder
    var inner = context
    let isScrollLayer = node.shown.type == .scroll
    if isScrollLayer { inner.hardEdges.isInScrollLayer = true }
    for (index, extent) in node.drawn.sublayerExtents.enumerated() where extent.intersects(window) {
      if context.delay != 0 { inner.delay = context.delay * order[index].shown[.speed] }
      paint(order[index], in: inner)
    }
    if isScrollLayer { prefetchImages(around: node, visible: window, in: context) }
  }

  /// What the pass can show of the coordinates that are being painted.
  func visibleArea(in context: Context, margin: Double = Layout.fringe) -> Rect? {
    let visible = list.clips[Int(context.clip)].visible
    return visible.isEmpty ? nil : context.toTarget.inverse?.bounds(of: visible.rect.outset(by: margin))
  }

  @inline(__always) func fill(_ shape: RoundedRect?, region: Rect = .everything, with paint: Paint, in context: Context)
  {
    var paint = paint
    let factor = context.tint * Float(context.alpha)
    paint.color *= factor
    paint.slope *= factor
    paint.keep *= factor.w
    list.primitives.append(
      Primitive(
        toTarget: context.toTarget, paint: paint, region: region, shape: shape, clip: context.clip,
        blending: context.blending))
  }

  private func paintClipped(_ node: Node, to outline: RoundedRect, in context: Context) {
    let map = context.toTarget
    guard !outline.rect.isEmpty, let fromTarget = map.inverse else { return }
    var clip = list.clips[Int(context.clip)]
    let isUpright = map.isAxisAligned
    let box = isUpright ? map.upright(outline.rect).snapped : map.bounds(of: outline.rect).outset(by: 1)
    clip.box = clip.box.intersection(PixelRect(covering: box))
    clip.visible = clip.visible.intersection(clip.box)
    guard !clip.visible.isEmpty else { return }

    if !isUpright || outline.radius > 0 || PixelRect(covering: box).rect != box {
      if let outer = clip.shape {
        let margin = Point(1.5 / outer.scale.x, 1.5 / outer.scale.y)
        // A primitive takes one shaped clip, so where two cross, the inner one gets a pass of its own.
        guard outer.outline.surrounds((map * outer.fromTarget).bounds(of: outline.rect), margin: margin) else {
          return paintOffscreen(node, .clip, extent: outline.rect, in: context) {
            paintClipped(node, to: outline, in: $0)
          }
        }
      }
      let (rect, radius) = (outline.rect, outline.radius)
      let arm = rect.width > rect.height ? rect.outset(x: -radius, y: 0) : rect.outset(x: 0, y: -radius)
      clip.shape = Clip.Shape(
        outline: outline, fromTarget: fromTarget, scale: map.edgeScale(at: rect.center),
        interior: isUpright ? PixelRect(inside: map.upright(arm).snapped) : .empty)
    }
    var inner = context
    inner.clip = list.add(clip)
    paintContents(of: node, in: inner)
  }
}

extension Painter.Context {
  func showing(_ copy: Copy) -> Painter.Context {
    var context = self
    (context.tint, context.delay) = (tint * copy.tint, copy.delay)
    // A copy that runs late moves while its original rests.
    context.isMoving = isMoving || copy.delay != 0
    return context
  }
}

extension LayerValues {
  /// The rounded bounds.
  @inline(__always) var outline: RoundedRect {
    var outline = RoundedRect(
      bounds, radius: self[.cornerRadius], isContinuous: mayDiffer(.cornerCurve) && flag(.cornerCurve))
    if mayDiffer(.maskedCorners), outline.radius > 0 { outline.corners = integer(.maskedCorners) & 15 }
    return outline
  }
}

extension Blending {
  fileprivate init(_ mode: BlendMode) {
    self =
      switch mode {
      case .normal: .normal
      case .add: .add
      case .multiply: .multiply
      case .screen: .screen
      }
  }
}
