import Geometry

/// Collects the primitives of nested passes, finds surfaces for them, and hands each pass to the backend as it ends.
final class PassRunner {
  /// The innermost pass whose primitives are being listed.
  struct OpenPass {
    /// What it would draw if everything were dirty.
    var whole: PixelRect = .empty
    var firstPrimitive: Int = 0
    var isOpaque: Bool = true
    var isOffscreen: Bool = false
  }

  /// Primitives are cut off this far outside a pass, which keeps their coordinates within what a rasteriser can take.
  private static let guardBand = 2048

  let list: DisplayList = DisplayList()
  let visibility: Visibility
  let surfaces: SurfacePool
  let largestSurface: Int
  private(set) var current: OpenPass = OpenPass()
  var drawCalls: Int = 0
  var allowsOffscreen: Bool = true
  private let backend: any RenderBackend
  private let tiles: TileCache
  private let budget: FrameBudget

  init(backend: any RenderBackend, surfaces: SurfacePool, tiles: TileCache, budget: FrameBudget) {
    self.backend = backend
    self.surfaces = surfaces
    self.tiles = tiles
    self.budget = budget
    largestSurface = backend.largestTexture
    visibility = Visibility(list: list, budget: budget, carvesRotated: backend.canCarveRotatedPrimitives)
  }

  /// Runs an outermost pass. `body` lists its primitives, and may run offscreen passes, which are executed first.
  func run(_ area: PixelRect, whole: PixelRect, into target: Pass.Target, _ body: (_ clip: Int32) -> Void) {
    run(area, whole: whole, into: target, isOffscreen: false, body)
    list.removeAll()
  }

  /// Runs a pass into a surface, which is held until the current pass ends. Nil if the budgets do not allow it.
  func runOffscreen(_ area: PixelRect, whole: PixelRect, _ body: (_ clip: Int32) -> Void) -> Surface? {
    guard allowsOffscreen, budget.takeOffscreenPass(), !area.isEmpty, max(area.width, area.height) <= largestSurface,
      let surface = surfaces.reuse(for: area)
        ?? (tiles.makeRoom(for: surfaces.bytes(for: area)) ? surfaces.make(for: area) : nil)
    else { return nil }
    run(area, whole: whole, into: surface.target(isOpaque: false), isOffscreen: true, body)
    return surface
  }

  /// Finds a picture in the cache, or else runs its pass and blurs it by `sigmas`, which are in pixels. `body` returns
  /// whether it had all of its rasters, since only such a picture is cached.
  func picture(
    for key: SurfacePool.Key?, signature: SurfacePool.Signature, needed: PixelRect, whole: PixelRect, sigmas: Point,
    _ body: (_ clip: Int32) -> Bool
  ) -> Offscreen? {
    let kept = key.flatMap(surfaces.kept).flatMap { $0.signature == signature ? $0 : nil }
    if let kept, kept.valid.contains(needed) { return kept.picture }

    // A picture that keeps changing is drawn only where it is needed now; one that has stopped is drawn whole.
    let area = kept == nil ? needed : whole
    let blurs = (x: Blur(sigma: sigmas.x), y: Blur(sigma: sigmas.y))
    var isComplete = false
    guard let blurred = runBlurred(area, whole: whole, by: blurs, { isComplete = body($0) }) else { return nil }
    let picture = Offscreen(surface: blurred.surface, space: signature.space * blurred.space)
    if isComplete, !budget.isExhausted, let key { surfaces.keep(picture, signature: signature, valid: area, as: key) }
    return picture
  }

  /// Runs an offscreen pass and blurs it. The result's space leads from the pixels of `area` to the smaller picture.
  func runBlurred(_ area: PixelRect, whole: PixelRect, by blurs: (x: Blur, y: Blur), _ body: (_ clip: Int32) -> Void)
    -> Offscreen?
  {
    let mark = surfaces.mark
    let factors = SIMD2(blurs.x.factor, blurs.y.factor)
    // On a fixed grid, so that the result does not depend on how much is drawn.
    func grid(_ rect: PixelRect, _ step: SIMD2<Int>) -> PixelRect {
      PixelRect(covering: rect.rect.scaled(x: 1 / Double(step.x), y: 1 / Double(step.y)))
    }
    let aligned = PixelRect(covering: grid(area, factors).rect.scaled(x: Double(factors.x), y: Double(factors.y)))
    guard var surface = runOffscreen(aligned, whole: whole, body) else { return nil }
    func redraw(step: SIMD2<Int>, kernel: BlurKernel?) -> Bool {
      let source = surface
      let region = grid(source.region, step)
      let next = runOffscreen(region, whole: region) { clip in
        var paint = Paint(source)
        if let kernel { paint.kind = .blur(source.texture, kernel: list.add(kernel)) }
        let shrink = Projection(scaleX: 1 / Double(step.x), scaleY: 1 / Double(step.y))
        list.primitives.append(
          Primitive(toTarget: shrink, paint: paint, region: source.region.rect, clip: clip, blending: .replace))
      }
      surface = next ?? surface
      surfaces.release(since: mark, except: surface)
      return next != nil
    }
    var left = factors
    while left != .one {
      let step = SIMD2(min(left.x, 2), min(left.y, 2))
      guard redraw(step: step, kernel: nil) else { return nil }
      left /= step
    }
    for _ in 0..<blurs.x.rounds { _ = redraw(step: .one, kernel: blurs.x.kernel(isVertical: false)) }
    for _ in 0..<blurs.y.rounds { _ = redraw(step: .one, kernel: blurs.y.kernel(isVertical: true)) }
    return Offscreen(surface: surface, space: Projection(scaleX: 1 / Double(factors.x), scaleY: 1 / Double(factors.y)))
  }

  private func run(
    _ area: PixelRect, whole: PixelRect, into target: Pass.Target, isOffscreen: Bool, _ body: (_ clip: Int32) -> Void
  ) {
    let outer = current
    let mark = surfaces.mark
    let first = list.primitives.count
    current = OpenPass(whole: whole, firstPrimitive: first, isOpaque: target.isOpaque, isOffscreen: isOffscreen)
    body(list.add(Clip(box: whole.outset(by: Self.guardBand), visible: area)))

    let background = SIMD4<Float>(0, 0, 0, target.isOpaque ? 1 : 0)
    let color = visibility.cull(first..<list.primitives.count, in: area, over: background)
    let isSurface = if case .surface = target.destination { true } else { false }
    drawCalls += backend.execute(
      Pass(
        target: target, area: area, clearArea: isSurface ? target.frame : area,
        clearColor: isSurface ? color ?? background : color, list: list, visibility: visibility))

    list.primitives.removeLast(list.primitives.count - first)
    surfaces.release(since: mark)
    current = outer
  }
}
