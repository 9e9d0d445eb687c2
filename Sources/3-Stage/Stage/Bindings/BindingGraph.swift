import Layers
import Motion
import Platform

/// Carries changes from the sources of bindings to their targets. A source that rests costs nothing, since a node that
/// is followed reports its own changes. `BindingGraph+Connecting` keeps the links in step with the tree.
final class BindingGraph {
  /// The model refuses cycles, but moving a layer can close one through a variable. These bound the work for it.
  private static let mostStepsPerLink: Int = 16
  private static let leastSteps: Int = 1024
  /// A subtree may be scrubbed by a layer inside it, whose animations could feed back without end.
  private static let mostClockChanges: Int = 2
  /// In seconds, for each evaluation. Texts beyond that keep what they show until the next frame.
  private static let typesettingTime: Double = 0.004
  /// The same for texts that show nothing yet, for which a late frame is better.
  private static let firstTypesettingTime: Double = 0.05

  /// The followed nodes that may have changed, each once, as `isQueued` records.
  var changed: [Node] = []
  /// The nodes whose links have to be made again.
  var stale: [Node] = []
  var linkCount: Int = 0
  var clockFeeds: [ObjectIdentifier: Feed] = [:]
  /// At most the least `wakeTime` of those.
  var earliestWake: Double = .infinity
  /// Nil until a binding names a layer.
  var nodesByName: [LayerName: Node]?
  /// The nodes whose sources are absent, by the name that they wait for, and then by serial.
  var waiting: [LayerName: [Int: Node]] = [:]
  /// By serial. Their sources depend on which layers have which variables.
  var variableFollowers: [Int: Node] = [:]
  var haveVariablesMoved: Bool = false
  /// The nodes whose bound texts wait to be laid out, oldest first.
  private var unsetTexts: [Node] = []
  private var movingFeeds: [Feed] = []
  private var evaluation: Int = 0
  private var stepsLeft: Int = 0
  private var hasResampled: Bool = false

  /// Minus infinity if there is work now.
  var nextChange: Double {
    guard changed.isEmpty, stale.isEmpty, unsetTexts.isEmpty, !haveVariablesMoved else { return -.infinity }
    return movingFeeds.reduce(earliestWake) { min($0, $1.lastChange + Feed.restingTime) }
  }

  func noteChange(of node: Node) {
    guard let links = node.links, !links.isQueued else { return }
    links.isQueued = true
    changed.append(node)
  }

  /// Has the text laid out again, if it or its style has changed.
  func noteTextChange(of node: Node) {
    guard let text = node.links?.text, !text.isQueued else { return }
    text.isQueued = true
    unsetTexts.append(node)
  }

  /// Brings all bound values up to date. Returns whether any node had to be sampled again for that.
  func evaluate(in stage: Stage) -> Bool {
    guard nextChange <= stage.time + MediaTiming.tolerance else { return false }
    evaluation += 1
    hasResampled = false
    connectStaleNodes(in: stage)
    stepsLeft = Self.leastSteps + Self.mostStepsPerLink * linkCount
    if earliestWake <= stage.time + MediaTiming.tolerance { readClocks(in: stage) }
    propagate(in: stage)
    // The size of a text can be a source in turn.
    layOutTexts(in: stage)
    restFeeds(in: stage)
    propagate(in: stage)
    return hasResampled
  }

  /// Shows the node's model and animations again, and lays all its bound values over them.
  func resample(_ node: Node, in stage: Stage) {
    if let links = node.links, let text = links.text, text.set(links.links.first(where: \.isText)?.text) {
      noteTextChange(of: node)
    }
    hasResampled = true
    stage.invalidateUnmarked(node)
    stage.refresh(node)
  }

  private func readClocks(in stage: Stage) {
    earliestWake = .infinity
    for feed in clockFeeds.values {
      if feed.wakeTime <= stage.time + MediaTiming.tolerance || stage.hasNewEpoch {
        update(feed, to: feed.readClock(at: stage.now), in: stage)
      }
      earliestWake = min(earliestWake, feed.wakeTime)
    }
    stage.hasNewEpoch = false
  }

