import Wire

/// The layers that an `apply` may keep: all that were in its subtree.
final class Survivors {
  let action: Action?
  /// Those not yet matched to a description.
  var unclaimed: [LayerHandle: ModelLayer] = [:]

  init(of top: ModelLayer, action: Action?) {
    self.action = action
    top.forEachInSubtree { unclaimed[$0.handle] = $0 }
  }
}

// Builds layers from descriptions, and makes existing layers equal to them.
extension Editor {
  /// Makes a new subtree. A nil index makes it the mask.
  func build(
    _ description: LayerDescription, in parent: ModelLayer, at index: Int?, reusing survivors: Survivors? = nil
  )
    throws -> ModelLayer
  {
    if let id = description.id, let holder = scene.layersByID[id], survivors?.unclaimed[holder.handle] == nil {
      let message = "the scene \(scene.name.quoted) already has a layer \(id.quoted); ids must be unique"
      throw RequestError(.duplicateId, message, path: [.key("id")])
    }
    let layer = model.makeLayer(id: description.id, type: description.type)
    let place = place(in: parent, at: index)
    attach(layer, to: parent, at: index)
    try populate(layer, from: description, at: place, reusing: survivors)
    return layer
  }

  /// Gives a new layer all that its description holds.
  func populate(
    _ layer: ModelLayer, from description: LayerDescription, at place: Change.Place, reusing survivors: Survivors? = nil
  ) throws {
    register(layer)
    var state = layer.state
    try write(description.assignments, to: &state.values, isRoot: layer === scene.root)
    try derive(&state, for: layer)
    state.actions = description.actions
    update(layer, to: state)
    if layer === scene.root { noteSizeOfRoot() }
    looks.note(state.values)
    if state.values.needsPixels(after: nil) { redrawn.append((layer, scene)) }
    record(.insert(layer.handle, Change.Seed(id: layer.id, scene: scene.name, values: state.values, place: place)))
    if state.actions != nil { record(.actions(layer.handle, state.actions)) }
    try describeChildren(of: layer, by: description, isNew: true, survivors: survivors)
    try describeMotion(of: layer, by: description)
  }

  func runOrderIn(of layer: ModelLayer) throws {
    guard let animation = layer.state.actions?.onOrderIn, !isRestoring else { return }
    try at(.key("actions")) { try start(animation, on: layer, key: "onOrderIn", origin: .added) }
  }

  /// Puts a detached layer back into the tree.
  func relink(_ layer: ModelLayer, to parent: ModelLayer, at index: Int?) {
    record(.move(layer.handle, place(in: parent, at: index)))
    attach(layer, to: parent, at: index)
  }

  /// The op `apply`, on a layer that exists.
  func apply(_ description: LayerDescription, to target: ModelLayer, action: Action?) throws {
    let survivors = Survivors(of: target, action: action)
    if target.type == description.type {
      // The main scene always exists, so filling its untouched root is what brings it in.
      let isArriving = target === scene.root && target.load.layers == 1 && target.state.actions == nil
      try conform(target, to: description, survivors: survivors)
      if isArriving { try runOrderIn(of: target) }
    } else if let parent = target.parent {
      let index = target.isMask ? nil : parent.index(of: target)
      if target.isMask { detach(target) }
      try runOrderIn(of: build(description, in: parent, at: index, reusing: survivors))
    } else {
      var description = description
      if !description.mentions(.transient), target.state.values.flag(.transient) {
        description.assignments.append(Assignment(path: .whole(.transient), value: .vector(SIMD4(1, 0, 0, 0))))
      }
      let transience = transaction.transience
      try replaceRoot(with: description, reusing: survivors)
      if transaction.transience[scene.name] == target.state.values.flag(.transient) {
        transaction.transience = transience
      }
      try runOrderIn(of: scene.root)
    }
    let leaving = survivors.unclaimed.values.filter { $0.parent.flatMap { survivors.unclaimed[$0.handle] } == nil }
    for layer in leaving.sorted(by: { $0.handle.number > $1.handle.number }) { discard(layer) }
  }

  private func place(in parent: ModelLayer, at index: Int?) -> Change.Place {
    guard let index else { return .mask(of: parent.handle) }
    return .sublayer(of: parent.handle, below: index < parent.sublayers.count ? parent.sublayers[index].handle : nil)
  }

