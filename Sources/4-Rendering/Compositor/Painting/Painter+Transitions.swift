import Geometry
import Layers
import Stage

extension Painter {
  func paint(_ given: TransitionSlides, of node: Node, placedBy matrix: Matrix, in outer: Context) {
    var slides = given
    var context = outer
    closeSeam(of: &slides, node: node, placedBy: matrix, in: &context)
    func paint(_ slide: TransitionSlides.Slide?, in outer: Context) {
      guard let slide, slide.weight > 0 else { return }
      var context = outer
      context.toTarget = slide.effect * outer.toTarget
      context.alpha *= slide.weight
      context.isMoving = outer.isMoving || !given.isFade
      if slide.node === node { return paintWithoutTransition(of: node, placedBy: slide.matrix, in: context) }
      context.delay = 0
      self.paint(slide.node, placedBy: slide.matrix, in: context)
    }
    guard slides.isFade, slides.back != nil, slides.front != nil else {
      paint(slides.back, in: context)
      return paint(slides.front, in: context)
    }
    crossFade(over: tracker.extent(of: node, placedBy: matrix, delay: context.delay), in: context) { inner in
      paint(slides.back, in: inner)
      paint(slides.front, in: inner)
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
