import Geometry
import Layers
import Stage

/// Where a transition puts its two slides: the snapshot from before, and the node as it is now.
struct TransitionSlides {
  struct Slide {
    let node: Node
    let matrix: Matrix
    /// Applied after `matrix`.
    var effect: Projection = .identity
    var weight: Double = 1
  }

  /// How far the viewer of a flip is, in lengths of the longer side.
  private static let flipDistance = 2.5

  private(set) var back: Slide?
  private(set) var front: Slide?
  /// The two slides add up by their weights, instead of one covering the other.
  let isFade: Bool

  /// For a push: a point on the line where the slides meet, and the direction of travel, in the node's coordinates.
  private(set) var seam: (point: Point, direction: Point)?

  /// `matrix` places the node, and the slides of a push overlap by `overlap` points. Nil if the transition has no
  /// effect now.
  init?(_ node: Node, _ matrix: Matrix, overlap: Double = 0) {
    let progress = node.shown[.transitionProgress]
    guard let running = node.transition, progress != 1 || node.isLeaving else { return nil }
    let flat = matrix.flattened
    let bounds = node.shown.bounds
    let live = Slide(node: node, matrix: matrix)
    let isOnlyLeaving = node.isLeaving && running.snapshot == nil
    var new = isOnlyLeaving ? nil : live
    var old = isOnlyLeaving ? live : nil
    if let snapshot = running.snapshot {
      // The old slide goes where it was, relative to where the node is.
      let offset = snapshot.shown.matrix == node.shown.matrix ? nil : node.shown.matrix.inverse
      old = Slide(node: snapshot, matrix: offset.map { snapshot.shown.matrix * $0 * matrix } ?? matrix)
    }
    func inPlane(_ local: Projection) -> Projection { flat.inverse.map { $0 * local * flat } ?? .identity }
    let direction = running.transition.direction
    let travel = Point(direction.x * bounds.width, direction.y * bounds.height) - direction * overlap
    let (entering, exiting) = (Projection(shift: travel * (1 - progress)), Projection(shift: travel * -progress))

    isFade = running.transition.style == .fade
    switch running.transition.style {
    case .fade:
      old?.weight = 1 - progress.clamped(0, 1)
      new?.weight = progress.clamped(0, 1)
    case .push:
      old?.effect = inPlane(exiting)
      new?.effect = inPlane(entering)
      if old != nil, new != nil { seam = (bounds.center + travel * (0.5 - progress), direction) }
    case .moveIn: new?.effect = inPlane(entering)
    case .reveal:
      old?.effect = inPlane(exiting)
      swap(&old, &new)
    case .flip:
      let angle = .pi * (progress < 0.5 ? progress : progress - 1)
      let rotation = Matrix.rotation(angle, axis: SIMD3(direction.y, -direction.x, 0))
      let view = rotation * .perspective(distance: Self.flipDistance * max(bounds.width, bounds.height, 1))
      let effect = inPlane(Projection(shift: -bounds.center) * view.flattened * Projection(shift: bounds.center))
      if progress < 0.5 { new = nil } else { old = nil }
      old?.effect = effect
      new?.effect = effect
    }
    back = old
    front = new
  }
}
