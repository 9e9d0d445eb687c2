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
  }

  /// How far the viewer of a flip is, in lengths of the longer side.
  private static let flipDistance = 2.5

  private(set) var back: Slide?
  private(set) var front: Slide?
  let transition: Transition
  /// From 0 to 1, however the curve overshoots.
  let progress: Double
  private let node: Node
  /// From the node's coordinates to the plane that the slides are placed in.
  let toPlane: Projection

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

    transition = running.transition
    self.progress = progress.clamped(0, 1)
    self.node = node
    toPlane = flat
    switch running.transition.style {
    case .fade, .wipe, .iris, .curl, .dissolve: break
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

  var doSlidesMove: Bool {
    switch transition.style {
    case .push, .moveIn, .reveal, .flip: true
    case .fade, .wipe, .iris, .curl, .dissolve: false
    }
  }

  /// All that both slides draw. `delay` is how late the node runs as part of a replicator's copy.
  func extent(measuredBy tracker: DamageTracker, delay: Double) -> Rect {
    func extent(_ slide: Slide) -> Rect {
      // A snapshot may itself be caught in a transition.
      guard slide.node === node else {
        return slide.effect.bounds(of: tracker.extent(of: slide.node, placedBy: slide.matrix, delay: 0))
      }
      return slide.effect.bounds(of: tracker.extentWithoutTransition(of: node, placedBy: slide.matrix, delay: delay))
    }
    return (back.map(extent) ?? .null).union(front.map(extent) ?? .null)
  }

  /// What a wipe, an iris or a curl goes across, in the node's coordinates: its bounds, and whatever else the slides
  /// draw. Nil if there is nothing to see.
  func area(around extent: Rect) -> Rect? {
    guard let toNode = toPlane.inverse, !extent.isEmpty else { return nil }
    func own(_ slide: Slide?) -> Rect {
      guard let slide else { return .null }
      // The box around a rotated slide would be too large, so it is used only where no flat extent is known.
      guard slide.node.drawn.traits.isDisjoint(with: slide.node === node ? .depth : [.depth, .transition]) else {
        return toNode.bounds(of: extent)
      }
      return (slide.matrix.flattened * toNode).normalized.bounds(of: slide.node.ownExtent)
    }
    let area = own(back).union(own(front)).union(node.shown.bounds.isEmpty ? .null : node.shown.bounds)
    return area.isEmpty ? nil : area
  }

  /// A layer that had nothing before is laid down like a page, which is a curl backward.
  func curl(of area: Rect) -> PageCurl {
    back == nil
      ? PageCurl(page: area, direction: -transition.direction, progress: 1 - progress)
      : PageCurl(page: area, direction: transition.direction, progress: progress)
  }
}
