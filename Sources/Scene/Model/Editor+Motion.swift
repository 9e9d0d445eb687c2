import Wire

// Starts and stops explicit animations and behaviors, and keeps the record of them that `apply` and `dump` need.
extension Editor {
  func start(_ animation: Animation, on layer: ModelLayer, key: String?, origin: Playback.Origin) throws {
    try animation.forEachProperty { property in
      try at(.key("keyPath")) { try layer.state.values.requireCell(of: property.path) }
      looks.note(layer.state.values, animating: property.path.property)
    }
    if animation.transition != nil {
      try keepLook(of: layer)
      looks.note(layer.state.values, animating: .transitionProgress)
    }
    if animation.updatesModel, !isRestoring { transaction.writesBack = true }
    record(.animate(layer.handle, key: key, animation, isRestoring ? origin.restored : origin))
  }

  func animate(_ layer: ModelLayer, key: String?, source: JSON) throws {
    let animation = try AnimationReader(values: values, type: layer.type).animation(source)
    try start(animation, on: layer, key: key, origin: .added)
    var state = layer.state
    state.addedAnimations.removeAll { key != nil && $0.key == key }
    let replacesDescribed = state.describedAnimations.contains { $0.key == key }
    if animation.isLasting || replacesDescribed {
      state.addedAnimations.append((key, animation.isLasting ? source : nil))
    }
    try SceneLimits.check(entries: state.addedAnimations.count)
    update(layer, to: state)
  }

  func stop(_ layer: ModelLayer, key: String?, hold: Bool) {
    var state = layer.state
    state.addedAnimations.removeAll { key == nil || $0.key == key }
    state.addedAnimations += state.describedAnimations.filter { key == nil || $0.key == key }.map { ($0.key, nil) }
    update(layer, to: state)
    if hold { transaction.writesBack = true }
    record(.stop(layer.handle, key: key, hold: hold))
  }

  /// A null source removes the behavior.
  func behave(_ layer: ModelLayer, key: String, source: JSON) throws {
    var state = layer.state
    let behavior = source.isNull ? nil : try Behavior(json: source)
    try requireItems(behavior?.itemIDs ?? [], in: layer)
    state.behaviors[key] = behavior.map { (source, $0.itemIDs, false) }
    try SceneLimits.check(entries: state.behaviors.count)
    update(layer, to: state, itemCount: state.itemIDs.count)
    record(.behave(layer.handle, key: key, behavior))
  }

  /// Starts what is described anew, and ends what no longer is. What is described as before is left alone.
  func describeMotion(of layer: ModelLayer, by description: LayerDescription) throws {
    var state = layer.state
    let isBare = state.describedAnimations.isEmpty && state.describedBehaviors.isEmpty
    guard !(isBare && description.animations.isEmpty && description.behaviors.isEmpty) else { return }

    var old = Dictionary(uniqueKeysWithValues: state.describedAnimations.map { ($0.key, $0.value) })
    for entry in description.animations where old.removeValue(forKey: entry.key) != entry.source {
      state.addedAnimations.removeAll { $0.key == entry.key }
      guard entry.item.isLasting || !isRestoring else { continue }
      try at(.key("animations")) {
        try at(.key(entry.key)) { try start(entry.item, on: layer, key: entry.key, origin: .described) }
      }
    }
    for key in old.keys.sorted() {
      state.addedAnimations.removeAll { $0.key == key && $0.source == nil }
      record(.withdraw(layer.handle, key: key))
    }
    state.describedAnimations = description.animations.map { ($0.key, $0.source) }

    old = Dictionary(uniqueKeysWithValues: state.describedBehaviors.map { ($0.key, $0.value) })
    for entry in description.behaviors where old.removeValue(forKey: entry.key) != entry.source {
      try at(.key("behaviors")) { try at(.key(entry.key)) { try requireItems(entry.item.itemIDs, in: layer) } }
      state.behaviors[entry.key] = (entry.source, entry.item.itemIDs, true)
      record(.behave(layer.handle, key: entry.key, entry.item))
    }
    for key in old.keys.sorted() where state.behaviors[key]?.isDescribed == true {
      state.behaviors[key] = nil
      record(.behave(layer.handle, key: key, nil))
    }
    state.describedBehaviors = description.behaviors.map { ($0.key, $0.source) }
    update(layer, to: state, itemCount: state.behaviors.isEmpty ? 0 : state.itemIDs.count)
  }

  /// Saved state is exempt: its behaviors may name items that were removed since.
  private func requireItems(_ ids: [String], in holder: ModelLayer) throws {
    for id in ids where !isRestoring {
      let item = try scene.layer(id)
      guard item.parent === holder, !item.isMask else {
        throw RequestError(.invalidTree, "\(id.quoted) is not a sublayer of the layer that holds this behavior")
      }
    }
  }
}
