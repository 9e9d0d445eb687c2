import Layers
import Memory

/// What the model must do when a named commit ends at its start. The stage takes back the values that it animates. That
/// leaves those which changed at once, such as a string, and the subtrees that a transition showed in their old form.
/// Whatever later commits have changed stays as it is.
final class Rewind {
  private struct ValueChange {
    let path: PropertyPath
    let old: Value
    var new: Value
  }

  let transaction: Int
  /// The layers whose subtrees go through a transition.
  var transitionLayers: Set<LayerHandle> = []
  private var values: [LayerHandle: [ValueChange]] = [:]
  private var subtrees: [LayerSnapshot] = []
  /// The layers of those subtrees, before the commit and as it left them.
  private var layersBefore: Set<LayerHandle> = []
  private var valuesAfter: [LayerHandle: LayerValues] = [:]
  /// The numbers of the layers that the commit made.
  private var madeLayers: Range<Int> = 0..<0
  private let memory: Reservation = MemoryBudget.shared.charge()

  init(transaction: Int) { self.transaction = transaction }

  var isNeeded: Bool { !values.isEmpty || !subtrees.isEmpty }

  /// Call this once the layer has its new value.
  func note(_ path: PropertyPath, of layer: ModelLayer, from old: LayerValues, isAnimated: Bool) {
    // A text's size follows from several values, which must all go back together.
    let shapesText = layer.type == .text && (path.property.row.effect == .typesetting || path.property == .bounds)
    let change = ValueChange(path: path, old: old[path], new: layer.state.specified[path])
    guard !isAnimated || shapesText, change.old != change.new, path.property != .transient else { return }
    if let index = values[layer.handle]?.firstIndex(where: { $0.path == path }) {
      values[layer.handle]?[index].new = change.new
    } else {
      values[layer.handle, default: []].append(change)
      memory.charge(total: memory.bytes + Footprint.object + change.old.footprint + change.new.footprint)
    }
  }

  /// The subtrees that go through a transition, as they are in `model`, without those that lie inside others.
  func snapshots(in model: SceneModel) -> [LayerSnapshot] {
    let tops = transitionLayers.compactMap { model.layers[$0] }.filter { layer in
      !sequence(first: layer, next: \.parent).dropFirst().contains { transitionLayers.contains($0.handle) }
    }
    return tops.sorted { $0.handle.number < $1.handle.number }.map(\.snapshot)
  }

  /// Call this with the subtrees from before the commit, once the commit has been carried out.
  func keep(_ subtrees: [LayerSnapshot], madeLayers: Range<Int>, in model: SceneModel) throws {
    self.subtrees = subtrees
    self.madeLayers = madeLayers
    var bytes = memory.bytes
    func visit(_ layer: LayerSnapshot) {
      layersBefore.insert(layer.handle)
      valuesAfter[layer.handle] = model.layers[layer.handle]?.state.specified
      bytes += Footprint.layer + layer.values.footprint
      for child in layer.sublayers + layer.mask { visit(child) }
    }
    subtrees.forEach(visit)
    try memory.resize(to: bytes, .lasting, for: "the copy of the layers for a transition")
  }

  /// A part that no longer fits the scene is left as it is.
  func perform(in edit: Edit) {
    let wasRestoring = exchange(&edit.isRestoring, with: true)
    defer { edit.isRestoring = wasRestoring }
    for subtree in subtrees { edit.attempt { try restore(subtree, in: edit) } }
    for (handle, changes) in values.sorted(by: { $0.key.number < $1.key.number }) {
      guard let layer = edit.model.layers[handle], let scene = edit.enterScene(of: layer) else { continue }
      let standing = changes.reversed().filter { layer.state.specified[$0.path] == $0.new }
      let assignments = standing.map { Assignment(path: $0.path, value: $0.old) }
      edit.attempt { try VariablePass(edit: edit, scene: scene).restore(assignments, on: layer) }
    }
  }

  private func restore(_ subtree: LayerSnapshot, in edit: Edit) throws {
    guard let top = edit.model.layers[subtree.handle], let scene = edit.enterScene(of: top),
      let description = description(of: subtree, within: top, in: edit.model)
    else { return }
    try Reconciler(edit: edit, scene: scene).apply(description, to: top, action: Action.none)
    try restartAddedMotion(of: subtree, in: scene, edit)
    try edit.checkLimits(in: scene)
  }

  /// The layer as it was before the commit, with the changes of later commits. Nil if it has left the subtree since.
  private func description(of old: LayerSnapshot, within top: ModelLayer, in model: SceneModel) -> LayerDescription? {
    let current = model.layers[old.handle]
    var values = old.values
    if let after = valuesAfter[old.handle] {
      guard let current, current.isWithin(top) else { return nil }
      for path in current.state.specified.differences(from: after) { values[path] = current.state.specified[path] }
    }
    var description = LayerDescription()
    description.id = old.id
    description.type = values.type
    // Setting `transient` again would hand the scene to another connection.
    let paths = values.differences(from: LayerValues(values.type)).filter { $0.property != .transient }
    description.assignments = paths.map { path in
      let path = old.id == Commit.rootID && path.property == .bounds ? .boundsOrigin : path
      return Assignment(path: path, value: values[path])
    }
    description.assignments += old.overrides
    description.actions = old.motion.actions
    description.animations = old.motion.describedAnimations
    description.behaviors = old.motion.describedBehaviors
    description.mask = old.mask.compactMap { self.description(of: $0, within: top, in: model) }
    var sublayers = old.sublayers
    if layersBefore.contains(old.handle), let current {
      // Layers that came from elsewhere, or with a later commit, stay.
      let newcomers = current.ownSublayers.filter {
        !layersBefore.contains($0.handle) && !madeLayers.contains($0.handle.number)
      }
      sublayers += newcomers.map(\.snapshot)
    }
    description.sublayers = sublayers.compactMap { self.description(of: $0, within: top, in: model) }
    return description
  }

  /// What `animate` and `behave` had given the layers that the commit removed.
  private func restartAddedMotion(of old: LayerSnapshot, in scene: ModelScene, _ edit: Edit) throws {
    if valuesAfter[old.handle] == nil, let layer = old.id.flatMap({ scene.layersByID[$0] }) {
      let editor = MotionEditor(edit: edit, scene: scene)
      for (key, animation) in old.motion.addedAnimations {
        if let animation {
          try editor.animate(layer, key: key, animation)
        } else {
          editor.stop(layer, key: key, hold: false)
        }
      }
      for (key, entry) in old.motion.behaviors.sorted(by: { $0.key < $1.key }) where !entry.isDescribed {
        try editor.behave(layer, key: key, entry.behavior)
      }
    }
    for child in old.sublayers + old.mask { try restartAddedMotion(of: child, in: scene, edit) }
  }
}
