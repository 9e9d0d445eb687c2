import Motion
import Wire

/// One commit at work on the model. Each primitive step here records its change for the stage, and how to undo it.
final class Editor {
  let model: SceneModel
  let content: any ContentProvider
  let number: Int
  var transaction: Transaction = Transaction()
  /// The commit's `animation`.
  var commitAction: Action?
  var isRestoring: Bool = false
  var distrustsLayouts: Bool = false
  /// Whether an image, a text or its pixels are still being made.
  var isWaiting: Bool = false
  /// Layers whose image, text or shape changed.
  var redrawn: [(layer: ModelLayer, scene: ModelScene)] = []
  var looks: SeenLooks = SeenLooks()

  private var undoSteps: [() -> Void] = []
  /// The scenes touched, each with its load as the model has it booked.
  private var booked: [ObjectIdentifier: (scene: ModelScene, load: Load)] = [:]
  private var transitionLoad = 0.0
  private var work = 0.0
  private var animationOps: [LayerHandle: Double] = [:]
  private var current: ModelScene?
  private var curves: [String: TimingFunction] = [:]
  /// The layers with higher numbers are this commit's own.
  private let lastOldHandle: Int

  init(model: SceneModel, content: any ContentProvider, number: Int) {
    self.model = model
    self.content = content
    self.number = number
    lastOldHandle = model.lastHandle
  }

  /// The scene of the op at work.
  var scene: ModelScene {
    guard let current else { preconditionFailure("an op ran outside a scene") }
    return current
  }

  var values: ValueReader { ValueReader(image: image, curve: curve) }

  func record(_ change: Change) { transaction.changes.append(change) }
  func onRollBack(_ step: @escaping () -> Void) { undoSteps.append(step) }

  func rollBack() {
    while let step = undoSteps.popLast() { step() }
    settleLoad()
  }

  /// Brings the model's total load up to date with the scenes touched.
  func settleLoad() {
    for (key, entry) in booked {
      let load = model.scenes[entry.scene.name] === entry.scene ? entry.scene.root.load : .zero
      guard load != entry.load else { continue }
      model.load += load - entry.load
      booked[key]?.load = load
    }
  }

  func checkLoad() throws {
    let key = ObjectIdentifier(scene)
    let (before, load) = (booked[key]?.load ?? .zero, model.scenes[scene.name] === scene ? scene.root.load : .zero)
    model.load += load - before
    booked[key]?.load = load
    // Only growth is refused, so that scenes can still be edited down after a limit was lowered.
    try model.limits.check(
      layers: load.layers > before.layers ? model.load.layers : 0,
      items: load.dynamicItems > before.dynamicItems ? model.load.dynamicItems : 0,
      // Saved state may hold a birth rate that an animation decided.
      particles: load.particles > before.particles && !isRestoring ? model.load.particles : 0)
  }

  /// A short op can touch a whole subtree, and a commit of many such would hold everything up for minutes.
  func spend(_ visits: Double) throws {
    work += visits
    guard work > Double(model.limits.commitWork) else { return }
    throw RequestError.limit("commitWork", model.limits.commitWork, "the number of layers that this commit goes over")
  }

  /// For an op that goes over the animations which earlier ones gave the layer.
  func spendOnAnimations(of layer: ModelLayer) throws {
    let earlier = animationOps[layer.handle] ?? 0
    animationOps[layer.handle] = earlier + 1
    try spend(earlier)
  }

  // MARK: Scenes

  func enter(_ scene: ModelScene) {
    current = scene
    guard booked[ObjectIdentifier(scene)] == nil else { return }
    booked[ObjectIdentifier(scene)] = (scene, model.scenes[scene.name] === scene ? scene.root.load : .zero)
    transaction.scenes.append(scene.name)
  }

  /// Makes a scene, and enters it.
  func makeScene(_ name: String, from description: LayerDescription = LayerDescription()) throws {
    guard model.scenes.count < model.limits.scenes else {
      throw RequestError.limit("scenes", model.limits.scenes, "the number of scenes")
    }
    let root = model.makeLayer(id: ModelScene.rootID, type: description.type)
    enter(ModelScene(name: name, root: root))
    model.scenes[name] = scene
    onRollBack { [model] in model.scenes[name] = nil }
    try populate(root, from: description, at: .root(age: scene.age))
  }

