import Layers
import Wire

/// Builds layers from descriptions, and makes existing layers equal to them. One is good for one op.
final class Reconciler {
  private let edit: Edit
  private let scene: ModelScene
  /// The layers that an `apply` may keep and has not yet matched to a description.
  private var unmatched: [LayerHandle: ModelLayer] = [:]
  /// The op's own `animation`.
  private var action: Action?

  init(edit: Edit, scene: ModelScene) {
    self.edit = edit
    self.scene = scene
  }

  private var values: DerivePass { DerivePass(edit: edit, scene: scene) }
  private var variables: VariablePass { VariablePass(edit: edit, scene: scene) }
  private var lists: ListPass { ListPass(edit: edit, scene: scene) }
  private var motion: MotionEditor { MotionEditor(edit: edit, scene: scene) }

  static func makeScene(_ name: String, from description: LayerDescription = LayerDescription(), in edit: Edit) throws
    -> ModelScene
  {
    let scene = try edit.makeScene(name, rootType: description.type)
    let reconciler = Reconciler(edit: edit, scene: scene)
    try reconciler.populate(scene.root, from: description, at: .root(age: scene.age))
    try reconciler.runOrderIn(of: scene.root)
    return scene
  }

  func add(_ description: LayerDescription, to parent: ModelLayer, at place: ModelLayer.Place) throws {
    try edit.model.limits.check(depth: parent.depth + 1 + description.height)
    try runOrderIn(of: build(description, in: parent, at: place))
  }

  /// Adds a row in front of the others. One that only scrolls into view is not entering.
  func addRow(_ description: LayerDescription, to list: ModelLayer, isEntering: Bool) throws -> ModelLayer {
    let row = try build(description, in: list, at: .below(nil))
    if isEntering { try runOrderIn(of: row) }
    return row
  }

  /// The old root is the caller's to discard.
  func replaceRoot(with description: LayerDescription) throws {
    let old = scene.root
    scene.root = edit.makeLayer(id: Commit.rootID, type: description.type, scene: scene.name)
    edit.undo.onRollBack { [scene] in scene.root = old }
    try populate(scene.root, from: description, at: .root(age: scene.age))
  }

  func apply(_ description: LayerDescription, to target: ModelLayer, action: Action?) throws {
    try edit.model.limits.check(depth: target.depth + description.height)
    self.action = action
    let outerAction = exchange(&edit.layout.opAction, with: action)
    defer { edit.layout.opAction = outerAction }
    offerForMatching(target)
    if target.type == description.type {
      // The main scene always exists, so filling its untouched root is what brings it in.
      let isArriving = target === scene.root && target.load.layers == 1 && target.state.motion.actions == nil
      try conform(target, to: description, isItem: target.id.flatMap { target.parent?.state.itemCounts[$0] } != nil)
      if isArriving { try runOrderIn(of: target) }
    } else if let parent = target.parent {
      let place: ModelLayer.Place = target.isMask ? .mask : .below(target)
      if target.isMask { edit.detach(target) }
      try runOrderIn(of: build(description, in: parent, at: place))
    } else {
      try replaceRootKeepingTransience(with: description)
    }
    let leaving = unmatched.values.filter { $0.parent.flatMap { unmatched[$0.handle] } == nil }
    for layer in leaving.sorted(by: { $0.handle.number > $1.handle.number }) { edit.discard(layer, from: scene) }
  }

  /// The rows of a list are matched to its items, and never to a description.
  private func offerForMatching(_ layer: ModelLayer) {
    unmatched[layer.handle] = layer
    layer.forEachChild { if !$0.isRow { offerForMatching($0) } }
  }

  /// A transient scene stays that, and stays with the connection that made it so.
  private func replaceRootKeepingTransience(with description: LayerDescription) throws {
    let wasTransient = scene.root.state.specified.flag(.transient)
    var description = description
    if !description.mentions(.transient), wasTransient {
      description.assignments.append(Assignment(path: .whole(.transient), value: .vector(SIMD4(1, 0, 0, 0))))
    }
    let transience = edit.transaction.transience
    try replaceRoot(with: description)
    if edit.transaction.transience[scene.name] == wasTransient { edit.transaction.transience = transience }
    try runOrderIn(of: scene.root)
  }

  private func build(_ description: LayerDescription, in parent: ModelLayer, at place: ModelLayer.Place) throws
    -> ModelLayer
  {
    if let id = description.id, let holder = scene.layersByID[id], unmatched[holder.handle] == nil {
      let message = "the scene \(scene.name.quoted) already has a layer \(id.quoted); ids must be unique"
      throw RequestError(.duplicateId, message, path: [.key("id")])
    }
    let layer = edit.makeLayer(id: description.id, type: description.type, scene: scene.name)
    try populate(layer, from: description, at: edit.attach(layer, to: parent, at: place))
    return layer
  }

