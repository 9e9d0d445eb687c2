import Geometry
import Glibc
import Layers
import Stage

// The transition `curl`. The page is a picture of one slide, which is drawn in flat strips along the fold.
extension Painter {
  /// The front is mostly hidden, and needs fewer strips than the back, whose shading must look smooth.
  private static let frontStrips = 8
  private static let backStrips = 24
  /// The shadow needs only the outline.
  private static let shadowStrips = 3
  /// In pixels. Narrower strips are joined.
  private static let narrowestStrip = 1.0
  /// The back of the page is paper, through which this share of the front shows.
  private static let showThrough: Float = 0.18
  private static let paperBrightness: Float = 0.97
  /// How bright the page is where it stands upright.
  private static let darkestShade = 0.58
  private static let shadowOpacity: Float = 0.5
  /// The shadow's standard deviation, in the pixels of its own small picture.
  private static let shadowPixels = 2.0

  /// `plane` is in the coordinates of the node, in which `area` holds the page.
  func paintCurl(_ slides: TransitionSlides, of node: Node, area: Rect, in context: Context, plane: Context) {
    guard let page = slides.back ?? slides.front else { return }
    let curl = slides.curl(of: area)
    var rolled = plane
    rolled.toTarget = curl.toLayer * plane.toTarget
    let pixel = 1 / rolled.toTarget.edgeScale(at: .zero).x
    guard pixel.isFinite, let paint = picture(of: page, of: node, area: area, in: context, plane: plane) else {
      return self.paint(slides.progress < 0.5 ? slides.back : slides.front, of: node, in: context)
    }
    var flat = paint
    flat.u = curl.toLayer.pullBack(paint.u)
    flat.v = curl.toLayer.pullBack(paint.v)
    if slides.back != nil {
      // It reaches a little under the page, so that no line is left between them.
      var uncovered = curl.page.outset(by: DamageTracker.fringe * pixel)
      uncovered.minX = max(uncovered.minX, -DamageTracker.fringe * pixel)
      paintClipped(to: RoundedRect(uncovered), in: rolled, keyedBy: nil) { clipped in
        self.paint(slides.front, of: node, in: clipped.leaving(rolled, for: context))
      }
    }
    var lying = curl.page
    lying.maxX = min(lying.maxX, 0)
    fill(nil, region: lying, with: flat, in: rolled)
    rolled.alpha *= curl.opacity
    paintFront(of: curl, with: flat, pixel: pixel, in: rolled)
    paintShadow(of: curl, with: flat, in: rolled)
    paintBack(of: curl, with: flat, strips: Self.backStrips, pixel: pixel, in: rolled)
  }

  /// All of a slide as a paint in the node's coordinates. It has the pixels of this pass where it can, so that the
  /// part that still lies flat does not change.
  private func picture(of slide: TransitionSlides.Slide, of node: Node, area: Rect, in context: Context, plane: Context)
    -> Paint?
  {
    guard let fromPlane = plane.toTarget.inverse else { return nil }
    var space = plane.toTarget.isAffine ? plane.toTarget : Projection(scaleX: naturalScale, scaleY: naturalScale)
    let longest = Double(min(passes.largestSurface, 2 * max(passes.current.whole.width, passes.current.whole.height)))
    let box = space.bounds(of: area)
    let shrink = (longest - 4 * DamageTracker.fringe) / max(box.width, box.height)
    if shrink < 1 { space = space * Projection(scaleX: shrink, scaleY: shrink) }
    let pixels = PixelRect(covering: space.bounds(of: area).outset(by: DamageTracker.fringe))
    let toPicture = (context.toTarget * fromPlane * space).normalized
    let signature = SurfacePool.Signature(
      version: slide.node.drawn.version, space: space, isMoving: context.isMoving, hardEdges: HardEdges())
    let key = SurfacePool.Key(node: slide.node.serial, purpose: .page)
    let missesBefore = misses
    let picture = passes.picture(for: key, signature: signature, needed: pixels, whole: pixels, sigmas: .zero) { clip in
      self.paint(
        slide, of: node, in: Context(toTarget: toPicture, clip: clip, isMoving: context.isMoving, delay: context.delay))
      return misses == missesBefore
    }
    if misses != missesBefore { noteMiss(.everything, in: context) }
    guard let picture else { return nil }
    var paint = Paint(picture.surface)
    paint.u = picture.space.pullBack(paint.u)
    paint.v = picture.space.pullBack(paint.v)
    return paint
  }