  /// A target that is followed in turn joins the queue, so a change passes along a chain in order.
  private func propagate(in stage: Stage) {
    var next = 0
    stage.settle()
    while next < changed.count {
      if let links = changed[next].links {
        links.isQueued = false
        for feed in links.feeds where stepsLeft > 0 { update(feed, to: feed.readNode(), in: stage) }
      }
      next += 1
      if next == changed.count { stage.settle() }
    }
    changed.removeAll(keepingCapacity: true)
  }

  private func update(_ feed: Feed, to value: Double?, in stage: Stage) {
    let old = exchange(&feed.value, with: value)
    guard value != old else { return }
    stepsLeft -= feed.followers.count
    if feed.noteChange(at: stage.time) { movingFeeds.append(feed) }
    if let value, Self.show(value, on: feed.targets, by: feed.shortcuts, isMoving: feed.isMoving) { return }
    for (link, shortcut) in zip(feed.followers, feed.shortcuts) where shortcut.line == nil || value == nil {
      show(link, in: stage)
    }
  }

  /// Serves the targets that have a line. Returns whether that was all of them.
  @inline(never) private static func show(
    _ value: Double, on targets: [Node], by shortcuts: [Feed.Shortcut], isMoving: Bool
  ) -> Bool {
    var areAllServed = true
    for index in targets.indices {
      Node.prefetch(after: index, of: targets.count) { targets[$0] }
      let node = targets[index]
      let shortcut = shortcuts[index]
      if isMoving, shortcut.moves { node.isMoving = true }
      guard let number = shortcut.line?.output(for: value) else {
        areAllServed = false
        continue
      }
      let hasChanged = write(number, slot: Int(shortcut.slot), lane: Int(shortcut.lane), to: &node.shown)
      if hasChanged { node.mark(shortcut.change) }
    }
    return areAllServed
  }

  /// Returns whether the number has changed.
  @inline(__always) private static func write(_ number: Double, slot: Int, lane: Int, to values: inout LayerValues)
    -> Bool
  {
    if slot < Property.firstPlainSlot { values.splitTransform(holding: slot) }
    guard values.vectors[slot][lane & 3] != number else { return false }
    if values.vectors.has(slot) {
      values.vectors.stored[values.vectors.index(of: slot)][lane & 3] = number
    } else {
      values.vectors[slot][lane & 3] = number
    }
    return true
  }

  private func show(_ link: Link, in stage: Stage) {
    let node = link.node
    guard let links = node.links else { return }
    let before = node.shown.fingerprint
    if link.input == nil || !links.areIndependent {
      resample(node, in: stage)
    } else if link.isText {
      if links.text?.set(link.text) == true { noteTextChange(of: node) }
    } else {
      link.write(to: &node.shown)
      if node.isFollowed { noteChange(of: node) }
    }
    guard node.shown.fingerprint != before else { return }
    node.mark(link.change)
    node.particles?.wake()
    if link.binding.target.overlaps(.boundsOrigin) { stage.reportView(of: node, velocity: .zero, isAtRest: true) }
    guard link.binding.target.property == .timeOffset else { return }
    links.clockChanges = (evaluation, links.clockChanges.evaluation == evaluation ? links.clockChanges.count + 1 : 1)
    if links.clockChanges.count <= Self.mostClockChanges { stage.updateClocks(from: node) }
  }

  private func layOutTexts(in stage: Stage) {
    guard !unsetTexts.isEmpty else { return }
    let start = monotonicTime()
    var kept = 0
    for index in unsetTexts.indices {
      let node = unsetTexts[index]
      guard let text = node.links?.text else { continue }
      let allowance = text.isBlank ? Self.firstTypesettingTime : Self.typesettingTime
      if stage.waitsForText || monotonicTime() - start < allowance {
        text.isQueued = false
        text.layOut(in: node.model, by: stage.typesetter)
      } else {
        unsetTexts.swapAt(kept, index)
        kept += 1
      }
      let before = node.shown.fingerprint
      node.links?.write(to: &node.shown)
      if node.shown.fingerprint != before { node.mark(.appearance) }
    }
    unsetTexts.removeLast(unsetTexts.count - kept)
  }

  private func restFeeds(in stage: Stage) {
    movingFeeds.removeAll { feed in
      guard feed.lastChange + Feed.restingTime <= stage.time + MediaTiming.tolerance else { return false }
      feed.isMoving = false
      for link in feed.followers where link.binding.target.moves { resample(link.node, in: stage) }
      return true
    }
  }
}
