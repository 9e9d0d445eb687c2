import Layers
import Motion

/// The nodes of one composition. They are shown at one moment together, so the parts of a figure cannot drift apart.
final class CompositionLayers {
  /// A node that has keyframes. Parents come before their children.
  private struct Entry {
    let node: Node
    let tweens: [Tween]
    /// Those of `hidden` and `opacity` come first.
    let visibilityCount: Int
    let moves: Bool
    /// The tweens that change what the node draws come last, from this index on.
    let firstAppearance: Int
    /// The index past the entries of its subtree.
    var subtreeEnd: Int = 0
  }

  let composition: Composition
  /// It clips to the composition.
  private(set) var root: Node!
  private var entries: [Entry] = []

  init(_ composition: Composition, scene: String, in stage: Stage) {
    self.composition = composition
    root = makeNode(for: composition.root, scene: scene, in: stage)
    root.stacking = .composition
  }

  /// Shows the composition at a fraction of its duration. Subtrees that do not show are not sampled.
  func show(at fraction: Double, isMoving: Bool) {
    let progress = Progress(fraction: fraction)
    var index = 0
    while index < entries.count {
      let isShown = sample(&entries[index], at: progress, isMoving: isMoving)
      index = isShown ? index + 1 : entries[index].subtreeEnd
    }
  }

  /// Every tween writes all of its key path at every moment, so the values need no restoring.
  private func sample(_ entry: inout Entry, at progress: Progress, isMoving: Bool) -> Bool {
    let node = entry.node
    var changes = Node.Changes()
    for index in 0..<entry.visibilityCount { entry.tweens[index].apply(progress, to: &node.shown) }
    let isShown = node.shown.alpha > 0
    if isShown {
      if entry.firstAppearance < entry.tweens.count {
        let before = node.shown.fingerprint
        for index in entry.firstAppearance..<entry.tweens.count { entry.tweens[index].apply(progress, to: &node.shown) }
        if node.shown.fingerprint != before { changes = .appearance }
      }
      for index in entry.visibilityCount..<entry.firstAppearance {
        entry.tweens[index].apply(progress, to: &node.shown)
      }
    }
    let fingerprint = node.shown.fingerprint
    if fingerprint != node.fingerprint || node.isMoving != (isMoving && entry.moves) { changes.insert(.placement) }
    node.fingerprint = fingerprint
    node.isMoving = isMoving && entry.moves
    if !changes.isEmpty { node.mark(changes) }
    return isShown
  }

  private func makeNode(for layer: Composition.Layer, scene: String, in stage: Stage) -> Node {
    let node = stage.makeNode(layer.values, scene: scene)
    node.isInComposition = true
    let index = entries.count
    if !layer.tracks.isEmpty { entries.append(Self.entry(for: layer, node: node)) }
    for sublayer in layer.sublayers { node.insert(makeNode(for: sublayer, scene: scene, in: stage), below: nil) }
    for mask in layer.mask { node.setMask(makeNode(for: mask, scene: scene, in: stage)) }
    if !layer.tracks.isEmpty { entries[index].subtreeEnd = entries.count }
    node.holdsImages = layer.values[object: .contents] != .none || node.sublayers.contains(where: \.holdsImages)
    return node
  }

  private static func entry(for layer: Composition.Layer, node: Node) -> Entry {
    let visibility = layer.tracks.filter { $0.path.property.row.effect == .compositing }
    let placement = layer.tracks.filter { $0.path.property.row.effect == .placement }
    let appearance = layer.tracks.filter(\.path.changesAppearance)
    let tweens = (visibility + placement + appearance).map { track in
      let schedule = KeyframeSchedule(
        count: track.values.count, mode: .linear, times: track.times, curves: track.curves)
      return Tween(
        PropertyAnimation(path: track.path, source: .keyframes(track.values, schedule)), shown: nil, model: layer.values
      )
    }
    return Entry(
      node: node, tweens: tweens, visibilityCount: visibility.count, moves: layer.tracks.contains(where: \.path.moves),
      firstAppearance: visibility.count + placement.count)
  }
}
