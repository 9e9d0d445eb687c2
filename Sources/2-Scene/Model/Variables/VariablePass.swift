import Layers
import Wire

/// A value of a layer that comes from variables, or a plain one that replaces a part of such a value.
struct VariableUse {
  let path: PropertyPath
  let value: DeferredValue
  /// What it last stood for.
  let json: JSON
  /// The variables that were looked up to find that.
  let names: [String]

  var assignment: Assignment { Assignment(path: path, value: .deferred(value)) }
}

/// Fills in variables before values reach `DerivePass`, and sets the values again when their variables change.
struct VariablePass {
  let edit: Edit
  let scene: ModelScene

  private var values: DerivePass { DerivePass(edit: edit, scene: scene) }
  private var lists: ListPass { ListPass(edit: edit, scene: scene) }

  /// What the op `set` does with its key paths. `action` is the op's own `animation`.
  func set(_ assignments: [Assignment], on layer: ModelLayer, action: Action?) throws {
    let (filled, uses) = try fill(assignments, of: layer, variables: layer.state.specified.variables)
    if !uses.isEmpty || !layer.state.variableUses.isEmpty {
      let kept = layer.state.variableUses.filter { use in !assignments.contains { $0.path.overlaps(use.path) } }
      remember(kept.withoutUnneededParts + uses, in: layer)
    }
    try store(filled, in: layer, action: action)
  }

  /// Takes values back to what they were, at once. Those that came from variables go on following them.
  func restore(_ assignments: [Assignment], on layer: ModelLayer) throws {
    try store(assignments, in: layer, action: Action.none)
  }

  private func store(_ assignments: [Assignment], in layer: ModelLayer, action: Action?) throws {
    let old = layer.state.specified.variables
    try values.set(assignments, on: layer, action: action)
    let changed = layer.state.specified.variables.namesChanged(from: old)
    if !changed.isEmpty { try edit.budget.spend(visits: Double(old.values.count)) }
    // A list that gets new items in the same op drops its old rows first, since those may miss a variable now.
    try lists.update(layer, action: action)
    guard !changed.isEmpty else { return }
    do {
      try refresh(layer, using: changed, action: action)
    } catch let failure as Failure {
      let cause = assignments.last { $0.path.variable.map(failure.names.contains) == true }
      throw failure.error.within(.key(cause?.path.name ?? Property.variables.key))
    }
  }

  /// For a description: returns its assignments with plain values, and replaces the layer's record of its uses.
  func fill(described assignments: [Assignment], of layer: ModelLayer) throws -> [Assignment] {
    let (filled, uses) = try fill(assignments, of: layer, variables: .empty)
    if !uses.isEmpty || !layer.state.variableUses.isEmpty { remember(uses, in: layer) }
    return filled
  }

  /// For a subtree whose surroundings may have changed in any way.
  func refresh(_ top: ModelLayer, action: Action?) throws {
    do {
      try refresh(top, using: nil, action: action)
    } catch let failure as Failure {
      throw failure.error
    }
  }

  /// For variables that the stage has written back.
  func propagate(_ names: Set<String>, from layer: ModelLayer, action: Action?) throws {
    try refresh(layer, using: names, action: action)
  }

  /// A layer that cannot take the new value of a variable. It is not where the request named the variable.
  private struct Failure: Error {
    let error: RequestError
    let names: [String]

    init(_ cause: RequestError, in layer: ModelLayer, names: [String]) {
      let user = layer.id.map { "the layer \($0.quoted)" } ?? "a layer without an id"
      let place = cause.path.isEmpty ? "" : "\(cause.pathText) of "
      error = RequestError(cause.reason, "in \(place)\(user), \(cause.message)")
      self.names = names
    }
  }

  /// Nil stands for all names.
  private func refresh(_ layer: ModelLayer, using names: Set<String>?, action: Action?) throws {
    guard layer.load.variableUsers > 0 else { return }
    try edit.budget.spend(visits: Double(1 + layer.state.variableUses.count + layer.sublayers.count))
    var culprits: [String] = []
    do {
      try refreshValues(of: layer, using: names, culprits: &culprits, action: action)
      culprits = Array(names ?? [])
      try lists.update(layer, after: names, action: action)
    } catch let error as RequestError {
      throw Failure(error, in: layer, names: culprits)
    }
    try layer.forEachChild { try refresh($0, using: names, action: action) }
  }

  private func refreshValues(of layer: ModelLayer, using names: Set<String>?, culprits: inout [String], action: Action?)
    throws
  {
    var uses = layer.state.variableUses
    func isStale(_ use: VariableUse) -> Bool { names.map(use.names.isAmong) ?? true }
    guard let first = uses.firstIndex(where: isStale) else { return }
    let scope = VariableScope(layer)
    var changes: [Assignment] = []
    for index in first..<uses.count {
      let old = uses[index]
      let isOverwritten = old.path.isListed && changes.contains { old.path.isApplied(over: $0.path) }
      guard isOverwritten || isStale(old) else { continue }
      culprits = old.names
      try at(.key(old.path.name)) {
        uses[index] = try use(of: old.value, at: old.path, in: scope)
        if isOverwritten || uses[index].json != old.json { changes.append(try read(uses[index])) }
      }
    }
    remember(uses, in: layer)
    if !changes.isEmpty { try values.set(changes, on: layer, action: action) }
  }

  /// `old` are the layer's own variables before the assignments.
  private func fill(_ assignments: [Assignment], of layer: ModelLayer, variables old: Variables) throws
    -> (assignments: [Assignment], uses: [VariableUse])
  {
    guard assignments.contains(where: { $0.value.isDeferred || $0.path.variable != nil }) else {
      return (assignments, [])
    }
    let own = assignments.variables(from: old)
    try Variables.check(count: own.values.count)
    try edit.budget.spend(visits: Double(own.values.count * assignments.count { $0.path.variable != nil }))
    let scope = VariableScope(layer.parent).adding([.variables(own)])
    var uses: [VariableUse] = []
    let filled = try assignments.map { assignment in
      guard case .deferred(let value) = assignment.value else { return assignment }
      return try at(.key(assignment.path.name)) {
        uses.append(try use(of: value, at: assignment.path, in: scope))
        return try read(uses[uses.count - 1])
      }
    }
    return (filled, uses)
  }

  private func use(of value: DeferredValue, at path: PropertyPath, in scope: VariableScope) throws -> VariableUse {
    var names: [String] = []
    let json = try scope.fill(value, names: &names)
    return VariableUse(path: path, value: value, json: json, names: names)
  }

  private func read(_ use: VariableUse) throws -> Assignment {
    try edit.budget.spend(reading: use.json)
    let value = try use.value.value(from: use.json) { [edit] name, kind in
      let slot = edit.model.imageSlot(named: name, kind: kind)
      do {
        try edit.loadImage(Commit.ImageUse(slot: slot, isOnlyApplied: true))
      } catch let failure as ImageFailure {
        throw failure.cause
      }
      return slot
    }
    return Assignment(path: use.path, value: value)
  }

  private func remember(_ uses: [VariableUse], in layer: ModelLayer) { edit.change(layer) { $0.variableUses = uses } }
}

extension [VariableUse] {
  /// Without the plain parts of values that no longer come from variables.
  fileprivate var withoutUnneededParts: [VariableUse] {
    reduce(into: []) { kept, use in
      if !use.names.isEmpty || kept.contains(where: { use.path.isApplied(over: $0.path) }) { kept.append(use) }
    }
  }
}

extension [String] {
  func isAmong(_ names: Set<String>) -> Bool { contains(where: names.contains) }
}
