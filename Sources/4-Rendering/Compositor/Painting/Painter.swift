import Geometry
import Layers
import Rasters
import Stage

/// Walks the nodes that touch an area, back to front, and lists what they draw as primitives.
///
/// It calls no backend and owns no texture. `TileCache` picks and loads levels for it, and `PassRunner` finds the
/// surfaces for its offscreen passes and has them executed.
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
    /// A filter in the display list that the next node must apply to itself as a group, or -1.
    var filter: Int32 = -1
  }

  /// A layer with less opacity does not show.
  private static let leastAlpha = 0.001

  let list: DisplayList
  let tracker: DamageTracker
  let passes: PassRunner
  let tiles: TileCache
  let live: LiveTextures
  let budget: FrameBudget
  let rasterizer: DirectRasterizer = DirectRasterizer()
  /// The pixels per point of a layer that no transform scales.
  private(set) var naturalScale: Double = 1
  private(set) var layerCount: Int = 0
  /// Counts the rasters that were wanted and not ready.
  var misses: Int = 0
  /// Counts the drawings that were left out, in whole or in part, for want of any stand-in.
  var missingContent: Int = 0
  /// Where on the panel the last screen lacked rasters.
  var incomplete: PixelRect = .empty
  var patches: ShadowPatches = ShadowPatches()
  /// The shadow patch that this frame used last. Neighbours tend to have the same shadow.
  var lastPatch: (key: ShadowPatch.Key, paint: Paint)?
  var planes: PlaneSorter = PlaneSorter()

  init(tracker: DamageTracker, passes: PassRunner, tiles: TileCache, live: LiveTextures, budget: FrameBudget) {
    self.tracker = tracker
    self.passes = passes
    self.tiles = tiles
    self.live = live
    self.budget = budget
    list = passes.list
  }

  func beginFrame() {
    layerCount = 0
    missingContent = 0
    lastPatch = nil
    rasterizer.beginFrame()
  }

  /// Lists a screen's scenes.
  func paint(screen: Node?, viewport: Viewport, clip: Int32) {
    incomplete = .empty
    guard let screen else { return }
    for root in screen.drawOrder {
      naturalScale = viewport.scale * root.placing(.identity).row1.x
      paint(root, in: Context(toTarget: viewport.projection, clip: clip))
    }
  }

  /// Paints a node in its parent's context.
  @inline(__always) func paint(_ node: Node, in context: Context) {
    guard node.drawn.traits.isDisjoint(with: [.depth, .transition]) else {
      return paint(node, placedBy: node.matrixToParent, in: context)
    }
    if !node.drawn.extent.isEmpty { paintFlat(node, placedBy: node.drawn.toParent, in: context) }
  }

  @inline(never) func paint(_ node: Node, placedBy matrix: Matrix, in context: Context) {
    guard node.drawn.traits.contains(.transition), let slides = TransitionSlides(node, matrix) else {
      return paintWithoutTransition(of: node, placedBy: matrix, in: context)
    }
    paint(slides, of: node, placedBy: matrix, in: context)
  }

  func paintWithoutTransition(of node: Node, placedBy matrix: Matrix, in context: Context) {
    if node.drawn.traits.contains(.depth) { return paintSpace(of: node, placedBy: matrix, in: context) }
    if !node.isBackFaceCulled(matrix) { paintFlat(node, placedBy: matrix.flattened, in: context) }
  }

  private func paintFlat(_ node: Node, placedBy placement: Projection, in outer: Context) {
    let traits = node.drawn.traits
    let ownAlpha = node.shown.alpha
    guard budget.takeStep(addingTo: list), ownAlpha * outer.alpha > Self.leastAlpha else { return }
    layerCount += 1
    var context = outer
    context.toTarget = (placement * outer.toTarget).normalized
    if node.isMoving {
      context.isMoving = true
      // Hard edges would make a slow motion of its own go by steps.
      context.hardEdges.isInScrollLayer = false
    }
    context.alpha *= ownAlpha
    if node.shown.mayDiffer(.blendMode), case let mode:BlendMode = node.shown.choice(.blendMode), mode != .normal,
      context.blending != .erase
    {
      context.blending = Blending(mode)
    }
    if node.shown.hasFilter(.filter) {
      // A primitive takes one filter, and is tinted before it.
      guard outer.filter < 0, outer.tint == SIMD4(repeating: outer.tint.w) else {
        return paintFiltered(node, in: context)
      }
      context.filter = list.addFilter(.filter, of: node.shown)
    }
    guard traits != .background || context.hardEdges.isAny else {
      return paintBackground(of: node, in: node.outline, context)
    }
    if traits.contains(.backdrop) { paintBackdrop(of: node, in: context) }
    paintAlone(node, in: context, inheritedAlpha: outer.alpha)
  }

  /// For a node whose filter cannot be applied together with what it inherits.
  @inline(never) private func paintFiltered(_ node: Node, in context: Context) {
    if node.drawn.traits.contains(.backdrop) { paintBackdrop(of: node, in: context) }
    paintOffscreen(nil, .group, extent: node.ownExtent, in: context) { inner in
      var filtered = inner
      filtered.filter = list.addFilter(.filter, of: node.shown)
      paintAlone(node, in: filtered, inheritedAlpha: 1)
    }
  }

  /// Paints a node directly, or as a group if it must. The alpha of `given` is `inheritedAlpha` times the node's own.
  @inline(__always) private func paintAlone(_ node: Node, in given: Context, inheritedAlpha: Double) {
    let traits = node.drawn.traits
    var context = given
    var needsGroup = !traits.isDisjoint(with: [.mask, .blur, .rasterized])
    if context.filter >= 0, traits.contains(.overlaps) { needsGroup = true }
    if traits.contains(.overlaps), context.alpha < 1 || context.blending != .normal {
      if !node.shown.flag(.allowsGroupOpacity) {
        context.tint *= Float(context.alpha / inheritedAlpha)
        context.alpha = inheritedAlpha
      }
      needsGroup = needsGroup || context.alpha < 1 || context.blending != .normal
    }
    if needsGroup { paintGroup(node, in: context) } else { paintShadowAndBody(of: node, in: context) }
  }

  @inline(__always) func paintShadowAndBody(of node: Node, in context: Context) {
    if node.drawn.traits.contains(.shadow) { paintShadow(of: node, in: context) }
    paintBody(of: node, in: context)
  }

  /// Background, contents, sublayers and border.
  func paintBody(of node: Node, in context: Context) {
    let traits = node.drawn.traits
    var bounds = node.outline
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
    if traits.contains(.background) { paintBackground(of: node, in: outline, context) }
    if traits.contains(.figure), node.shown.type == .gradient { paintGradient(of: node, in: outline, context) }
    if !traits.isDisjoint(with: [.image, .figure, .sublayers]) {
      if traits.contains(.clips) {
        paintClipped(to: outline, in: context, keyedBy: node) { paintContents(of: node, in: $0) }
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

  @inline(__always) private func paintBackground(of node: Node, in outline: RoundedRect, _ context: Context) {
    fill(outline, with: Paint(color: node.shown.color(.backgroundColor).premultiplied), in: context)
  }

  func paintContents(of node: Node, in context: Context) {
    let traits = node.drawn.traits
    if traits.contains(.image) { paintImage(of: node, in: context) }
    if traits.contains(.figure) {
      switch node.shown.type {
      case .text: paintText(of: node, in: context)
      case .shape: paintShape(of: node, in: context)
      case .emitter: paintParticles(of: node, in: context)
      case .video, .surface: paintLiveFrame(of: node, in: context)
      default: break
      }
    }
    guard traits.contains(.sublayers), let window = visibleArea(in: context) else { return }
    guard !traits.contains(.copies) else {
      return tracker.copies.forEachCopy(in: node, space: .identity, delay: context.delay) { copy in
        guard tracker.extent(of: copy.node, placedBy: copy.matrix, delay: copy.delay).intersects(window) else { return }
        paint(copy.node, placedBy: copy.matrix, in: context.showing(copy))
      }
    }
    var inner = context
    let isScrollLayer = node.shown.type == .scroll
    if isScrollLayer { inner.hardEdges.isInScrollLayer = true }
    paint(node.drawOrder, withExtents: node.drawn.sublayerExtents, touching: window, in: inner)
    if node.holdsImages, node.stacking == .composition { prefetchHiddenImages(in: node, context.toTarget) }
    if isScrollLayer { prefetchImages(around: node, visible: window, in: context) }
  }

  @inline(never) private func paint(
    _ sublayers: [Node], withExtents extents: [Rect], touching window: Rect, in outer: Context
  ) {
    var context = outer
    for index in extents.indices where extents[index].intersects(window) {
      Node.prefetch(after: index, of: sublayers.count) { sublayers[$0] }
      if outer.delay != 0 { context.delay = outer.delay * sublayers[index].shown[.speed] }
      paint(sublayers[index], in: context)
    }
  }

  /// What the pass can show of the coordinates that are being painted.
  func visibleArea(in context: Context, margin: Double = DamageTracker.fringe) -> Rect? {
    let visible = list.clips[Int(context.clip)].visible
    return visible.isEmpty ? nil : context.toTarget.inverse?.bounds(of: visible.rect.outset(by: margin))
  }

  @inline(__always) func fill(_ shape: RoundedRect?, region: Rect = .everything, with paint: Paint, in context: Context)
  {
    var paint = paint
    paint.multiply(by: context.tint * Float(context.alpha))
    if context.filter >= 0 { filter(&paint, by: context.filter) }
    list.primitives.append(
      Primitive(
        toTarget: context.toTarget, paint: paint, region: region, shape: shape, clip: context.clip,
        blending: context.blending))
  }

  @inline(never) private func filter(_ paint: inout Paint, by filter: Int32) {
    if case .opacity = list.filters[Int(filter)] { paint.isSolid = false }
    if case .solid = paint.kind {
      paint.color = list.color(paint.color, filteredBy: filter)
    } else {
      paint.filter = filter
    }
  }

  /// What `body` paints is cached under `node`, if it needs a pass of its own.
  func paintClipped(to outline: RoundedRect, in context: Context, keyedBy node: Node?, _ body: (Context) -> Void) {
    let map = context.toTarget
    guard !outline.rect.isEmpty, let fromTarget = map.inverse else { return }
    var clip = list.clips[Int(context.clip)]
    let isAxisAligned = map.isAxisAligned
    let box = isAxisAligned ? map.mapAxisAligned(outline.rect).snapped : map.bounds(of: outline.rect).outset(by: 1)
    clip.box = clip.box.intersection(PixelRect(covering: box))
    clip.visible = clip.visible.intersection(clip.box)
    guard !clip.visible.isEmpty else { return }

    if !isAxisAligned || outline.radius > 0 || PixelRect(covering: box).rect != box {
      if let outer = clip.shape {
        // A primitive takes one shaped clip, so where two cross, the inner one gets a pass of its own.
        guard outer.surrounds((map * outer.fromTarget).bounds(of: outline.rect)) else {
          return paintOffscreen(node, .clip, extent: outline.rect, in: context) {
            paintClipped(to: outline, in: $0, keyedBy: node, body)
          }
        }
      }
      let rect = outline.rect
      let radius = outline.radius
      let arm = rect.width > rect.height ? rect.outset(x: -radius, y: 0) : rect.outset(x: 0, y: -radius)
      clip.shape = Clip.Shape(
        outline: outline, fromTarget: fromTarget, scale: map.edgeScale(at: rect.center),
        interior: isAxisAligned ? PixelRect(inside: map.mapAxisAligned(arm).snapped) : .empty)
    }
    var inner = context
    inner.clip = list.add(clip)
    body(inner)
  }
}

extension Painter.Context {
  func showing(_ copy: Copy) -> Painter.Context {
    var context = self
    context.tint = tint * copy.tint
    context.delay = copy.delay
    // A copy that runs late moves while its original rests.
    context.isMoving = isMoving || copy.delay != 0
    return context
  }
}

extension Node {
  /// The rounded bounds.
  @inline(__always) var outline: RoundedRect {
    let isContinuous = shown.mayDiffer(.cornerCurve) && shown.choice(.cornerCurve) == CornerCurve.continuous
    var outline = RoundedRect(shown.bounds, radius: shown[.cornerRadius], isContinuous: isContinuous)
    if shown.mayDiffer(.maskedCorners), outline.radius > 0 {
      outline.corners = shown.integer(.maskedCorners) & RoundedRect.allCorners
    }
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