  /// Gives a new layer all that its description holds.
  private func populate(_ layer: ModelLayer, from description: LayerDescription, at place: Change.Place) throws {
    // A list that this layer replaces has rows with the ids that its own will need.
    for row in layer.id.flatMap({ scene.layersByID[$0] })?.rows ?? [] { edit.discard(row, from: scene) }
    edit.register(layer, in: scene)
    var specified = layer.state.specified
    try values.write(variables.fill(described: description.assignments, of: layer), to: &specified, of: layer)
    if layer.type == .scroll { edit.lists.noteNew(layer, hasOffset: description.mentions(.contentOffset)) }
    try values.initialize(layer, to: specified)
    edit.record(.insert(layer.handle, id: layer.id, scene: scene.name, layer.state.resolved, place))
    if layer.type == .video { edit.playVideo(in: layer) }
    motion.setActions(description.actions, of: layer)
    try edit.budget.checkMemory(of: scene)
    try describeChildren(of: layer, by: description, isNew: true)
    try lists.update(layer, action: action)
    try motion.describe(layer, by: description)
  }

  private func runOrderIn(of layer: ModelLayer) throws {
    guard let animation = layer.state.motion.actions?.onOrderIn, !edit.isRestoring else { return }
    try at(.key("actions")) { try motion.start(animation, on: layer, key: "onOrderIn", origin: .added) }
    if animation.transition != nil, let parent = layer.parent { edit.rewind?.transitionLayers.insert(parent.handle) }
  }

  private func conform(_ layer: ModelLayer, to description: LayerDescription, isItem: Bool) throws {
    unmatched[layer.handle] = nil
    let old = layer.state.specified
    var specified = LayerValues(layer.type)
    try values.write(variables.fill(described: description.assignments, of: layer), to: &specified, of: layer)

    // What a finger or the simulation has moved, or a person has typed, stays unless the description gives it.
    var placed: [PropertyPath] = []
    func keep(_ path: PropertyPath, unless isDescribed: Bool) {
      if isDescribed { placed.append(path) } else if specified[path] != old[path] { specified[path] = old[path] }
    }
    if layer === scene.root, !description.mentions(.transient) { keep(.whole(.transient), unless: false) }
    if layer !== scene.root, isItem || specified[object: .draggable] != .none {
      keep(.whole(.position), unless: description.mentions(.position) || description.mentions(.frame))
    }
    if isItem { keep(.rotationZ, unless: description.mentions(.transform)) }
    if specified.isField || specified.isSecure {
      if !description.mentions(.string) { keep(.whole(.string), unless: false) }
      keep(.whole(.textSelection), unless: false)
    }
    if layer.type == .scroll {
      keep(.boundsOrigin, unless: description.mentions(.contentOffset) || specified.bounds.origin != .zero)
      // A pinch may have set it.
      if specified.zoomLimits != nil, !description.mentions(.zoomScale) { keep(.whole(.zoomScale), unless: false) }
    }

    motion.setActions(description.actions, of: layer)
    let changed = specified.differences(from: old).map { path -> PropertyPath in
      guard path.property == .bounds else { return path }
      return layer === scene.root ? .boundsOrigin : specified.bounds.origin == old.bounds.origin ? .boundsSize : path
    }
    let paths = changed + placed.filter { !changed.contains($0) }
    try values.update(layer, to: specified, sending: paths, from: .description, action: action)
    try describeChildren(of: layer, by: description, isNew: false)
    try lists.conform(layer, action: action)
    try motion.describe(layer, by: description)
  }

  /// Layers that the description leaves out stay attached for now: a later part of it may yet match them.
  private func describeChildren(of layer: ModelLayer, by description: LayerDescription, isNew: Bool) throws {
    if description.sublayers.isEmpty, description.mask.isEmpty { return }
    var anonymous = layer.sublayers.filter { $0.id == nil && !$0.isRow }[...]
    let describedItems = unmatched.isEmpty ? [] : Set(description.behaviors.flatMap(\.behavior.item.itemIDs))

    func describe(_ child: LayerDescription, isMask: Bool) throws -> ModelLayer {
      let place: ModelLayer.Place = isMask ? .mask : .below(nil)
      let byPlace =
        child.id != nil ? nil : isMask ? layer.mask.flatMap { $0.id == nil ? $0 : nil } : anonymous.popFirst()
      let match = (child.id.flatMap { scene.layersByID[$0] } ?? byPlace).flatMap { unmatched[$0.handle] }
      let kept = match?.type == child.type ? match : nil
      if isMask, let old = layer.mask, old !== kept { edit.detach(old) }
      guard let kept else {
        let built = try build(child, in: layer, at: place)
        if !isNew { try runOrderIn(of: built) }
        return built
      }
      if kept.parent !== layer || kept.isMask != isMask {
        edit.detach(kept)
        edit.relink(kept, to: layer, at: place)
        edit.pixelRequests.expose(kept)
      }
      let isItem = child.id.map { describedItems.contains($0) || layer.state.itemCounts[$0] != nil } ?? false
      try conform(kept, to: child, isItem: isItem)
      return kept
    }

    let wanted = try description.sublayers.indices.map { index in
      try at(.key("sublayers")) { try at(.index(index)) { try describe(description.sublayers[index], isMask: false) } }
    }
    for mask in description.mask { _ = try at(.key("mask")) { try describe(mask, isMask: true) } }
    if !isNew { edit.arrange(wanted, in: layer) }
  }
}
