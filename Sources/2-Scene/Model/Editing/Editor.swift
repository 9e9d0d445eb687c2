import Layers
import Wire

/// Carries out the ops of a commit.
struct Editor {
  let edit: Edit

  private var model: SceneModel { edit.model }

  func perform(_ commit: Commit) throws {
    edit.action = commit.action
    edit.isRestoring = commit.isRestoring
    edit.checksTextureRoom = !commit.isRestoring
    edit.layout.isLimited = !commit.isRestoring && commit.ops.contains { if case .remove = $0 { false } else { true } }
    edit.transaction.name = commit.name
    edit.transaction.isPaused = commit.isPaused
    if let name = commit.name { beginAnimator(named: name) }
    for image in commit.images { try edit.loadImage(image) }
    var newlyBound: [(layer: ModelLayer, op: Int)] = []
    for (index, op) in commit.ops.enumerated() {
      func run() throws { try at(.key("ops")) { try at(.index(index)) { try perform(op) } } }
      // Saved state begins with the scene's description, which nothing else can do without.
      if commit.isRestoring, index > 0 { edit.attempt(run) } else { try run() }
      if !commit.isRestoring { newlyBound += exchange(&edit.newlyBound, with: []).map { ($0, index) } }
    }
    try BindingCheck(edit: edit).run(on: newlyBound, in: commit)
  }

  private func beginAnimator(named name: String) {
    let rewind = Rewind(transaction: edit.transaction.number)
    let replaced = model.animators.updateValue(rewind, forKey: name)
    edit.undo.onRollBack { [model] in model.animators[name] = replaced }
    edit.rewind = rewind
    if replaced != nil { edit.transaction.writesBack = true }
  }

  private func perform(_ op: Op) throws {
    let scene: ModelScene
    switch op {
    case .invalid(let error): throw error
    case .control(let name, let control): return try self.control(name, control)
    case .later(let name, let key, let later):
      guard later != nil || model.scenes[name] != nil else { return }
      scene = try model.scenes[name].map(edit.enter) ?? Reconciler.makeScene(name, in: edit)
      try edit.setPendingCommit(later, forKey: key, in: scene)
    case .add(let name, let description, let destination):
      scene = try model.scenes[name].map(edit.enter) ?? Reconciler.makeScene(name, in: edit)
      try add(description, at: destination, in: scene)
    case .apply(let name, let description, let action): scene = try apply(description, to: name, action: action)
    case .remove(let name, let ifExists):
      if ifExists, model.scenes[name.scene]?.layersByID[name.id] == nil { return }
      scene = try withLayer(name, remove)
    case .set(let name, let settings, let action):
      scene = try withLayer(name) { try set(settings, on: $0, in: $1, action: action) }
    case .move(let name, let destination): scene = try withLayer(name) { try move($0, in: $1, to: destination) }
    case .animate(let name, let key, let animation):
      scene = try withLayer(name) { layer, scene in
        try edit.budget.spendOnAnimations(of: layer)
        try at(.key("animation")) { try MotionEditor(edit: edit, scene: scene).animate(layer, key: key, animation) }
      }
    case .stop(let name, let key, let hold):
      scene = try withLayer(name) { MotionEditor(edit: edit, scene: $1).stop($0, key: key, hold: hold) }
    case .behave(let name, let key, let behavior):
      scene = try withLayer(name) { layer, scene in
        try at(.key("behavior")) { try MotionEditor(edit: edit, scene: scene).behave(layer, key: key, behavior) }
      }
    case .splice(let name, let splice, let action):
      scene = try withLayer(name) { try ListPass(edit: edit, scene: $1).splice(splice, in: $0, action: action) }
    case .reveal(let name, let action):
      scene = edit.enter(try at(.key("scene")) { try model.scene(name.scene) })
      let layer = try at(.key("id")) { try Revealer(edit: edit).layer(name.id, in: scene) }
      edit.lists.reveals.append((layer, action))
    case .focus(let name, let id):
      scene = edit.enter(try at(.key("scene")) { try model.scene(name) })
      try at(.key("id")) { try focus(id, in: scene) }
    }
    try edit.checkLimits(in: scene)
  }

  private func withLayer(_ name: LayerName, _ body: (ModelLayer, ModelScene) throws -> Void) throws -> ModelScene {
    let scene = edit.enter(try at(.key("scene")) { try model.scene(name.scene) })
    try body(at(.key("id")) { try scene.layer(name.id) }, scene)
    return scene
  }

  private func add(_ description: LayerDescription, at destination: Op.Destination, in scene: ModelScene) throws {
    let (parent, place) = try resolve(destination, in: scene, defaultParent: scene.root, moving: nil)
    try at(.key("layer")) { try Reconciler(edit: edit, scene: scene).add(description, to: parent, at: place) }
  }

  private func apply(_ description: LayerDescription, to name: LayerName, action: Action?) throws -> ModelScene {
    guard name.id != Commit.rootID || model.scenes[name.scene] != nil else {
      return try at(.key("layer")) { try Reconciler.makeScene(name.scene, from: description, in: edit) }
    }
    return try withLayer(name) { layer, scene in
      try refuseRow(layer)
      try at(.key("layer")) { try Reconciler(edit: edit, scene: scene).apply(description, to: layer, action: action) }
    }
  }

