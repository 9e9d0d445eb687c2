import Geometry
import Scene

/// A picture in a surface.
struct Offscreen {
  let surface: Surface
  /// From the coordinates that were painted to the surface's pixels.
  let space: Projection
}

// Everything that needs a pass of its own: groups, masks, blurs and cross-fades.
extension Painter {
  /// In pixels. A wider blur is made from a picture that is drawn smaller to begin with.
  private static let widestBlur = 32.0

  /// Paints a node as one picture, which is masked, blurred and only then mixed with what is behind.
  func paintGroup(_ node: Node, in context: Context) {
    let sigma = node.traits.contains(.blur) ? node.shown.sigma(.blurRadius) : 0
    let extent = node.maskedExtent.outset(by: Blur.reach * sigma)
    let isLocal = !node.traits.isDisjoint(with: [.blur, .rasterized])
    let picture = offscreen(of: node, .group, extent: extent, sigma: isLocal ? sigma : nil, in: context) { inner in
      paintShadowAndBody(of: node, in: inner)
      if let mask = node.mask { apply(mask, in: inner) }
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
    let whole = PixelRect(inside: picture.space.upright(bounds).snapped)
    guard hardened != bounds, !whole.isEmpty, let fromSurface = picture.space.inverse else { return outer }
    var context = outer
    context.toTarget = Projection(from: fromSurface.upright(whole.rect), to: hardened) * outer.toTarget
    return context
  }

  func paintOffscreen(
    _ node: Node?, _ purpose: SurfacePool.Key.Purpose, extent: Rect, in context: Context, _ body: (Context) -> Void
  ) {
    if let picture = offscreen(of: node, purpose, extent: extent, sigma: nil, in: context, body) {
      composite(picture, over: extent, in: context)
    }
  }

  /// What `body` paints is added up, so two looks whose weights make 1 never let the background through.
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
    var (space, fromPass) = (context.toTarget, Projection.identity)
    if let sigma {
      var scale = rasterScale(at: extent.center, in: context)
      for _ in 0..<24 where sigma * max(scale.x, scale.y) > Self.widestBlur { scale = scale / 2 }
      // Rounding must not make a picture that has only moved look new.
      space = Projection(
        scaleX: Double(Float(scale.x.clamped(1e-6, 256))), scaleY: Double(Float(scale.y.clamped(1e-6, 256))))
      fromPass = fromTarget * space
    }
    var spread = Point(space.row1.x, space.row2.y) * (sigma ?? 0)
    func pixels(for area: PixelRect) -> PixelRect {
      let margin = sigma == nil ? 0 : Blur.margin(sigma: max(spread.x, spread.y))
      let all = PixelRect(covering: space.bounds(of: extent).outset(by: Layout.fringe))
      return all.intersection(PixelRect(covering: fromPass.bounds(of: area.rect)).outset(by: margin))
    }
    for _ in 0..<32 {
      let size = pixels(for: pass.whole)
      guard max(size.width, size.height) > device.largestTexture - (sigma == nil ? 0 : 64) else { break }
      let half = Projection(scaleX: 0.5, scaleY: 0.5)
      (space, fromPass, spread) = (space * half, fromPass * half, spread / 2)
    }
    let (whole, needed) = (pixels(for: pass.whole), pixels(for: list.clips[Int(context.clip)].visible))
    guard !needed.isEmpty, max(whole.width, whole.height) <= device.largestTexture else { return nil }

    let isMoving = sigma == nil && context.isMoving
    let hardEdges = sigma == nil && space == context.toTarget ? context.hardEdges : HardEdges()
    let signature = SurfacePool.Signature(
      version: node?.drawn.version ?? 0, space: space, isMoving: isMoving, hardEdges: hardEdges)
    let key = node.map { SurfacePool.Key(node: $0.serial, purpose: purpose) }
    let kept = key.flatMap(device.surfaces.kept).flatMap { $0.signature == signature ? $0 : nil }
    if let kept, kept.valid.contains(needed) { return kept.picture }

    // A picture that keeps changing is drawn only where it is needed now; one that has stopped is drawn whole.
    let area = kept == nil ? needed : whole
    let (blurs, missesBefore) = ((x: Blur(sigma: spread.x), y: Blur(sigma: spread.y)), misses)
    let picture = blurred(area, whole: whole, by: blurs) { clip in
      body(Context(toTarget: space, clip: clip, isMoving: isMoving, delay: context.delay, hardEdges: hardEdges))
    }
    guard let picture = picture.map({ Offscreen(surface: $0.surface, space: space * $0.space) }) else { return nil }
    if misses != missesBefore {
      noteMiss(extent, in: context)
    } else if let key {
      device.surfaces.keep(picture, signature: signature, valid: area, as: key)
    }
    return picture
  }

  /// Shows the part `extent` of a picture. `adjust` can change its paint.
  func composite(_ picture: Offscreen, over extent: Rect, in outer: Context, _ adjust: (inout Paint) -> Void = { _ in })
  {
    guard let fromSurface = picture.space.inverse else { return }
    var context = outer
    context.toTarget = picture.space == outer.toTarget ? .identity : (fromSurface * outer.toTarget).normalized
    var paint = Paint(picture.surface)
    paint.isNearest = context.toTarget.keepsPixels
    adjust(&paint)
    let scale = context.toTarget.edgeScale(at: picture.surface.region.rect.center)
    let drawn = picture.space.bounds(of: extent).outset(x: 1.5 / scale.x, y: 1.5 / scale.y)
    fill(nil, region: picture.surface.region.rect.intersection(drawn), with: paint, in: context)
  }