  func endScene() throws {
    let scene = scene
    discard(scene.root)
    guard scene.name == ModelScene.mainName else {
      model.scenes[scene.name] = nil
      return onRollBack { [model] in model.scenes[scene.name] = scene }
    }
    try replaceRoot(with: LayerDescription())
    transaction.transience[scene.name] = false
  }

  /// The old root is the caller's to discard.
  func replaceRoot(with description: LayerDescription, reusing survivors: Survivors? = nil) throws {
    let (scene, old) = (scene, scene.root)
    scene.root = model.makeLayer(id: ModelScene.rootID, type: description.type)
    onRollBack { scene.root = old }
    try populate(scene.root, from: description, at: .root(age: scene.age), reusing: survivors)
  }

  // MARK: The tree

  func register(_ layer: ModelLayer) {
    let scene = scene
    let displaced = layer.id.flatMap { scene.layersByID[$0] }
    model.layers[layer.handle] = layer
    if let id = layer.id { scene.layersByID[id] = layer }
    onRollBack { [model] in
      model.layers[layer.handle] = nil
      if let id = layer.id { scene.layersByID[id] = displaced }
    }
  }

  /// A nil index makes the layer the mask.
  func attach(_ layer: ModelLayer, to parent: ModelLayer, at index: Int?) {
    parent.attach(layer, at: index)
    onRollBack { parent.detach(layer) }
  }

  func detach(_ layer: ModelLayer) {
    guard let parent = layer.parent else { return }
    let index = parent.detach(layer)
    onRollBack { parent.attach(layer, at: index) }
  }

  /// Takes a subtree out for good, through its `onOrderOut` action.
  func discard(_ top: ModelLayer) {
    let scene = scene
    detach(top)
    top.forEachInSubtree { layer in
      let id = layer.id.flatMap { scene.layersByID[$0] === layer ? $0 : nil }
      model.layers[layer.handle] = nil
      if let id { scene.layersByID[id] = nil }
      onRollBack { [model] in
        model.layers[layer.handle] = layer
        if let id { scene.layersByID[id] = layer }
      }
    }
    record(.remove(top.handle, after: isRestoring ? nil : top.state.actions?.onOrderOut))
  }

  func update(_ layer: ModelLayer, to state: ModelLayer.State, itemCount: Int? = nil) {
    if layer.handle.number <= lastOldHandle {
      onRollBack { [old = (layer.state, layer.lastSet, layer.itemCount)] in
        (layer.state, layer.lastSet, layer.itemCount) = old
        layer.updateLoad()
      }
    }
    (layer.state, layer.itemCount) = (state, itemCount ?? layer.itemCount)
    layer.updateLoad()
  }

  /// A transition copies the subtree, so a commit may ask for no more copies than there may be layers.
  func keepLook(of layer: ModelLayer) throws {
    guard transaction.transitioning.insert(layer.handle).inserted else { return }
    transitionLoad += layer.load.layers
    try model.limits.check(layers: transitionLoad)
  }

  // MARK: Content

  /// A CSS easing is slow to read, and a commit tends to repeat it.
  private func curve(_ json: JSON) throws -> TimingFunction {
    guard let text = json.string else { return try TimingFunction(json: json) }
    if let known = curves[text] { return known }
    let curve = try TimingFunction(json: json)
    curves[text] = curve
    return curve
  }

  private func image(named name: String) throws -> ImageSlot {
    let known = model.images[name]
    let prepared: (any PreparedContent)?
    do {
      prepared = try content.image(named: name)
    } catch let error as RequestError where error.reason == .noSuchAsset {
      // A released asset lives on for as long as it is used.
      guard let known, known.latest != nil else { throw error }
      return known
    }
    if prepared == nil { isWaiting = true }
    guard let known else {
      let slot = ImageSlot(name: name, content: prepared)
      model.images.insert(slot)
      return slot
    }
    if let prepared, prepared !== known.latest {
      let old = known.latest
      known.promise(prepared)
      onRollBack { known.promise(old) }
      record(.image(known, prepared))
    }
    return known
  }
}
