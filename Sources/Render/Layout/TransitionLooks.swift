import Geometry
import Scene

/// Where the old and the new look of a node are at this point of its transition.
struct TransitionLooks {
  struct Look {
    let node: Node
    let matrix: Matrix
    /// Applied after `matrix`.
    var effect: Projection = .identity
    var weight: Double = 1
  }

  private(set) var back: Look?
  private(set) var front: Look?
  /// The two looks add up by their weights, instead of one covering the other.
  let isFade: Bool

  /// For a push: a point on the line where the slides meet, and the direction of travel, in the node's coordinates.
  private(set) var seam: (point: Point, direction: Point)?

  /// `matrix` places the node, and the slides of a push overlap by `overlap` points. Nil if the transition has no
  /// effect now.
  init?(_ node: Node, _ matrix: Matrix, overlap: Double = 0) {
    let progress = node.shown[.transitionProgress]
    guard let running = node.transition, progress != 1 || node.isLeaving else { return nil }
    let (flat, bounds) = (matrix.flattened, node.shown.bounds)
    let live = Look(node: node, matrix: matrix)
    let leavesBy = node.isLeaving && running.oldLook == nil
    var new = leavesBy ? nil : live
    var old = leavesBy ? live : nil
    if let ghost = running.oldLook {
      // The old look goes where it was, relative to where the node is.
      let offset = ghost.shown.matrix == node.shown.matrix ? nil : node.shown.matrix.inverse
      old = Look(node: ghost, matrix: offset.map { ghost.shown.matrix * $0 * matrix } ?? matrix)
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
      let turn = Matrix.rotation(angle, axis: SIMD3(direction.y, -direction.x, 0))
      let view = turn * .perspective(distance: 2.5 * max(bounds.width, bounds.height, 1))
      let effect = inPlane(Projection(shift: -bounds.center) * view.flattened * Projection(shift: bounds.center))
      if progress < 0.5 { new = nil } else { old = nil }
      old?.effect = effect
      new?.effect = effect
    }
    (back, front) = (old, new)
  }
}
