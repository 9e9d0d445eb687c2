import Layers
import Memory
import Wire

/// One change of the model in progress, and the primitive steps that it is made of. Each step records its change for
/// the stage, and how to undo it.
final class Edit {
  let model: SceneModel
  let content: any ContentProvider
  let undo: UndoLog
  let budget: EditBudget
  var transaction: Transaction = Transaction()
  /// The commit's `animation`.
  var action: Action?
  /// As `Commit.isRestoring`.
  var isRestoring: Bool = false
  /// Only a client's commit is refused by the limit `textureBytes`. Other edits have nobody to tell.
  var checksTextureRoom: Bool = false
  /// Set after a font has changed, when equal texts may no longer have equal layouts.
  var ignoresOldLayouts: Bool = false
  /// Whether an image, a text or its pixels are still being made.
  var isWaiting: Bool = false
  /// What a restoring commit has left out.
  var omissions: [RequestError] = []
  /// The present, or the moment at which the commit was due.
  var now: Instant
  /// The layers whose bindings are new, and have yet to be checked.
  var newlyBound: [ModelLayer] = []
  /// The video layers that begin to play.
  var startedVideos: [LayerHandle: ModelLayer] = [:]
  var lists: ListWork = ListWork()
  var pixelRequests: PixelRequests = PixelRequests()
  var layout: LayoutChanges = LayoutChanges()
  var combinations: PropertyCombinations = PropertyCombinations()
  /// Set for a named commit.
  var rewind: Rewind?
  private var playbackCount: Int = 0

  init(model: SceneModel, content: any ContentProvider, number: Int) {
    self.model = model
    self.content = content
    undo = model.undo
    now = model.clock()
    budget = EditBudget(model: model)
    transaction.number = number
    transaction.playbackMemory = budget.transactionMemory
  }

  func record(_ change: Change) {
    switch change {
    case .animate, .set(_, _, _, _, .some), .animateVariable(_, _, _, .some): playbackCount += 1
    default: break
    }
    transaction.changes.append(change)
  }

  /// Call this after each op.
  func checkLimits(in scene: ModelScene) throws {
    try budget.checkLoad(of: scene, isRestoring: isRestoring)
    try budget.checkMemory(changes: transaction.changes.count, playbacks: playbackCount)
  }

  func rollBack() {
    undo.rollBack()
    budget.settle()
  }

  /// Runs a part that the rest can do without. If it fails, it is taken back and noted in `omissions`.
  func attempt(_ part: () throws -> Void) {
    let mark = undo.mark()
    let changeCount = transaction.changes.count
    do {
      try part()
    } catch {
      undo.rollBack(to: mark)
      transaction.changes.removeSubrange(changeCount...)
      omissions.append(error as? RequestError ?? RequestError(.internalError, "\(error)"))
    }
  }

  func change(_ layer: ModelLayer, _ body: (inout ModelLayer.State) -> Void) {
    undo.save(layer)
    body(&layer.state)
    layer.updateLoad()
  }

  // A layer can have thousands of behaviors and animations. These steps save only the entry that they replace, since a
  // copy of the whole state for each would make the time and the memory of the undo log quadratic.

  func setBehavior(_ entry: LayerMotion.BehaviorEntry?, forKey key: String, of layer: ModelLayer) {
    let old = layer.replaceBehavior(forKey: key, with: entry)
    undo.onRollBack { _ = layer.replaceBehavior(forKey: key, with: old) }
    // Items leave the flow, and return to it.
    let items = (old?.behavior.item.itemIDs ?? []) + (entry?.behavior.item.itemIDs ?? [])
    for item in items.compactMap({ model.scenes[layer.scene]?.layersByID[$0] }) where item.state.layout.role != .none {
      layout.note(item)
    }
  }

  func addAnimation(_ animation: Described<Animation>?, forKey key: String?, to layer: ModelLayer) {
    layer.state.motion.addedAnimations.append((key, animation))
    undo.onRollBack { layer.state.motion.addedAnimations.removeLast() }
  }

  func removeAddedAnimation(forKey key: String, from layer: ModelLayer) {
    guard let index = layer.state.motion.addedAnimations.firstIndex(where: { $0.key == key }) else { return }
    let old = layer.state.motion.addedAnimations.remove(at: index)
    undo.onRollBack { layer.state.motion.addedAnimations.insert(old, at: index) }
  }

  // MARK: Scenes

  /// Call this before changing a scene.
  @discardableResult func enter(_ scene: ModelScene) -> ModelScene {
    if budget.begin(scene) { transaction.scenes.append(scene.name) }
    return scene
  }

