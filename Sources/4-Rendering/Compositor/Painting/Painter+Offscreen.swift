import Geometry
import Layers
import Stage

// Everything that needs a pass of its own: groups, masks, blurs and cross-fades.
extension Painter {
  /// In pixels. A wider blur is made from a picture that is drawn smaller to begin with.
  private static let widestBlur = 32.0
  /// The bounds of the pixels per point of a picture in its own plane.
  private static let smallestScale = 1e-6
  private static let largestScale = 256.0
  /// Enough to bring any picture down to the size of a surface.
  private static let mostHalvings = 32

  /// Paints a node as one picture, which is masked, blurred and only then mixed with what is behind.
  func paintGroup(_ node: Node, in context: Context) {
    let sigma = node.drawn.traits.contains(.blur) ? node.shown.sigma(.blurRadius) : 0
    let extent = node.maskedExtent.outset(by: Blur.reach * sigma)
    let isLocal = !node.drawn.traits.isDisjoint(with: [.blur, .rasterized])
    let picture = offscreen(of: node, .group, extent: extent, sigma: isLocal ? sigma : nil, in: context) { inner in
      paintShadowAndBody(of: node, in: inner)
      applyMask(of: node, in: inner)
    }
    if let picture {
      composite(picture, over: extent, in: isLocal && sigma == 0 ? aligned(picture, of: node, in: context) : context)
    } else if node.mask == nil {
      // Without the memory for a surface, the parts are better seen than not.
      paintShadowAndBody(of: node, in: context)
    }
  }

  /// Moves a picture in the node's own plane by under a pixel, so that its whole pixels end at the node's hard edges.
  private func aligned(_ picture: Offscreen, of node: Node, in outer: Context) -> Context {
    let bounds = node.shown.bounds
    let hardened = outer.hardened(bounds, of: node)
    let whole = PixelRect(inside: picture.space.mapAxisAligned(bounds).snapped)
    guard hardened != bounds, !whole.isEmpty, let fromSurface = picture.space.inverse else { return outer }
    var context = outer
    context.toTarget = Projection(from: fromSurface.mapAxisAligned(whole.rect), to: hardened) * outer.toTarget
    return context
  }

  func paintOffscreen(
    _ node: Node?, _ purpose: SurfacePool.Key.Purpose, extent: Rect, in context: Context, _ body: (Context) -> Void
  ) {
    if let picture = offscreen(of: node, purpose, extent: extent, sigma: nil, in: context, body) {
      composite(picture, over: extent, in: context)
    }
  }

  /// What `body` paints is added up, so two pictures whose weights make 1 never let the background through.
  func crossFade(over extent: Rect, in context: Context, _ body: (Context) -> Void) {
    paintOffscreen(nil, .group, extent: extent, in: context) { inner in
      var adding = inner
      adding.blending = .add
      body(adding)
    }
  }

  /// Draws `body` into a surface, or finds that picture kept. With a `sigma` it is drawn in the node's own plane and
  /// blurred, and then serves wherever the node moves. Without one it is drawn in the pixels of this pass, and stays
  /// as sharp as if it were drawn directly.
  func offscreen(
    of node: Node?, _ purpose: SurfacePool.Key.Purpose, extent: Rect, sigma: Double?, in context: Context,
    _ body: (Context) -> Void
  ) -> Offscreen? {
    guard !extent.isEmpty, let fromTarget = context.toTarget.inverse else { return nil }
    var space = context.toTarget
    var fromPass = Projection.identity
    if let sigma {
      var scale = rasterScale(at: extent.center, in: context)
      for _ in 0..<Self.mostHalvings where sigma * max(scale.x, scale.y) > Self.widestBlur { scale = scale / 2 }
      // Rounding must not make a picture that has only moved look new.
      space = Projection(
        scaleX: Double(Float(scale.x.clamped(Self.smallestScale, Self.largestScale))),
        scaleY: Double(Float(scale.y.clamped(Self.smallestScale, Self.largestScale))))
      fromPass = fromTarget * space
    }
    var sigmas = Point(space.row1.x, space.row2.y) * (sigma ?? 0)
    func pixels(for area: PixelRect) -> PixelRect {
      let margin = sigma == nil ? 0 : Blur.margin(sigma: max(sigmas.x, sigmas.y))
      let all = PixelRect(covering: space.bounds(of: extent).outset(by: DamageTracker.fringe))
      return all.intersection(PixelRect(covering: fromPass.bounds(of: area.rect)).outset(by: margin))
    }
    for _ in 0..<Self.mostHalvings {
      let size = pixels(for: passes.current.whole)
      guard max(size.width, size.height) > passes.largestSurface - (sigma == nil ? 0 : SurfacePool.sideStep) else {
        break
      }
      let half = Projection(scaleX: 0.5, scaleY: 0.5)
      space = space * half
      fromPass = fromPass * half
      sigmas = sigmas / 2
    }
    let whole = pixels(for: passes.current.whole)
    let needed = pixels(for: list.clips[Int(context.clip)].visible)
    guard !needed.isEmpty, max(whole.width, whole.height) <= passes.largestSurface else { return nil }

    let isMoving = sigma == nil && context.isMoving
    let hardEdges = sigma == nil && space == context.toTarget ? context.hardEdges : HardEdges()
    let signature = SurfacePool.Signature(
      version: node?.drawn.version ?? 0, space: space, isMoving: isMoving, hardEdges: hardEdges)
    let key = node.map { SurfacePool.Key(node: $0.serial, purpose: purpose) }
    let missesBefore = misses
    let picture = passes.picture(for: key, signature: signature, needed: needed, whole: whole, sigmas: sigmas) { clip in
      body(Context(toTarget: space, clip: clip, isMoving: isMoving, delay: context.delay, hardEdges: hardEdges))
      return misses == missesBefore
    }
    if misses != missesBefore { noteMiss(extent, in: context) }
    return picture
  }

