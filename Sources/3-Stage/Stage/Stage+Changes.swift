import Geometry
import Layers
import Memory
import Motion

// Carries out transactions: the tree, its clocks and its screens.
extension Stage {
  /// In seconds. It keeps the products of nested replicators finite.
  private static let widestTimeSpread: Double = 1e30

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
    var snapshots: [LayerHandle: Node] = [:]
    for (handle, memory) in transaction.snapshots {
      snapshots[handle] = nodes[handle].map(makeSnapshot)
      snapshots[handle]?.memory = memory
    }
    lateness = transaction.dueTime.map { max(self.time - $0, 0) } ?? 0
    for change in transaction.changes { carryOut(change, run: run, snapshots: snapshots) }
    lateness = 0
    for simulator in simulators { simulator.commitDidEnd(in: self) }
    run.unfinished -= 1
    run.updateMemory()
    conclude(run)
    finishArrivedAnimators()
    finishSampling()
  }

  private func carryOut(_ change: Change, run: CommitRun, snapshots: [LayerHandle: Node]) {
    switch change {
    case .insert(let handle, let id, let scene, let values, let place):
      let role: Node.Role = if case .root = place { .root } else { .layer }
      let node = makeNode(values, handle: handle, scene: scene, role: role)
      node.id = id
      nodes[handle] = node
      put(node, at: place)
      noteImages(of: node)
      notify(.added, on: node)
    case .move(let handle, let place):
      guard let node = nodes[handle] else { return }
      let oldParent = node.parent
      node.detach()
      put(node, at: place)
      if node.parent !== oldParent { notify(.moved, on: node) }
    case .order(let handle, let sublayers): nodes[handle]?.reorder(sublayers.compactMap { nodes[$0] })
    case .remove(let handle, let animation, let memory):
      if let node = nodes[handle] { remove(node, after: animation, memory: memory, run: run) }
    case .set(let handle, let path, let value, let source, let animation):
      if let node = nodes[handle] { set(path, of: node, to: value, from: source, animation: animation, run: run) }
    case .animateVariable(let handle, let path, let value, let animation):
      guard let node = nodes[handle], node.model[path] != value else { return }
      beginChange(of: path, on: node, to: value, by: animation, run: run)
    case .shiftContent(let handle, let shift): if let node = nodes[handle] { shiftContent(of: node, by: shift) }
    case .actions(let handle, let actions): nodes[handle]?.actions = actions
    case .animate(let handle, let key, let animation, let origin):
      if let node = nodes[handle] {
        play(animation, on: node, key: key, origin: origin, run: run, snapshot: snapshots[handle])
        notify(.animated, on: node)
      }
    case .stop(let handle, let key, let hold): if let node = nodes[handle] { stop(key, on: node, hold: hold) }
    case .withdraw(let handle, let key):
      if let node = nodes[handle] { end(on: node, finished: false) { $0.key == key && $0.origin.isDescribed } }
    case .behave(let handle, let key, let behavior):
      if let node = nodes[handle] { notify(.behavior(key: key, behavior), on: node) }
    case .control(let name, let control): if let animator = animators[name] { self.control(animator, control) }
    case .finishRewind(let name, let number):
      if let animator = animators[name], animator.number == number { finishRewind(of: animator) }
    case .releaseRemovals(let name): if let animator = animators[name] { releaseRemovals(of: animator) }
    case .focus(let handle, let scene):
      if let node = handle.map({ nodes[$0] }) ?? roots[scene] { notify(.focus(isWanted: handle != nil), on: node) }
    case .image(let slot, let image): show(image, in: slot)
    case .stream(let handle, let stream): show(stream, in: handle)
    case .video(let handle, let command): videos.perform(command, on: handle, in: self)
    case .outputs(let areas): setScreens(areas)
    }
  }

  /// Keeps what depends on a model value in step with it.
  func modelDidChange(_ path: PropertyPath, of node: Node) {
    guard path.property.row.effect != .data else {
      if node.isAnimated || node.isBound || node.isFollowed { invalidateUnmarked(node) }
      node.shown = node.model
      return
    }
    node.shown = node.model
    node.mark(path.changesAppearance ? .appearance : .placement)
    invalidate(node)
    noteImages(of: node)
    guard path.cell.isEmpty else { return }
    if path.property.row.effect == .clock || path.property == .instanceCount || path.property == .instanceDelay {
      updateClocks(from: node)
    }
    if path.property == .output { placeOnScreen(node) }
  }

  private func put(_ node: Node, at place: Change.Place) {
    switch place {
    case .sublayer(let parent, let sibling): nodes[parent]?.insert(node, below: sibling.flatMap { nodes[$0] })
    case .mask(let parent): nodes[parent]?.setMask(node)
    case .root(let age):
      node.age = age
      roots[node.scene] = node
      placeOnScreen(node)
    }
    updateClocks(from: node)
  }

  func updateClocks(from top: Node) {
    top.forEachInSubtree { node in
      var inherited = node.parent?.clock ?? TimeMap()
      var spread = node.parent?.timeSpread ?? 0
      if let parent = node.parent, parent.model.type == .replicator {
        for values in [parent.model, parent.shown] {
          spread = max(spread, parent.timeSpread + abs(values[.instanceDelay]) * max(values[.instanceCount] - 1, 0))
        }
      }
      let speed = node.model[.speed]
      let timeOffset = node.links?.timeOffset ?? node.model[.timeOffset]
      inherited = inherited.nested(beginTime: node.model[.beginTime], speed: speed, timeOffset: timeOffset)
      node.clock = inherited
      node.timeSpread = min(spread * abs(speed), Self.widestTimeSpread)
      if node.isAnimated { invalidate(node) }
      if node.isLeaving, node.clock.rate <= 0 { finishedLeaving.append(node) }
    }
  }

  // MARK: Screens

  private func setScreens(_ areas: [OutputArea]) {
    let old = screens
    screens = areas.map { area in
      let node = old.first { $0.name == area.name }?.node ?? makeNode(LayerValues(.layer), role: .screen)
      let frame = SIMD4(Rect(size: area.size))
      guard node.model.plainFrame != frame || node.model.rect(.contentsRect) != area.viewport else {
        return (area.name, node)
      }
      node.model[PropertyPath.whole(.contentsRect)] = .vector(SIMD4(area.viewport))
      node.model.plainFrame = frame
      node.shown = node.model
      node.mark(.appearance)
      for root in node.sublayers { root.mark(.placement) }
      return (area.name, node)
    }
    for (_, screen) in old where !screens.contains(where: { $0.node === screen }) {
      finishedLeaving += screen.sublayers.filter(\.isLeaving)
    }
    for root in roots.values { placeOnScreen(root) }
  }

  /// Puts a root on the screen of its output, or on none if that output is absent.
  private func placeOnScreen(_ root: Node) {
    let screen = root.model[object: .output].name.map(screen(named:)) ?? screens.first?.node
    guard screen !== root.parent else { return }
    root.detach()
    screen?.insert(root, below: screen?.sublayers.first { $0.age > root.age })
  }
}
