import Geometry
import Layers
import Wire

/// Keeps the rows of a list equal to its template and its items.
struct ListPass {
  /// Of more `reveal` ops on one list in a commit, the earlier ones may have no effect.
  private static let mostPinnedItems: Int = 16

  let edit: Edit
  let scene: ModelScene

  private var variables: VariablePass { VariablePass(edit: edit, scene: scene) }

  /// Call this when a layer's `template` or `items` may have changed. `action` is the op's own `animation`.
  func update(_ list: ModelLayer, action: Action?) throws {
    let values = list.state.specified
    guard list.list != nil || values.template != nil else { return }
    edit.lists.stale[list.handle] = list
    let old = list.list?.state ?? ListState()
    // A long list that now needs a row for every item is refused if those are too many.
    let needsAllRows = old.geometry != nil && geometry(of: list) == nil
    guard old.template != values.template || old.items != values.items || needsAllRows else { return }
    try checker(for: list)?.check(0..<values.items.count, blamesTemplate: old.template != values.template)
    try takeItems(of: list, action: action) { values.items.index(ofKey: old.items.key(at: $0)) }
  }

  /// Call this when variables around a list have changed. Nil stands for any.
  func update(_ list: ModelLayer, after names: Set<String>?, action: Action?) throws {
    try update(list, action: action)
    try checker(for: list)?.check(0..<list.state.specified.items.count, blamesTemplate: true, using: names)
  }

  /// Call this once `apply` has given a layer and its ancestors their values.
  func conform(_ list: ModelLayer, action: Action?) throws {
    guard list.list != nil || list.state.specified.template != nil else { return }
    let hadItems = list.list?.state.items == list.state.specified.items
    try hadItems ? update(list, after: nil, action: action) : update(list, action: action)
    for row in list.rows { try variables.refresh(row, action: action) }
  }

  func splice(_ splice: Op.Splice, in list: ModelLayer, action: Action?) throws {
    guard list.state.specified.template != nil else {
      throw RequestError(.invalidValue, "this layer is no list, since it has no \"template\"", path: [.key("id")])
    }
    let old = list.state.specified.items
    let start = splice.index ?? old.count
    _ = try at(.key("index")) { try Double(start).checked(in: 0...Double(old.count)) }
    let removed = start..<start + min(splice.removeCount, old.count - start)
    let items = try at(.key("items")) { try old.replacing(removed, with: splice.items) }
    try edit.budget.spend(visits: Double(items.spliceCost))
    edit.change(list) { $0.variableUses.removeAll { $0.path.property == .items } }
    let assignment = Assignment(path: .whole(.items), value: items.count == 0 ? .none : .items(items))
    try DerivePass(edit: edit, scene: scene).set([assignment], on: list, action: action)
    try checker(for: list)?.check(start..<start + splice.items.count, blamesTemplate: false)
    edit.lists.stale[list.handle] = list
    try takeItems(of: list, action: action) { index in
      if removed.contains(index) { return old[index].id.flatMap(items.index) }
      return index < start ? index : index + items.count - old.count
    }
  }

  /// Makes the rows that the view needs now, and drops the others. Nothing animates, and nothing is refused: a row
  /// that cannot be made leaves a gap. Returns whether there is anything to lay out.
  func moveWindow(of list: ModelLayer) -> Bool {
    guard let old = list.list?.state else { return false }
    var geometry = geometry(of: list)
    geometry?.origin = old.geometry?.origin ?? 0
    // The rows tell where the first line is only while the lines are as they were laid out.
    let firstInLine = zip(old.built.joined(), list.rows).first { index, _ in index >= geometry?.leadingItems ?? 0 }
    let hasNewLines = geometry != old.geometry
    if !hasNewLines, let (index, row) = firstInLine { geometry?.place(item: index, at: row.edge(in: list)) }
    edit.changeList(of: list) { state in
      state.geometry = geometry
      state.window = RowWindow(list: list, state: state).nearView
    }
    guard hasNewLines || wantedRanges(of: list) != old.built else { return false }
    let wasRestoring = exchange(&edit.isRestoring, with: true)
    defer { edit.isRestoring = wasRestoring }
    edit.attempt {
      try RowMaker(edit: edit, scene: scene, list: list, old: old, action: nil).make(wantedRanges(of: list))
    }
    return hasNewLines || list.list?.state.built != old.built
  }

  /// Gives an item a row for the rest of the edit, wherever the view is.
  func pin(_ key: String, in list: ModelLayer) throws {
    guard let old = list.list?.state else { return }
    edit.lists.pinned[list.handle] = (edit.lists.pinned[list.handle] ?? []).suffix(Self.mostPinnedItems - 1) + [key]
    edit.lists.stale[list.handle] = list
    try RowMaker(edit: edit, scene: scene, list: list, old: old, action: nil).make(wantedRanges(of: list))
  }

  private func checker(for list: ModelLayer) -> ItemChecker? {
    let values = list.state.specified
    return values.template.map {
      ItemChecker(edit: edit, template: $0, items: values.items, outer: VariableScope(list))
    }
  }

  private func geometry(of list: ModelLayer) -> RowGeometry? {
    checker(for: list).flatMap { RowGeometry(of: list, $0) }
  }

  private func wantedRanges(of list: ModelLayer) -> [Range<Int>] {
    guard let state = list.list?.state else { return [] }
    return RowWindow(list: list, state: state).ranges(pinned: edit.lists.pinned[list.handle] ?? [])
  }

  /// `newIndex` tells where an item has gone.
  private func takeItems(of list: ModelLayer, action: Action?, newIndex: (Int) -> Int?) throws {
    let values = list.state.resolved
    let old = list.list?.state ?? ListState()
    let anchor = ViewAnchor(edit: edit, list: list).follow(newIndex)
    var geometry = geometry(of: list)
    geometry?.origin = old.geometry?.origin ?? 0
    if let anchor { geometry?.place(item: anchor.index, at: anchor.position) }
    edit.changeList(of: list) { state in
      state.template = values.template
      state.items = values.items
      state.geometry = geometry
      if old.template == nil { state.view.show(values.bounds.origin, zoom: values.zoom) }
    }
    if list.hasLayout { edit.layout.note(list, action: action) }
    var maker = RowMaker(edit: edit, scene: scene, list: list, old: old, action: action)
    maker.hasShiftedIndices = anchor.map { $0.index != $0.firstIndex } ?? false
    try maker.make(wantedRanges(of: list))
  }
}
