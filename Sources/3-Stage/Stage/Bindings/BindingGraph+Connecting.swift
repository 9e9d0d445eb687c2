import Layers

// Connects bindings to their sources as layers come, go and change.
extension BindingGraph {
  func note(_ change: NodeChange, on node: Node) {
    switch change {
    case .added:
      if node.model.hasObjects, node.model.bindings != nil { markStale(node) }
      guard nodesByName != nil, let name = node.name else { return }
      nodesByName?[name] = node
      for follower in waiting.removeValue(forKey: name) ?? [:] { markStale(follower.value) }
    case .removed: remove(node)
    case .moved: haveVariablesMoved = !variableFollowers.isEmpty
    case .set(let path) where path.property == .bind: markStale(node)
    case .set: if node.isBound { noteTextChange(of: node) }
    default: break
    }
  }

  /// A variable is looked up from its layer upward, so one that comes or goes can change the sources of bindings.
  func noteVariables(old: Variables, new: Variables, onlyOneChanged: Bool) {
    guard !variableFollowers.isEmpty else { return }
    let areSame = old.values.count == new.values.count && (onlyOneChanged || old.values.keys == new.values.keys)
    if !areSame { haveVariablesMoved = true }
  }

  /// Sources come first, so that each link of a chain is evaluated once.
  func connectStaleNodes(in stage: Stage) {
    if exchange(&haveVariablesMoved, with: false) { variableFollowers.values.forEach(markStale) }
    for first in exchange(&stale, with: []) where first.links?.state == .stale {
      var stack = [first]
      while let node = stack.last {
        node.links?.state = .connecting
        let sources = (node.model.bindings?.entries ?? []).map { source(of: $0, on: node, in: stage) }
        if let upstream = sources.first(where: { $0?.links?.state == .stale }), let upstream {
          stack.append(upstream)
        } else {
          connect(stack.removeLast(), to: sources, in: stage)
        }
      }
    }
  }

  private func links(of node: Node) -> NodeLinks {
    let links = node.links ?? NodeLinks(graph: self)
    node.links = links
    return links
  }

  private func markStale(_ node: Node) {
    guard links(of: node).state != .stale else { return }
    links(of: node).state = .stale
    stale.append(node)
  }

  private func remove(_ node: Node) {
    if nodesByName != nil, let name = node.name, nodesByName?[name] === node { nodesByName?[name] = nil }
    guard let links = node.links else { return }
    for feed in links.feeds {
      while let link = feed.followers.last {
        link.lastInput = feed.value
        feed.remove(link)
        markStale(link.node)
      }
    }
    links.feeds = []
    node.isFollowed = false
    disconnect(node)
    links.state = .connected
  }

  private func disconnect(_ node: Node) {
    variableFollowers[node.serial] = nil
    for link in node.links?.links ?? [] {
      linkCount -= 1
      if case .value(let id?, _) = link.binding.source, case let name = LayerName(scene: node.scene, id: id) {
        waiting[name]?[node.serial] = nil
        if waiting[name]?.isEmpty == true { waiting[name] = nil }
      }
      guard let feed = link.feed else { continue }
      link.lastInput = feed.value
      feed.remove(link)
      if feed.followers.isEmpty { discard(feed) }
    }
  }

  private func discard(_ feed: Feed) {
    guard let source = feed.node else {
      clockFeeds[ObjectIdentifier(feed)] = nil
      earliestWake = -.infinity
      return
    }
    source.links?.feeds.removeAll { $0 === feed }
    source.isFollowed = source.links?.feeds.isEmpty == false
  }

  /// `sources` has an entry for each of the node's bindings.
  private func connect(_ node: Node, to sources: [Node?], in stage: Stage) {
    let state = links(of: node)
    let oldTimeOffset = state.timeOffset
    disconnect(node)
    let entries = node.model.bindings?.entries ?? []
    state.state = .connected
    state.links = entries.map { Link($0, on: node) }
    state.areIndependent = entries.indices.allSatisfy { index in
      let target = entries[index].target
      return target.form != .frame && !entries[..<index].contains { $0.target.overlaps(target) }
    }
    state.text = state.links.contains(where: \.isText) ? state.text ?? BoundText() : nil
    node.isBound = !entries.isEmpty
    linkCount += entries.count
    for (link, source) in zip(state.links, sources) { connect(link, to: source, state, in: stage) }
    resample(node, in: stage)
    node.mark(.appearance)
    node.particles?.wake()
    if state.timeOffset != oldTimeOffset { stage.updateClocks(from: node) }
  }

  private func connect(_ link: Link, to source: Node?, _ state: NodeLinks, in stage: Stage) {
    let node = link.node
    guard case .value(let id, let path) = link.binding.source else {
      let feed = Feed(node: nil, path: nil)
      feed.add(link, isIndependent: state.areIndependent)
      feed.value = feed.readClock(at: stage.now)
      clockFeeds[ObjectIdentifier(feed)] = feed
      earliestWake = min(earliestWake, feed.wakeTime)
      return
    }
    if path.variable != nil { variableFollowers[node.serial] = node }
    guard let source else {
      if let id { waiting[LayerName(scene: node.scene, id: id), default: [:]][node.serial] = node }
      return
    }
    feed(of: path, on: source).add(link, isIndependent: state.areIndependent)
  }

  private func feed(of path: PropertyPath, on source: Node) -> Feed {
    if let feed = source.links?.feeds.first(where: { $0.path == path }) { return feed }
    let feed = Feed(node: source, path: path)
    feed.value = feed.readNode()
    links(of: source).feeds.append(feed)
    source.isFollowed = true
    return feed
  }

  /// Nil for the wall clock, and for a layer that is absent.
  private func source(of binding: Binding, on node: Node, in stage: Stage) -> Node? {
    guard case .value(let id, let path) = binding.source else { return nil }
    if id != nil, nodesByName == nil {
      let named = stage.nodes.values.compactMap { node in node.name.map { ($0, node) } }
      nodesByName = Dictionary(named) { first, _ in first }
    }
    guard let named = id.map({ nodesByName?[LayerName(scene: node.scene, id: $0)] }) ?? node else { return nil }
    guard let name = path.variable else { return named }
    return sequence(first: named, next: \.parent).first { $0.model.variables.values[name] != nil } ?? named
  }
}

extension Node {
  fileprivate var name: LayerName? { id.map { LayerName(scene: scene, id: $0) } }
}
