import Dates
import Layers

// The wall clock, for bindings and for animations with a `beginDate`.
extension Stage {
  var now: Instant { Instant(time: time, epoch: epoch) }

  /// Says what the wall clock read at time 0. Call it again whenever the system's clock or its zone has been set.
  public func setEpoch(_ new: UnixTime) {
    let step = new - exchange(&epoch, with: new)
    if hasAnchoredAnimations {
      for node in nodes.values where node.isAnimated { moveAnchoredAnimations(of: node, by: -step) }
    }
    hasNewEpoch = true
    bindings.earliestWake = -.infinity
    advance(to: time)
  }

  private func moveAnchoredAnimations(of node: Node, by seconds: Double) {
    for index in node.playbacks.indices where node.playbacks[index].isAnchored {
      node.playbacks[index].track.timing.beginTime += seconds * node.clock.rate
      invalidate(node)
    }
  }
}