  private func set(_ settings: Op.Settings, on layer: ModelLayer, in scene: ModelScene, action: Action?) throws {
    try at(.key("values")) {
      if let actions = settings.actions {
        guard actions?.layerType ?? layer.type == layer.type else {
          let message = "another commit has given this id to a layer of the type \(layer.type.rawValue.quoted)"
          throw RequestError(.invalidValue, message, path: [.key("actions")])
        }
        MotionEditor(edit: edit, scene: scene).setActions(actions, of: layer)
      }
      try VariablePass(edit: edit, scene: scene).set(settings.assignments, on: layer, action: action)
      guard let mask = settings.mask else { return }
      if let old = layer.mask { edit.discard(old, from: scene) }
      guard let description = mask.first else { return }
      try at(.key("mask")) { try Reconciler(edit: edit, scene: scene).add(description, to: layer, at: .mask) }
    }
  }

  private func remove(_ layer: ModelLayer, from scene: ModelScene) throws {
    try refuseRow(layer)
    edit.discard(layer, from: scene)
    guard layer === scene.root else { return }
    guard scene.name == Commit.mainScene else { return edit.removeScene(scene) }
    edit.cancelPendingCommits(of: scene)
    try Reconciler(edit: edit, scene: scene).replaceRoot(with: LayerDescription())
    edit.transaction.transience[scene.name] = false
  }

  private func move(_ layer: ModelLayer, in scene: ModelScene, to destination: Op.Destination) throws {
    guard let oldParent = layer.parent else {
      throw RequestError(.invalidTree, "the root cannot be moved; its zPosition orders the scenes", path: [.key("id")])
    }
    try refuseRow(layer)
    let (parent, place) = try resolve(destination, in: scene, defaultParent: oldParent, moving: layer)
    if parent !== oldParent {
      try edit.budget.spend(visits: layer.load.layers)
      try model.limits.check(depth: parent.depth + 1 + layer.height)
      edit.pixelRequests.expose(layer)
    }
    edit.relink(layer, to: parent, at: place)
    guard parent !== oldParent else { return }
    try at(.key("parent")) { try VariablePass(edit: edit, scene: scene).refresh(layer, action: nil) }
  }

  private func focus(_ id: String?, in scene: ModelScene) throws {
    guard let id else { return edit.record(.focus(nil, scene: scene.name)) }
    let layer = try Revealer(edit: edit).layer(id, in: scene)
    guard layer.state.specified.isFocusable else {
      throw RequestError(.invalidValue, "\(id.quoted) cannot have the focus; make it \"focusable\" or \"editable\"")
    }
    edit.record(.focus(layer.handle, scene: scene.name))
    edit.lists.reveals.append((layer, nil))
  }

  private func refuseRow(_ layer: ModelLayer, field: String = "id") throws {
    guard layer.isRow else { return }
    let message = "\((layer.id ?? "").quoted) is a row of a list; change the list's items with \"splice\" or \"set\""
    throw RequestError(.invalidTree, message, path: [.key(field)])
  }

  /// A layer that is moving is detached first, so that indices leave it out.
  private func resolve(
    _ destination: Op.Destination, in scene: ModelScene, defaultParent: ModelLayer, moving: ModelLayer?
  ) throws -> (parent: ModelLayer, place: ModelLayer.Place) {
    var neighbour: (layer: ModelLayer, field: String)?
    switch destination.order {
    case .above(let id): neighbour = (try at(.key("above")) { try scene.layer(id) }, "above")
    case .below(let id): neighbour = (try at(.key("below")) { try scene.layer(id) }, "below")
    case .front, .index: break
    }
    let named = try at(.key("parent")) { try destination.parent.map(scene.layer) }
    let parent = named ?? neighbour?.layer.parent ?? defaultParent
    if let moving {
      guard !parent.isWithin(moving) else {
        throw RequestError(.invalidTree, "a layer cannot be moved into its own subtree", path: [.key("parent")])
      }
      edit.detach(moving)
    }
    if let (sibling, field) = neighbour, sibling.parent !== parent || sibling.isMask {
      let message = "\((sibling.id ?? "").quoted) is not another sublayer of the same parent"
      throw RequestError(.invalidTree, message, path: [.key(field)])
    }
    if parent.list != nil { try edit.budget.spend(visits: Double(parent.sublayers.count)) }
    if let (sibling, field) = neighbour { try refuseRow(sibling, field: field) }
    switch destination.order {
    case .front: return (parent, .below(parent.firstRow))
    case .below: return (parent, .below(neighbour?.layer))
    case .above: return (parent, .below(neighbour.flatMap { parent.sublayers.element(after: $0.layer) }))
    case .index(let index):
      _ = try at(.key("index")) {
        try Double(index).checked(in: 0...Double(parent.sublayers.count - parent.rows.count))
      }
      return (parent, .below(parent.sublayer(at: index)))
    }
  }

  private func control(_ name: String, _ control: AnimatorControl) throws {
    guard let rewind = model.animators[name] else {
      throw RequestError.unknown("running commit", name, among: model.animators.keys, reason: .noSuchAnimator)
        .within(.key("name"))
    }
    if control.finish != nil { edit.transaction.writesBack = true }
    edit.record(.control(name, control))
    if control.finish == .start { rewind.perform(in: edit) }
  }
}