  /// Enters the scene of a layer that is in the model.
  func enterScene(of layer: ModelLayer) -> ModelScene? { model.scenes[layer.scene].map(enter) }

  /// Its root has yet to be given its description.
  func makeScene(_ name: String, rootType: LayerType) throws -> ModelScene {
    guard model.scenes.count < model.limits.scenes else {
      throw RequestError.limit("scenes", model.limits.scenes, "the number of scenes")
    }
    let scene = enter(ModelScene(name: name, root: makeLayer(id: Commit.rootID, type: rootType, scene: name)))
    model.scenes[name] = scene
    undo.onRollBack { [model] in model.scenes[name] = nil }
    return scene
  }

  func removeScene(_ scene: ModelScene) {
    cancelPendingCommits(of: scene)
    model.scenes[scene.name] = nil
    undo.onRollBack { [model] in model.scenes[scene.name] = scene }
  }

  // MARK: The tree

  func makeLayer(id: String?, type: LayerType, scene: String) -> ModelLayer {
    let layer = ModelLayer(handle: model.makeHandle(), id: id, type: type, scene: scene)
    // A new layer has no state worth saving.
    layer.savedEpoch = undo.epoch
    return layer
  }

  func register(_ layer: ModelLayer, in scene: ModelScene) {
    let displaced = layer.id.flatMap { scene.layersByID[$0] }
    model.layers[layer.handle] = layer
    if let id = layer.id { scene.layersByID[id] = layer }
    undo.onRollBack { [model] in
      model.layers[layer.handle] = nil
      if let id = layer.id { scene.layersByID[id] = displaced }
    }
  }

  /// Returns the place as the stage names it.
  func attach(_ layer: ModelLayer, to parent: ModelLayer, at place: ModelLayer.Place) -> Change.Place {
    parent.attach(layer, at: place)
    undo.onRollBack { parent.detach(layer) }
    layout.noteSublayers(of: parent)
    guard case .below(let sibling) = place else { return .mask(of: parent.handle) }
    return .sublayer(of: parent.handle, below: sibling?.handle)
  }

  func detach(_ layer: ModelLayer) {
    guard let parent = layer.parent, let place = layer.place else { return }
    parent.detach(layer)
    undo.onRollBack { parent.attach(layer, at: place) }
    layout.noteSublayers(of: parent)
  }

  /// Puts a detached layer back into the tree.
  func relink(_ layer: ModelLayer, to parent: ModelLayer, at place: ModelLayer.Place) {
    record(.move(layer.handle, attach(layer, to: parent, at: place)))
    endDrag(of: layer)
    layout.note(layer)
  }

  /// Puts `wanted` in that order, and the other sublayers after them.
  func arrange(_ wanted: [ModelLayer], in layer: ModelLayer) {
    guard !layer.sublayers.starts(with: wanted, by: ===) else { return }
    let old = Array(layer.sublayers)
    let isWanted = Set(wanted.map(\.handle))
    let order = wanted + old.filter { !isWanted.contains($0.handle) }
    layer.reorder(order)
    undo.onRollBack { layer.reorder(old) }
    layout.noteSublayers(of: layer)
    for (new, old) in zip(wanted, old) where new !== old { endDrag(of: new) }
    // The rows of a list must follow its own sublayers, and the stage leaves a layer that is not named in place.
    record(.order(layer.handle, sublayers: (wanted + order.dropFirst(wanted.count).filter(\.isRow)).map(\.handle)))
  }

  /// Takes a subtree out for good, by default through its `onOrderOut` action.
  func discard(_ top: ModelLayer, from scene: ModelScene, runsAction: Bool = true) {
    let action = isRestoring || !runsAction ? nil : top.state.motion.actions?.onOrderOut
    if action?.transition != nil, let parent = top.parent { rewind?.transitionLayers.insert(parent.handle) }
    detach(top)
    top.forEachInSubtree { layer in
      let id = layer.id.flatMap { scene.layersByID[$0] === layer ? $0 : nil }
      model.layers[layer.handle] = nil
      if let id { scene.layersByID[id] = nil }
      undo.onRollBack { [model] in
        model.layers[layer.handle] = layer
        if let id { scene.layersByID[id] = layer }
      }
    }
    // A removal is never refused, since it is how a client makes room.
    let memory = action.map { _ in MemoryBudget.shared.charge(model.bytes(for: top.load) + Footprint.playback) }
    record(.remove(top.handle, after: action, memory: memory))
  }
}
