import Geometry
import Layers
import Stage

extension Painter {
  func paint(_ given: TransitionSlides, of node: Node, placedBy matrix: Matrix, in outer: Context) {
    var slides = given
    var context = outer
    guard !slides.doSlidesMove else {
      closeSeam(of: &slides, node: node, placedBy: matrix, in: &context)
      context.isMoving = true
      paint(slides.back, of: node, in: context)
      return paint(slides.front, of: node, in: context)
    }
    let extent = slides.extent(measuredBy: tracker, delay: context.delay)
    guard let area = slides.area(around: extent) else { return paintFade(slides, of: node, over: extent, in: context) }
    var plane = context
    plane.toTarget = (slides.toPlane * context.toTarget).normalized
    switch slides.transition.style {
    case .wipe: paintWipe(slides, of: node, area: area, in: context, plane: plane)
    case .iris: paintIris(slides, of: node, area: area, in: context, plane: plane)
    case .curl: paintCurl(slides, of: node, area: area, in: context, plane: plane)
    case .dissolve where paintDissolve(slides, of: node, area: area, in: context, plane: plane): break
    default: paintFade(slides, of: node, over: extent, in: context)
    }
  }

  /// Paints one slide of the transition of `node`.
  func paint(_ slide: TransitionSlides.Slide?, of node: Node, in outer: Context) {
    guard let slide else { return }
    var context = outer
    context.toTarget = slide.effect * outer.toTarget
    if slide.node === node { return paintWithoutTransition(of: node, placedBy: slide.matrix, in: context) }
    context.delay = 0
    paint(slide.node, placedBy: slide.matrix, in: context)
  }

  private func paintFade(_ slides: TransitionSlides, of node: Node, over extent: Rect, in context: Context) {
    func paint(_ slide: TransitionSlides.Slide?, weight: Double, in outer: Context) {
      var context = outer
      context.alpha *= weight
      if weight > 0 { self.paint(slide, of: node, in: context) }
    }
    func paintBoth(in context: Context) {
      paint(slides.back, weight: 1 - slides.progress, in: context)
      paint(slides.front, weight: slides.progress, in: context)
    }
    if slides.back == nil || slides.front == nil {
      paintBoth(in: context)
    } else {
      crossFade(over: extent, in: context, paintBoth)
    }
  }

  /// Keeps the background from showing where the slides of a push meet.
  private func closeSeam(
    of slides: inout TransitionSlides, node: Node, placedBy matrix: Matrix, in context: inout Context
  ) {
    guard let seam = slides.seam else { return }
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
      slides = TransitionSlides(node, matrix, overlap: overlap) ?? slides
    }
  }
}