  private func conform(_ layer: ModelLayer, to description: LayerDescription, survivors: Survivors, isItem: Bool? = nil)
    throws
  {
    survivors.unclaimed[layer.handle] = nil
    let (old, isRoot) = (layer.state.values, layer === scene.root)
    var state = layer.state
    state.values = LayerValues(layer.type)
    try write(description.assignments, to: &state.values, isRoot: isRoot)

    // What a finger or the simulation moves stays where it is, unless the description places it.
    var moved: [PropertyPath] = []
    var kept: [PropertyPath] = isRoot && !description.mentions(.transient) ? [.whole(.transient)] : []
    let isItem = isItem ?? layer.id.map { layer.parent?.state.itemIDs.contains($0) == true } ?? false
    if isItem || state.values[object: .draggable] != .none {
      let isPlaced = description.mentions(.position) || description.mentions(.frame)
      if isPlaced { moved.append(.whole(.position)) } else { kept.append(.whole(.position)) }
    }
    if isItem { if description.mentions(.transform) { moved.append(.rotationZ) } else { kept.append(.rotationZ) } }
    if layer.type == .scroll {
      let isScrolled = description.mentions(.contentOffset) || state.values.bounds.origin != .zero
      if isScrolled { moved.append(.boundsOrigin) } else { kept.append(.boundsOrigin) }
    }
    for path in kept where state.values[path] != old[path] { state.values[path] = old[path] }

    try derive(&state, for: layer)
    if state.actions?.source != description.actions?.source {
      state.actions = description.actions
      record(.actions(layer.handle, state.actions))
    }
    let requested = state.requested.differences(from: layer.state.requested)
    let paths = requested.compactMap { path -> PropertyPath? in
      if path.property.row.scope == .derived || (isRoot && path.property == .position) { return nil }
      guard path.property == .bounds else { return path }
      return isRoot ? .boundsOrigin : state.values.bounds.origin == old.bounds.origin ? .boundsSize : path
    }
    try change(layer, to: state, forcing: paths + moved.filter { !paths.contains($0) }, action: survivors.action)
    try describeChildren(of: layer, by: description, isNew: false, survivors: survivors)
    try describeMotion(of: layer, by: description)
  }

  /// Layers that the description leaves out stay attached for now: a later part of it may yet claim them.
  private func describeChildren(
    of layer: ModelLayer, by description: LayerDescription, isNew: Bool, survivors: Survivors?
  )
    throws
  {
    if description.sublayers.isEmpty, description.mask.isEmpty { return }
    var anonymous = layer.sublayers.filter { $0.id == nil }[...]
    let items = survivors == nil ? [] : layer.state.itemIDs.union(description.behaviors.flatMap(\.item.itemIDs))

    func describe(_ child: LayerDescription, isMask: Bool) throws -> ModelLayer {
      let byPlace =
        child.id != nil ? nil : isMask ? layer.mask.flatMap { $0.id == nil ? $0 : nil } : anonymous.popFirst()
      let match = (child.id.flatMap { scene.layersByID[$0] } ?? byPlace).flatMap { survivors?.unclaimed[$0.handle] }
      let kept = match?.type == child.type ? match : nil
      if isMask, let old = layer.mask, old !== kept { detach(old) }
      guard let kept, let survivors else {
        let built = try build(child, in: layer, at: isMask ? nil : layer.sublayers.count, reusing: survivors)
        if !isNew { try runOrderIn(of: built) }
        return built
      }
      if kept.parent !== layer || kept.isMask != isMask {
        detach(kept)
        relink(kept, to: layer, at: isMask ? nil : layer.sublayers.count)
      }
      try conform(kept, to: child, survivors: survivors, isItem: child.id.map(items.contains) ?? false)
      return kept
    }

    let wanted = try description.sublayers.indices.map { index in
      try at(.key("sublayers")) { try at(.index(index)) { try describe(description.sublayers[index], isMask: false) } }
    }
    for mask in description.mask { _ = try at(.key("mask")) { try describe(mask, isMask: true) } }
    if !isNew { arrange(wanted, in: layer) }
  }

  /// Puts `wanted` in that order, and the other sublayers after them.
  private func arrange(_ wanted: [ModelLayer], in layer: ModelLayer) {
    let (old, handles) = (layer.sublayers, wanted.map(\.handle))
    guard !old.elementsEqual(wanted, by: ===) else { return }
    let isWanted = Set(handles)
    layer.reorder(wanted + old.filter { !isWanted.contains($0.handle) })
    onRollBack { layer.reorder(old) }
    record(.order(layer.handle, sublayers: handles))
  }
}
