import Layers
import Wire

/// Makes, changes and drops the rows of one list, so that certain items have them.
struct RowMaker {
  let edit: Edit
  let scene: ModelScene
  /// Its state has the template and the items to go by.
  let list: ModelLayer
  /// What the present rows were made from.
  let old: ListState
  /// The op's own `animation`.
  let action: Action?
  /// Whether items before the view have come or gone. An item without an id then has another's row, which lies
  /// elsewhere, and takes a new one at once instead.
  var hasShiftedIndices: Bool = false

  func make(_ ranges: [Range<Int>]) throws {
    guard let state = list.list?.state else { return }
    let wanted = ranges.joined().map { (index: $0, key: state.items.key(at: $0)) }
    try edit.budget.spend(visits: Double(wanted.count + list.sublayers.count))
    let kept = dropRows(except: Set(wanted.map(\.key)), state)
    guard let template = state.template else { return finish([], state) }
    var rows: [(index: Int, row: ModelLayer)] = []
    var isFull = false
    for (index, key) in wanted {
      let item = state.items[index]
      func place() throws {
        let row = try kept[key].map { try update($0, to: item, key: key, template) } ?? build(item, key: key, template)
        rows.append((index, row))
      }
      if kept[key] != nil || !edit.isRestoring || state.geometry == nil {
        try locatingErrors(place)
      } else if !isFull {
        let omissionCount = edit.omissions.count
        edit.attempt(place)
        isFull = edit.omissions.count > omissionCount && edit.omissions.last?.reason == .limitExceeded
      }
    }
    finish(rows, state)
  }

  /// Returns the rows that stay, by key.
  private func dropRows(except keys: Set<String>, _ state: ListState) -> [String: ModelLayer] {
    var kept: [String: ModelLayer] = [:]
    for row in list.rows {
      let key = row.state.specified.itemKey ?? ""
      let isDisplaced = hasShiftedIndices && row.state.item?.id == nil
      if keys.contains(key), !isDisplaced, row.type == state.template?.description.type {
        kept[key] = row
      } else {
        let hasLeft = state.template == nil || state.items.index(ofKey: key) == nil
        edit.discard(row, from: scene, runsAction: hasLeft && !isDisplaced)
      }
    }
    return kept
  }

  private func update(_ row: ModelLayer, to item: Item, key: String, _ template: Template) throws -> ModelLayer {
    if template != old.template {
      try checkDepth(of: template)
      let description = template.row(for: item, key: key, listID: list.id)
      try Reconciler(edit: edit, scene: scene).apply(description, to: row, action: action)
    } else if row.state.item !== item, row.state.item?.fields != item.fields {
      let assignment = Assignment(path: .whole(.variables), value: Value(template.variables(for: item)))
      try VariablePass(edit: edit, scene: scene).set([assignment], on: row, action: action)
    }
    if row.state.item !== item { edit.change(row) { $0.item = item } }
    return row
  }

  private func build(_ item: Item, key: String, _ template: Template) throws -> ModelLayer {
    try checkDepth(of: template)
    let isDisplaced = hasShiftedIndices && item.id == nil
    let isEntering = old.template != nil && !isDisplaced && old.items.index(ofKey: key) == nil
    let description = template.row(for: item, key: key, listID: list.id)
    let row = try Reconciler(edit: edit, scene: scene).addRow(description, to: list, isEntering: isEntering)
    edit.change(row) { $0.item = item }
    // Nested templates multiply, so the limit cannot wait for the end of the op.
    try edit.budget.checkLayerCount(of: scene, mayDropLayers: !edit.isRestoring)
    return row
  }

  private func checkDepth(of template: Template) throws {
    do {
      try edit.model.limits.check(depth: list.depth + 1 + template.height)
    } catch let error as RequestError {
      throw RequestError(error.reason, "the template nests too deeply, or without end: \(error.message)")
    }
  }

  private func locatingErrors(_ body: () throws -> Void) throws {
    do {
      try body()
    } catch let error as RequestError {
      // A template that comes from a variable is written elsewhere, so a path into it would lead nowhere.
      let isVariable = list.state.variableUses.contains { $0.path.property == .template }
      throw RequestError(error.reason, error.message, path: [.key("template")] + (isVariable ? [] : error.path))
    }
  }

  /// Puts the rows in order, and has layout leave room for those that are missing.
  private func finish(_ rows: [(index: Int, row: ModelLayer)], _ state: ListState) {
    edit.arrange(list.ownSublayers + rows.map(\.row), in: list)
    edit.changeList(of: list) { $0.built = RowWindow.merged(rows.map { $0.index..<$0.index + 1 }) }
    guard state.geometry != nil || old.geometry != nil else { return }
    let count = state.items.count
    var previous = -1
    for (index, row) in rows {
      edit.setAbsentRoom(before: row, state.geometry?.room(after: previous, before: index, of: count) ?? 0)
      previous = index
    }
    edit.setAbsentRoom(atEndOf: list, state.geometry?.room(after: previous, before: count, of: count) ?? 0)
  }
}