  private func paintFront(of curl: PageCurl, with paint: Paint, pixel: Double, in context: Context) {
    forEachStrip(of: curl, with: paint, from: .pi / 2, to: 0, count: Self.frontStrips, pixel: pixel) {
      region, shape, paint, shade in
      paint.color = SIMD4(shade, shade, shade, 1)
      // It ends early, or it would darken the antialiased edge of the back.
      fill(shape?.inset(by: pixel), region: region, with: paint, in: context)
    }
  }

  private func paintBack(of curl: PageCurl, with paint: Paint, strips: Int, pixel: Double, in context: Context) {
    func add(_ region: Rect, _ shape: RoundedRect?, _ paint: inout Paint, shade: Float) {
      let keep = Self.showThrough * shade
      let paper = (1 - Self.showThrough) * Self.paperBrightness * shade
      paint.tint(SIMD4(paper, paper, paper, 1 - keep), keep: keep)
      fill(shape, region: region, with: paint, in: context)
    }
    forEachStrip(of: curl, with: paint, from: .pi / 2, to: .pi, count: strips, pixel: pixel, add)
    let top = Double.pi * curl.radius
    guard curl.page.maxX > top else { return }
    var (region, flap) = curl.strip(from: top, to: curl.page.maxX, of: paint)
    region.maxX = curl.shown(top)
    add(region, nil, &flap, shade: 1)
  }

  /// The back of the page, drawn very small and blurred.
  private func paintShadow(of curl: PageCurl, with paint: Paint, in outer: Context) {
    guard curl.page.maxX > .pi / 2 * curl.radius else { return }
    var extent = curl.page
    extent.minX = min(curl.shown(curl.page.maxX), 0)
    extent.maxX = curl.radius
    extent = extent.outset(by: Blur.reach * curl.shadowSigma)
    let scale = Self.shadowPixels / curl.shadowSigma
    let space = Projection(scaleX: scale, scaleY: scale)
    let pixels = PixelRect(covering: space.bounds(of: extent))
    let blur = Blur(sigma: Self.shadowPixels)
    let picture = passes.runBlurred(pixels, whole: pixels, by: (blur, blur)) { clip in
      paintBack(
        of: curl, with: paint, strips: Self.shadowStrips, pixel: 1 / scale, in: Context(toTarget: space, clip: clip))
    }
    guard let picture else { return }
    var context = outer
    context.toTarget = Projection(shift: Point(curl.shadowOffset, 0)) * outer.toTarget
    context.filter = -1
    composite(Offscreen(surface: picture.surface, space: space * picture.space), over: extent, in: context) {
      $0.color = SIMD4(0, 0, 0, Self.shadowOpacity)
    }
  }

  /// Visits the strips of a quarter of the cylinder, from the angle at which the page stands upright. The first has an
  /// antialiased edge there.
  private func forEachStrip(
    of curl: PageCurl, with paint: Paint, from first: Double, to last: Double, count: Int, pixel: Double,
    _ visit: (Rect, RoundedRect?, inout Paint, _ shade: Float) -> Void
  ) {
    var start = first
    for step in 1...count {
      let end = first.mixed(with: last, by: Double(step) / Double(count))
      guard step == count || (sin(start) - sin(end)) * curl.radius >= Self.narrowestStrip * pixel else { continue }
      defer { start = end }
      guard min(start, end) * curl.radius < curl.page.maxX, max(start, end) * curl.radius > curl.page.minX else {
        continue
      }
      var (region, strip) = curl.strip(from: start * curl.radius, to: end * curl.radius, of: paint)
      var shape: RoundedRect?
      if start == first {
        shape = RoundedRect(Rect(minX: -curl.radius, minY: region.minY, maxX: region.maxX, maxY: region.maxY))
        region.maxX += pixel
      }
      visit(region, shape, &strip, Float(Self.darkestShade.mixed(with: 1, by: abs(cos((start + end) / 2)))))
    }
  }
}

extension PageCurl {
  /// Where the part of the page between two x shows, and `paint` as it is seen there.
  fileprivate func strip(from start: Double, to end: Double, of paint: Paint) -> (region: Rect, paint: Paint) {
    let (a, b) = (shown(start), shown(end))
    let slope = (end - start) / (b - a)
    let toFlat = Projection(scaleX: slope, shift: Point(start - a * slope, 0))
    var seen = paint
    seen.u = toFlat.pullBack(paint.u)
    seen.v = toFlat.pullBack(paint.v)
    return (Rect(minX: min(a, b), minY: page.minY, maxX: max(a, b), maxY: page.maxY), seen)
  }
}
