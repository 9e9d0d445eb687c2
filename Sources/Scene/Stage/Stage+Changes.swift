import Geometry
import Motion

// Carries out transactions: the tree, its clocks and its screens.
extension Stage {
  /// Makes a transaction take effect at `time`, or at the stage's time if that is later.
  public func activate(_ transaction: Transaction, at time: Double, mostTicks: Int = .max) {
    if time > self.time { advance(to: time, mostTicks: mostTicks) }
    lastTransaction = transaction.number
    let run = CommitRun(transaction, at: self.time)
    if let name = run.name {
      if let replaced = animators[name] { retire(replaced) }
      animators[name] = run
    }
    // Counted as an animation of its own, so that the commit cannot complete before all its changes are in.
    run.unfinished = 1
    var oldLooks: [LayerHandle: Node] = [:]
    for handle in transaction.transitioning { oldLooks[handle] = nodes[handle].map(frozenCopy) }
    for change in transaction.changes { carryOut(change, run: run, oldLooks: oldLooks) }
    for simulator in simulators { simulator.commitDidEnd(in: self) }
    run.unfinished -= 1
    conclude(run)
    finishArrivedAnimators()
    settle()
  }

  private func carryOut(_ change: Change, run: CommitRun, oldLooks: [LayerHandle: Node]) {
    switch change {
    case .insert(let handle, let seed):
      let role: Node.Role = if case .root = seed.place { .root } else { .layer }
      let node = makeNode(seed.values, handle: handle, scene: seed.scene, role: role)
      node.id = seed.id
      nodes[handle] = node
      put(node, at: seed.place)
      notify(.added, on: node)
    case .move(let handle, let place):
      guard let node = nodes[handle] else { return }
      let oldParent = node.parent
      node.detach()
      put(node, at: place)
      if node.parent !== oldParent { notify(.moved, on: node) }
    case .order(let handle, let sublayers): nodes[handle]?.reorder(sublayers.compactMap { nodes[$0] })
    case .remove(let handle, let animation): if let node = nodes[handle] { remove(node, after: animation, run: run) }
    case .set(let handle, let path, let value, let animation):
      if let node = nodes[handle] { set(path, of: node, to: value, animation: animation, run: run) }
    case .actions(let handle, let actions): nodes[handle]?.actions = actions
    case .animate(let handle, let key, let animation, let origin):
      if let node = nodes[handle] {
        play(animation, on: node, key: key, origin: origin, run: run, oldLook: oldLooks[handle])
      }
    case .stop(let handle, let key, let hold): if let node = nodes[handle] { stop(key, on: node, hold: hold) }
    case .withdraw(let handle, let key):
      if let node = nodes[handle] { end(on: node, finished: false) { $0.key == key && $0.origin.isDescribed } }
    case .behave(let handle, let key, let behavior):
      if let node = nodes[handle] { notify(.behavior(key: key, behavior), on: node) }
    case .control(let name, let control): if let animator = animators[name] { self.control(animator, control) }
    case .image(let slot, let content):
      slot.show(content)
      for node in nodes.values where node.shown.hasObjects || node.particles != nil { node.mark(.look) }
    case .outputs(let areas): setScreens(areas)
    }
  }

  /// Keeps what depends on a model value in step with it.
  func modelDidChange(_ path: PropertyPath, of node: Node) {
    node.shown = node.model
    node.mark(path.changesLook ? .look : .placement)
    disturb(node)
    guard path.cell.isEmpty else { return }
    if path.property.row.effect == .clock || path.property == .instanceCount || path.property == .instanceDelay {
      updateClocks(from: node)
    }
    if path.property == .output { seat(node) }
  }

  private func put(_ node: Node, at place: Change.Place) {
    switch place {
    case .sublayer(let parent, let sibling): nodes[parent]?.insert(node, below: sibling.flatMap { nodes[$0] })
    case .mask(let parent): nodes[parent]?.setMask(node)
    case .root(let age):
      node.age = age
      roots[node.scene] = node
      seat(node)
    }
    updateClocks(from: node)
  }