  /// Draws again, into a surface, what this pass has listed so far, and shows that blurred within the node's bounds.
  func paintBackdrop(of node: Node, in outer: Context) {
    let sigma = Blur.backdropSigma(of: node.shown, outer.toTarget)
    let area = Blur.backdropArea(of: node.shown, outer.toTarget).intersection(pass.whole)
    guard area.intersects(list.clips[Int(outer.clip)].visible), let fromTarget = outer.toTarget.inverse else { return }
    let (behind, isOpaque, blur) = (pass.firstPrimitive..<list.primitives.count, pass.isOpaque, Blur(sigma: sigma))
    layout.stepsLeft -= behind.count
    let picture = blurred(area, whole: area, by: (blur, blur)) { clip in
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
    let outline = node.shown.outline
    var (context, paint) = (outer, Paint(picture.surface))
    if isOpaque { paint.features.insert(.solidify) }
    context.blending = .normal
    guard !outer.toTarget.isAffine else {
      let map = outer.toTarget * picture.space
      (paint.u, paint.v) = (map.pullBack(paint.u), map.pullBack(paint.v))
      return fill(outline, with: paint, in: context)
    }
    clip.shape = Clip.Shape(
      outline: outline, fromTarget: fromTarget, scale: outer.toTarget.edgeScale(at: outline.rect.center),
      interior: .empty)
    (paint.u, paint.v) = (picture.space.pullBack(paint.u), picture.space.pullBack(paint.v))
    (context.toTarget, context.clip) = (.identity, list.add(clip))
    fill(nil, region: area.rect, with: paint, in: context)
  }

  private func apply(_ mask: Node, in context: Context) {
    let visible = list.clips[Int(context.clip)].visible
    var inner = context
    inner.delay *= mask.shown[.speed]
    let surface: Surface? = draw(visible, whole: pass.whole) { clip in
      inner.clip = clip
      self.paint(mask, in: inner)
    }
    var paint = surface.map(Paint.init) ?? Paint(color: .zero)
    paint.isNearest = surface != nil
    fill(nil, region: visible.rect, with: paint, in: Context(toTarget: .identity, clip: context.clip, blending: .mask))
  }

  /// Runs a pass into a surface, which is lent until the current pass ends. Nil if the budget has no room for it.
  func draw(_ area: PixelRect, whole: PixelRect, _ body: (_ clip: Int32) -> Void) -> Surface? {
    let pool = device.surfaces
    passesLeft -= 1
    guard passesLeft > 0, !area.isEmpty, max(area.width, area.height) <= device.largestTexture,
      let surface = pool.reuse(for: area)
        ?? (tiles.makeRoom(for: SurfacePool.bytes(for: area)) ? pool.make(for: area) : nil)
    else { return nil }
    surfaceDepth += 1
    let target = PassTarget(
      framebuffer: surface.framebuffer, frame: surface.frame, isTopDown: true, scissor: nil, isOpaque: false)
    render(area: area, whole: whole, into: target, body)
    surfaceDepth -= 1
    return surface
  }

  /// Draws `body` and blurs it. The result's space leads from the pixels of `area` to the smaller picture.
  private func blurred(_ area: PixelRect, whole: PixelRect, by blurs: (x: Blur, y: Blur), _ body: (Int32) -> Void)
    -> Offscreen?
  {
    let (mark, factors) = (device.surfaces.mark, SIMD2(blurs.x.factor, blurs.y.factor))
    // On a fixed grid, so that the result does not depend on how much is drawn.
    func grid(_ rect: PixelRect, _ step: SIMD2<Int>) -> PixelRect {
      PixelRect(covering: rect.rect.scaled(x: 1 / Double(step.x), y: 1 / Double(step.y)))
    }
    let aligned = PixelRect(covering: grid(area, factors).rect.scaled(x: Double(factors.x), y: Double(factors.y)))
    guard var surface = draw(aligned, whole: whole, body) else { return nil }
    func redraw(step: SIMD2<Int>, taps: Uniforms?) -> Bool {
      let (source, region) = (surface, grid(surface.region, step))
      let next = draw(region, whole: region) { clip in
        var paint = Paint(source)
        if let taps { (paint.features, paint.uniforms) = ([.texture, .blur], list.add(taps)) }
        let shrink = Projection(scaleX: 1 / Double(step.x), scaleY: 1 / Double(step.y))
        fill(
          nil, region: source.region.rect, with: paint, in: Context(toTarget: shrink, clip: clip, blending: .replace))
      }
      surface = next ?? surface
      device.surfaces.takeBack(since: mark, except: surface)
      return next != nil
    }
    var left = factors
    while left != .one {
      let step = SIMD2(min(left.x, 2), min(left.y, 2))
      guard redraw(step: step, taps: nil) else { return nil }
      left /= step
    }
    for _ in 0..<blurs.x.rounds {
      _ = redraw(step: .one, taps: blurs.x.taps(texel: SIMD4(1 / Float(surface.texture.width), 0, 0, 0)))
    }
    for _ in 0..<blurs.y.rounds {
      _ = redraw(step: .one, taps: blurs.y.taps(texel: SIMD4(0, 1 / Float(surface.texture.height), 0, 0)))
    }
    return Offscreen(surface: surface, space: Projection(scaleX: 1 / Double(factors.x), scaleY: 1 / Double(factors.y)))
  }
}

extension Paint {
  /// Shows a surface in the coordinates of its own pass.
  init(_ surface: Surface) {
    let size = Size(Double(surface.texture.width), Double(surface.texture.height))
    self.init(surface.texture, place: Rect(size: size), over: surface.frame.rect, color: .one)
  }
}
