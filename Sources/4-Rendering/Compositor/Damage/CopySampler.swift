import Geometry
import Layers
import Stage

/// A sublayer as a replicator or a transform layer places it.
struct Copy {
  let node: Node
  let matrix: Matrix
  /// A premultiplied factor for its colours.
  var tint: SIMD4<Float>
  /// How late it runs, in its own time.
  let delay: Double
}

/// Samples the copies of a replicator that run late.
///
/// Copies have no nodes of their own, since there can be a hundred thousand. While one is visited, its subtree's
/// `shown` values and extents are those of the copy. This is the only place outside the stage that changes `shown`, and
/// each method puts it back before it returns.
struct CopySampler {
  let tracker: DamageTracker

  /// Visits the sublayers once per instance, each sampled at its instance's time. `space` places `node` itself, which
  /// runs `delay` late.
  func forEachCopy(in node: Node, space: Matrix, delay: Double, _ visit: (Copy) -> Void) {
    guard !node.sublayers.isEmpty else { return }
    let budget = tracker.budget
    let isReplicator = node.shown.type == .replicator
    let step = node.shown.pivoted(.instanceTransform)
    let lag = isReplicator ? node.shown[.instanceDelay] : 0
    let firstColor = node.shown.vectors[Property.instanceColor.slot]
    let colorStep = SIMD4(
      node.shown[.instanceRedOffset], node.shown[.instanceGreenOffset], node.shown[.instanceBlueOffset],
      node.shown[.instanceAlphaOffset])
    var instance = node.shown.pivoted(.sublayerTransform).map { $0 * space } ?? space
    var needsRestoring = false
    for number in 0..<max(isReplicator ? node.shown.integer(.instanceCount) : 1, 0) {
      guard budget.stepsLeft > 0 else { break }
      let tint = Color(firstColor + colorStep * Double(number)).clamped.premultiplied
      for sublayer in node.drawOrder {
        budget.stepsLeft -= 1
        let own = (delay + lag * Double(number)) * sublayer.shown[.speed]
        if lag != 0, number > 0, sample(sublayer, delay: own) { needsRestoring = true }
        visit(Copy(node: sublayer, matrix: sublayer.shown.matrix * instance, tint: tint, delay: own))
      }
      if let step { instance = step * instance }
    }
    guard needsRestoring else { return }
    for sublayer in node.sublayers { sample(sublayer, delay: delay * sublayer.shown[.speed]) }
  }

  /// Samples a copy again after `forEachCopy` has ended. Outside `body` its node runs `delay` late.
  func withSampled(_ copy: Copy, restoringTo delay: Double, _ body: () -> Void) {
    let needsRestoring = copy.delay != delay && sample(copy.node, delay: copy.delay)
    body()
    if needsRestoring { sample(copy.node, delay: delay) }
  }

  /// Samples and measures a subtree as it was `delay` ago. Returns whether anything in it is animated.
  @discardableResult private func sample(_ node: Node, delay: Double) -> Bool {
    tracker.budget.stepsLeft -= 1
    // It may overdraw the budget, so that a walk that runs out can still restore what it has sampled.
    guard tracker.budget.stepsLeft > -FrameBudget.mostSteps else { return false }
    var isAnimated = node.isAnimated
    if isAnimated { node.showCopy(at: tracker.time, delay: delay) }
    let movesAll = isAnimated && node.shown.transformsSublayers
    for (index, sublayer) in node.drawOrder.enumerated() {
      let own = delay * sublayer.shown[.speed]
      if sample(sublayer, delay: own) { isAnimated = true } else if movesAll { tracker.place(sublayer, delay: own) }
      node.drawn.sublayerExtents[index] = sublayer.drawn.extent
    }
    if let mask = node.mask, sample(mask, delay: delay * mask.shown[.speed]) { isAnimated = true }
    guard isAnimated else { return false }
    node.drawn.version &+= 1
    tracker.measure(node, delay: delay)
    return true
  }
}
