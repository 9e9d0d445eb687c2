import Layers
import Wire

/// Refuses bindings that follow themselves, or a key path that their source does not have.
struct BindingCheck {
  /// One binding of one layer.
  private struct Link: Hashable {
    let layer: LayerHandle
    let index: Int
  }

  /// How many steps of a cycle an error names.
  private static let mostNamedSteps: Int = 8

  let edit: Edit

  /// A new cycle must pass through a new binding, so the search starts only from those.
  func run(on layers: [(layer: ModelLayer, op: Int)], in commit: Commit) throws {
    var acyclic: Set<Link> = []
    for (layer, op) in layers where edit.model.layers[layer.handle] != nil {
      for (index, binding) in (layer.state.resolved.bindings?.entries ?? []).enumerated() {
        do {
          try search(from: Link(layer: layer.handle, index: index), acyclic: &acyclic)
          if let (source, path) = source(of: binding, on: layer) {
            try at(.key("keyPath")) { try path.requireProperty(of: source.type) }
          }
        } catch let error as RequestError {
          let place = [.key("ops"), .index(op)] + commit.ops[op].path(to: layer) + [.key(binding.target.name)]
          throw RequestError(error.reason, error.message, path: place + error.path)
        }
      }
    }
  }

  /// Depth first, with a stack of its own, since a chain can be as long as the scene is large.
  private func search(from start: Link, acyclic: inout Set<Link>) throws {
    guard !acyclic.contains(start) else { return }
    var stack = [(link: start, unvisited: try links(followedBy: start))]
    var onStack: Set<Link> = [start]
    while let link = stack.last?.link {
      guard let next = stack[stack.count - 1].unvisited.popLast() else {
        stack.removeLast()
        onStack.remove(link)
        acyclic.insert(link)
        continue
      }
      guard !acyclic.contains(next) else { continue }
      guard onStack.insert(next).inserted else { throw cycle(stack.map(\.link).drop { $0 != next } + [next]) }
      stack.append((next, try links(followedBy: next)))
    }
  }

  /// The bindings that write what this one reads.
  private func links(followedBy link: Link) throws -> [Link] {
    guard let (layer, binding) = resolve(link), let (source, path) = source(of: binding, on: layer) else { return [] }
    let entries = source.state.resolved.bindings?.entries ?? []
    try edit.budget.spend(visits: Double(1 + entries.count))
    return entries.indices.filter { entries[$0].target.affects(path) }.map { Link(layer: source.handle, index: $0) }
  }

  private func resolve(_ link: Link) -> (layer: ModelLayer, binding: Binding)? {
    guard let layer = edit.model.layers[link.layer], let bindings = layer.state.resolved.bindings else { return nil }
    return (layer, bindings.entries[link.index])
  }

  private func source(of binding: Binding, on layer: ModelLayer) -> (layer: ModelLayer, path: PropertyPath)? {
    guard case .value(let id, let path) = binding.source,
      let named = id.map({ edit.model.scenes[layer.scene]?.layersByID[$0] }) ?? layer
    else { return nil }
    guard let name = path.variable else { return (named, path) }
    let owner = sequence(first: named, next: \.parent).first { $0.state.resolved.variables.values[name] != nil }
    return (owner ?? named, path)
  }

  private func cycle(_ links: some Collection<Link>) -> RequestError {
    let steps = links.prefix(Self.mostNamedSteps).compactMap(resolve).map { layer, binding in
      "\(binding.target.name) of \(layer.id?.quoted ?? "a layer without an id")"
    }
    let rest = links.count > steps.count ? ", and so on" : ""
    return RequestError(.invalidValue, "the bindings form a cycle: \(steps.joined(separator: " follows "))\(rest)")
  }
}

extension Edit {
  /// For a layer that may have new bindings.
  func noteBindings(of layer: ModelLayer) {
    let values = layer.state.resolved
    guard values.hasObjects, let bindings = values.bindings else { return }
    newlyBound.append(layer)
    for binding in bindings.entries {
      combinations.note(values, animating: binding.target.property)
      pixelRequests.noteImages(binding.outputs, at: binding.target, of: layer)
      if binding.target.moves || values.alpha == 0 { pixelRequests.expose(layer) }
    }
  }
}

extension Op {
  /// From the op to the `bind` of a layer that it has made or changed.
  fileprivate func path(to layer: ModelLayer) -> [PathStep] {
    let bind = PathStep.key(Property.bind.key)
    switch self {
    case .add(_, let description, _), .apply(_, let description, _):
      return [.key("layer")] + (description.path(toLayer: layer.id) ?? []) + [bind]
    default: return [.key("values"), bind]
    }
  }
}

extension LayerDescription {
  /// For nil, to the first layer that has bindings and no id.
  fileprivate func path(toLayer wanted: String?) -> [PathStep]? {
    if id == wanted, mentions(.bind) { return [] }
    for (index, sublayer) in sublayers.enumerated() {
      if let rest = sublayer.path(toLayer: wanted) { return [.key("sublayers"), .index(index)] + rest }
    }
    return mask.first?.path(toLayer: wanted).map { [.key("mask")] + $0 }
  }
}
