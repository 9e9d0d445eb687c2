import Layers
import Wire

/// Starts and stops explicit animations and behaviors, and keeps the record of them that `apply` and `dump` need.
struct MotionEditor {
  let edit: Edit
  let scene: ModelScene

  func start(_ animation: Animation, on layer: ModelLayer, key: String?, origin: AnimationOrigin) throws {
    let values = layer.state.resolved
    try animation.forEachProperty { property in
      try at(.key("keyPath")) {
        try property.path.requireProperty(of: layer.type)
        try values.requireCell(of: property.path)
      }
      edit.combinations.note(values, animating: property.path.property)
      edit.pixelRequests.noteAnimation(property, of: layer)
    }
    if animation.transition != nil {
      if edit.transaction.snapshots[layer.handle] == nil {
        edit.transaction.snapshots[layer.handle] = try edit.budget.reserveSnapshot(of: layer)
      }
      edit.rewind?.transitionLayers.insert(layer.handle)
      edit.combinations.note(values, animating: .transitionProgress)
    }
    if animation.updatesModel, !edit.isRestoring { edit.transaction.writesBack = true }
    edit.record(.animate(layer.handle, key: key, animation, edit.isRestoring ? origin.restored : origin))
  }

  func animate(_ layer: ModelLayer, key: String?, _ animation: Described<Animation>) throws {
    try start(animation.item, on: layer, key: key, origin: .added)
    if animation.item.beginDate != nil { forgetPastAnimations(of: layer) }
    remember(animation.item.isLasting ? animation : nil, forKey: key, on: layer)
    try SceneLimits.check(entries: layer.state.motion.addedAnimations.count)
  }

  func stop(_ layer: ModelLayer, key: String?, hold: Bool) {
    if key != nil {
      remember(nil, forKey: key, on: layer)
    } else {
      edit.change(layer) { $0.motion.addedAnimations = $0.motion.describedAnimations.map { ($0.key, nil) } }
    }
    if hold { edit.transaction.writesBack = true }
    edit.record(.stop(layer.handle, key: key, hold: hold))
  }

  private func forgetPastAnimations(of layer: ModelLayer) {
    let motion = layer.state.motion
    let kept = motion.addedAnimations.filter { key, animation in
      animation?.item.isOver(at: edit.now.date) != true || motion.describesAnimation(forKey: key)
    }
    if kept.count < motion.addedAnimations.count { edit.change(layer) { $0.motion.addedAnimations = kept } }
  }

  /// Records what lasts under a key from now on, for saved state.
  private func remember(_ animation: Described<Animation>?, forKey key: String?, on layer: ModelLayer) {
    if let key { edit.removeAddedAnimation(forKey: key, from: layer) }
    guard animation != nil || layer.state.motion.describesAnimation(forKey: key) else { return }
    edit.addAnimation(animation, forKey: key, to: layer)
  }

  func setActions(_ actions: Actions?, of layer: ModelLayer) {
    guard layer.state.motion.actions?.source != actions?.source else { return }
    edit.change(layer) { $0.motion.actions = actions }
    edit.record(.actions(layer.handle, actions))
  }

  /// Nil removes the behavior.
  func behave(_ layer: ModelLayer, key: String, _ behavior: Described<Behavior>?, isDescribed: Bool = false) throws {
    try requireItems(behavior?.item.itemIDs ?? [], in: layer)
    edit.setBehavior(behavior.map { ($0, isDescribed) }, forKey: key, of: layer)
    if !isDescribed { try SceneLimits.check(entries: layer.state.motion.behaviors.count) }
    edit.record(.behave(layer.handle, key: key, behavior?.item))
  }

  /// Starts what is described anew, and ends what no longer is. What is described as before is left alone.
  func describe(_ layer: ModelLayer, by description: LayerDescription) throws {
    if !layer.state.motion.describedAnimations.isEmpty || !description.animations.isEmpty {
      try at(.key("animations")) { try describeAnimations(of: layer, by: description) }
    }
    if !layer.state.motion.describedBehaviors.isEmpty || !description.behaviors.isEmpty {
      try at(.key("behaviors")) { try describeBehaviors(of: layer, by: description) }
    }
  }

  private func describeAnimations(of layer: ModelLayer, by description: LayerDescription) throws {
    var old = Dictionary(uniqueKeysWithValues: layer.state.motion.describedAnimations.map { ($0, $1.source) })
    var restarted: Set<String?> = []
    for (key, animation) in description.animations where old.removeValue(forKey: key) != animation.source {
      restarted.insert(key)
      func run() throws { try at(.key(key)) { try start(animation.item, on: layer, key: key, origin: .described) } }
      if !edit.isRestoring { try run() } else if animation.item.isLasting { edit.attempt(run) }
    }
    for key in old.keys.sorted() { edit.record(.withdraw(layer.handle, key: key)) }
    edit.change(layer) { state in
      state.motion.addedAnimations.removeAll { key, animation in
        restarted.contains(key) || (animation == nil && key.flatMap { old[$0] } != nil)
      }
      state.motion.describedAnimations = description.animations
    }
  }

  private func describeBehaviors(of layer: ModelLayer, by description: LayerDescription) throws {
    var old = Dictionary(uniqueKeysWithValues: layer.state.motion.describedBehaviors.map { ($0, $1.source) })
    for (key, behavior) in description.behaviors where old.removeValue(forKey: key) != behavior.source {
      try at(.key(key)) { try behave(layer, key: key, behavior, isDescribed: true) }
    }
    for key in old.keys.sorted() where layer.state.motion.behaviors[key]?.isDescribed == true {
      try behave(layer, key: key, nil, isDescribed: true)
    }
    edit.change(layer) { $0.motion.describedBehaviors = description.behaviors }
  }

  /// Saved state is exempt: its behaviors may name items that were removed since.
  private func requireItems(_ ids: [String], in holder: ModelLayer) throws {
    for id in ids where !edit.isRestoring {
      let item = try scene.layer(id)
      guard item.parent === holder, !item.isMask else {
        throw RequestError(.invalidTree, "\(id.quoted) is not a sublayer of the layer that holds this behavior")
      }
    }
  }
}