  /// Shows the part `extent` of a picture. `adjust` can change its paint.
  func composite(_ picture: Offscreen, over extent: Rect, in outer: Context, _ adjust: (inout Paint) -> Void = { _ in })
  {
    guard let fromSurface = picture.space.inverse else { return }
    var context = outer
    context.toTarget = picture.space == outer.toTarget ? .identity : (fromSurface * outer.toTarget).normalized
    var paint = Paint(picture.surface, filter: context.toTarget.keepsPixels ? .nearest : .linear)
    adjust(&paint)
    let scale = context.toTarget.edgeScale(at: picture.surface.region.rect.center)
    let drawn = picture.space.bounds(of: extent).outset(
      x: RoundedRect.edgeWidth / scale.x, y: RoundedRect.edgeWidth / scale.y)
    fill(nil, region: picture.surface.region.rect.intersection(drawn), with: paint, in: context)
  }

  /// Draws again, into a surface, what this pass has listed so far, and shows that blurred and filtered within
  /// the node's bounds.
  func paintBackdrop(of node: Node, in outer: Context) {
    let sigma = Blur.backdropSigma(of: node.shown, outer.toTarget)
    let visible = list.clips[Int(outer.clip)].visible
    // Only a blur reads beyond the pixels that are drawn.
    let area = Blur.backdropArea(of: node.shown, outer.toTarget).intersection(
      sigma > 0 ? passes.current.whole : visible)
    guard area.intersects(visible), outer.blending != .erase, let fromTarget = outer.toTarget.inverse else { return }
    let behind = passes.current.firstPrimitive..<list.primitives.count
    let isOpaque = passes.current.isOpaque
    let blur = Blur(sigma: sigma)
    budget.stepsLeft -= behind.count
    let picture = passes.runBlurred(area, whole: area, by: (blur, blur)) { clip in
      let context = Context(toTarget: .identity, clip: clip)
      if isOpaque { fill(nil, region: area.rect, with: Paint(color: SIMD4(0, 0, 0, 1)), in: context) }
      for index in behind {
        var primitive = list.primitives[index]
        var limited = list.clips[Int(primitive.clip)]
        limited.box = limited.box.intersection(area)
        primitive.clip = list.add(limited)
        list.primitives.append(primitive)
      }
    }
    guard let picture else { return }
    // The picture lies in the pixels of the pass, so the node's bounds are the clip and not the shape.
    var clip = list.clips[Int(outer.clip)]
    let outline = node.outline
    var context = outer
    var paint = Paint(picture.surface)
    if isOpaque { paint.kind = .opaqueImage(picture.surface.texture) }
    context.blending = .normal
    context.filter = list.addFilter(.backdropFilter, of: node.shown)
    guard !outer.toTarget.isAffine else {
      let map = outer.toTarget * picture.space
      paint.u = map.pullBack(paint.u)
      paint.v = map.pullBack(paint.v)
      return fill(outline, with: paint, in: context)
    }
    clip.shape = Clip.Shape(
      outline: outline, fromTarget: fromTarget, scale: outer.toTarget.edgeScale(at: outline.rect.center),
      interior: .empty)
    paint.u = picture.space.pullBack(paint.u)
    paint.v = picture.space.pullBack(paint.v)
    context.toTarget = .identity
    context.clip = list.add(clip)
    fill(nil, region: area.rect, with: paint, in: context)
  }
}
