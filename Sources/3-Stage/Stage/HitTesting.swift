import Geometry
import Layers

/// A layer under a point.
public struct Hit {
  /// Planes closer than this are ordered as siblings are.
  static let depthTolerance: Double = 1e-6

  public let node: Node
  /// In the node's coordinates.
  public let point: Point
  /// Toward the viewer, among the planes of one 3D space.
  var depth: Double = 0
}

extension Node {
  public func isWithin(_ ancestor: Node) -> Bool { self === ancestor || parent?.isWithin(ancestor) == true }

  /// From this node's coordinates to an ancestor's as shown; by default to the output's points.
  public func projection(to ancestor: Node? = nil) -> Projection {
    var flat = Projection.identity
    var pending = Matrix.identity
    var node = self
    while node !== ancestor, let parent = node.parent {
      pending = pending * node.matrixToParent
      if !parent.shown.keepsDepth {
        flat = flat * pending.flattened
        pending = .identity
      }
      node = parent
    }
    return flat * pending.flattened
  }

  /// The frontmost layer below this one that is shown at `point`, in this node's coordinates. On a screen it searches
  /// all scenes.
  public func frontmostDescendant(at point: Point) -> Hit? {
    frontmostSublayer(at: point, through: nil, isTouch: false) { _ in true }
  }

  /// The same for a touch, which heeds `userInteractionEnabled` and `hitPath`, and passes what `accepts` does not take.
  public func frontmostDescendant(touchedAt point: Point, where accepts: (Node) -> Bool) -> Hit? {
    frontmostSublayer(at: point, through: nil, isTouch: true, accepts)
  }

  /// `space` leads from this node to the plane that holds `point`; nil if that is the node's own.
  private func frontmostSublayer(at point: Point, through space: Matrix?, isTouch: Bool, _ accepts: (Node) -> Bool)
    -> Hit?
  {
    var best: Hit?
    for sublayer in drawOrder.reversed() {
      let matrix = space.map { sublayer.matrixToParent * $0 } ?? sublayer.matrixToParent
      guard let hit = sublayer.hit(at: point, through: matrix, isTouch: isTouch, accepts) else { continue }
      guard shown.keepsDepth else { return hit }
      if hit.depth > best.map({ $0.depth + Hit.depthTolerance }) ?? -.infinity { best = hit }
    }
    return best
  }

  private func hit(at point: Point, through matrix: Matrix, isTouch: Bool, _ accepts: (Node) -> Bool) -> Hit? {
    guard shown.alpha > 0, !isLeaving, stacking != .indicator, !isInComposition,
      !isTouch || model.flag(.userInteractionEnabled)
    else {
      return nil
    }
    if shown.keepsDepth, let hit = frontmostSublayer(at: point, through: matrix, isTouch: isTouch, accepts) {
      return hit
    }
    // A transform layer draws nothing, so it is hit only as the holder of gestures for its bounds.
    guard shown.type != .transform || shown[object: .gestures] != .none,
      shown.flag(.doubleSided) || !matrix.facesAway, let local = matrix.flattened.inverse?.project(point)
    else { return nil }
    let clips = shown.flag(.masksToBounds)
    let isInside = clips ? shown.roundedBoundsContain(local) : shown.bounds.contains(local)
    guard isInside || !clips else { return nil }
    let inner = shown.keepsDepth ? nil : frontmostSublayer(at: local, through: nil, isTouch: isTouch, accepts)
    var hit = inner
    if inner == nil, (isTouch ? hitPathContains(local) : nil) ?? isInside, accepts(self) {
      hit = Hit(node: self, point: local)
    }
    let place = matrix.apply(to: SIMD4(local.x, local.y, 0, 1))
    hit?.depth = place.z / place.w
    return hit
  }

  /// Nil for a layer that has none.
  private func hitPathContains(_ point: Point) -> Bool? {
    let point = point - shown.bounds.origin
    return model[object: .hitPath].outline.map { $0.bounds.contains(point) && $0.path.contains(point) }
  }
}