  private func updateClocks(from top: Node) {
    top.forEachInSubtree { node in
      var (inherited, spread) = (node.parent?.clock ?? TimeMap(), node.parent?.timeSpread ?? 0)
      if let parent = node.parent, parent.model.type == .replicator {
        for values in [parent.model, parent.shown] {
          spread = max(spread, parent.timeSpread + abs(values[.instanceDelay]) * max(values[.instanceCount] - 1, 0))
        }
      }
      let speed = node.model[.speed]
      inherited = inherited.nested(beginTime: node.model[.beginTime], speed: speed, timeOffset: node.model[.timeOffset])
      (node.clock, node.timeSpread) = (inherited, min(spread * abs(speed), 1e30))
      if node.isAnimated { disturb(node) }
      if node.isLeaving, node.clock.rate <= 0 { departed.append(node) }
    }
  }

  // MARK: Screens

  private func setScreens(_ areas: [OutputArea]) {
    let old = screens
    screens = areas.map { area in
      let node = old.first { $0.name == area.name }?.node ?? makeNode(LayerValues(.layer), role: .screen)
      let frame = SIMD4(Rect(size: area.size))
      guard node.model.plainFrame != frame else { return (area.name, node) }
      node.model.plainFrame = frame
      node.shown = node.model
      node.mark(.look)
      for root in node.sublayers { root.mark(.placement) }
      return (area.name, node)
    }
    for (_, screen) in old where !screens.contains(where: { $0.node === screen }) {
      departed += screen.sublayers.filter(\.isLeaving)
    }
    for root in roots.values { seat(root) }
  }

  /// Puts a root on the screen of its output, or on none if that output is absent.
  private func seat(_ root: Node) {
    let screen = root.model[object: .output].name.map(screen(named:)) ?? screens.first?.node
    guard screen !== root.parent else { return }
    root.detach()
    screen?.insert(root, below: screen?.sublayers.first { $0.age > root.age })
  }

  // MARK: Leaving

  private func remove(_ top: Node, after animation: Animation?, run: CommitRun) {
    var count = 0
    top.forEachInSubtree { node in
      guard let handle = node.handle, nodes[handle] != nil else { return }
      notify(.removed, on: node)
      for index in node.playbacks.indices { reportEnd(of: index, on: node, finished: false, at: time) }
      for index in node.playbacks.indices { node.playbacks[index].hasStarted = true }
      nodes[handle] = nil
      count += 1
    }
    top.forEachInSubtree { $0.id = nil }
    if roots[top.scene] === top { roots[top.scene] = nil }
    // Layers on their way out are beyond the model's count, so they have an allowance of their own.
    guard let animation, top.parent != nil, top.clock.rate > 0, leavingCount + count <= limits.layers else {
      return dispose(top)
    }
    top.forEachInSubtree { node in
      if !node.isLeaving { leavingCount += 1 }
      node.isLeaving = true
    }
    play(animation, on: top, key: "onOrderOut", origin: .leaving, run: run, oldLook: nil)
  }

  func dispose(_ top: Node) {
    top.detach()
    top.forEachInSubtree { node in
      if node.isLeaving { leavingCount -= 1 }
      node.isLeaving = false
      end(on: node, finished: false) { _ in true }
    }
  }

  /// The subtree as it is shown now, for a transition.
  private func frozenCopy(of node: Node) -> Node {
    let copy = makeNode(node.shown, scene: node.scene)
    copy.particles = node.particles?.frozen
    copy.drawn.lastPictures = node.drawn.lastPictures
    copy.generation = 1
    // A transition that is cut short is kept in the copy, so nothing jumps; but such nesting must not grow for ever.
    if let running = node.transition, running.oldLook?.generation ?? 0 < 2, !node.isLeaving {
      copy.transition = running
      copy.generation += running.oldLook?.generation ?? 0
    }
    for child in node.sublayers + [node.mask].compactMap(\.self) {
      let childCopy = frozenCopy(of: child)
      copy.generation = max(copy.generation, childCopy.generation)
      if child === node.mask { copy.setMask(childCopy) } else { copy.insert(childCopy, below: nil) }
    }
    return copy
  }
}
