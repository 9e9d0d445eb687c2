import Geometry
import Scene

/// A sublayer as a replicator or a transform layer places it.
struct Copy {
  let node: Node
  let matrix: Matrix
  /// A premultiplied factor for its colours.
  var tint: SIMD4<Float>
  /// How late it runs, in its own time.
  let delay: Double
}

extension Layout {
  /// Visits the sublayers once per instance, each showing its instance's time. `space` places `node` itself.
  func forEachCopy(in node: Node, space: Matrix, delay: Double, _ visit: (Copy) -> Void) {
    guard !node.sublayers.isEmpty else { return }
    let outer = node.shown.pivoted(.sublayerTransform).map { $0 * space } ?? space
    let isReplicator = node.shown.type == .replicator
    let (step, lag) = (node.shown.pivoted(.instanceTransform), isReplicator ? node.shown[.instanceDelay] : 0)
    let firstColor = node.shown.vectors[Property.instanceColor.slot]
    let colorStep = SIMD4(
      node.shown[.instanceRedOffset], node.shown[.instanceGreenOffset], node.shown[.instanceBlueOffset],
      node.shown[.instanceAlphaOffset])
    var (instance, isRetimed) = (outer, false)
    for number in 0..<max(isReplicator ? node.shown.integer(.instanceCount) : 1, 0) {
      guard stepsLeft > 0 else { break }
      let tint = Color(firstColor + colorStep * Double(number)).clamped.premultiplied
      for sublayer in node.drawOrder {
        stepsLeft -= 1
        let own = (delay + lag * Double(number)) * sublayer.shown[.speed]
        if lag != 0, number > 0, retime(sublayer, delay: own) { isRetimed = true }
        visit(Copy(node: sublayer, matrix: sublayer.shown.matrix * instance, tint: tint, delay: own))
      }
      if let step { instance = step * instance }
    }
    guard isRetimed else { return }
    for sublayer in node.sublayers { retime(sublayer, delay: delay * sublayer.shown[.speed]) }
  }

  /// Shows a subtree as it was `delay` ago. Returns whether anything in it is animated.
  @discardableResult func retime(_ node: Node, delay: Double) -> Bool {
    stepsLeft -= 1
    guard stepsLeft > -Self.mostSteps else { return false }
    var isAnimated = node.isAnimated
    if isAnimated { node.showCopy(at: time, delay: delay) }
    let movesAll = isAnimated && node.shown.hasTransform(.sublayerTransform)
    for (index, sublayer) in node.drawOrder.enumerated() {
      let own = delay * sublayer.shown[.speed]
      if retime(sublayer, delay: own) { isAnimated = true } else if movesAll { place(sublayer, delay: own) }
      node.drawn.sublayerExtents[index] = sublayer.drawn.extent
    }
    if let mask = node.mask, retime(mask, delay: delay * mask.shown[.speed]) { isAnimated = true }
    guard isAnimated else { return false }
    node.drawn.version &+= 1
    measure(node, delay: delay)
    return true
  }
}
