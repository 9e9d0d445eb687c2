import Geometry
import Layers
import Layout

/// Lays out what an edit has made dirty. It brings the boxes of those layers up to date, follows each change upward for
/// as long as it matters to the parent, and places the boxes from there down. `FrameWriter` stores the results.
struct LayoutPass {
  private typealias Entry = LayoutChanges.Entry

  let edit: Edit

  /// It may be run again in the same edit.
  func run() throws {
    guard !edit.layout.isEmpty else { return }
    let writer = FrameWriter(edit: edit)
    let solver = Solver(delegate: writer)
    edit.undo.onRollBack(solver.rollBack)
    // Sizes would be guesses, and each guess would have texts laid out in vain.
    let lacksContent = edit.isWaiting
    // Placing a layer makes its pinned and autoresizing sublayers dirty, for the next round.
    while !edit.layout.isEmpty {
      try assignRoles(appearing: &writer.appearing)
      let (entries, indices) = edit.layout.take()
      guard try updateBoxes(of: entries, solver), !lacksContent else { return }
      for top in try topmost(of: entries, indices, solver) { try place(top, solver, writer) }
    }
  }

  private func isInModel(_ layer: ModelLayer) -> Bool { edit.model.layers[layer.handle] != nil }

  // MARK: Roles and directions

  /// A new role or direction makes more layers dirty, which are then gone over too.
  private func assignRoles(appearing: inout Set<LayerHandle>) throws {
    var index = 0
    while index < edit.layout.entries.count {
      let entry = edit.layout.entries[index]
      index += 1
      guard isInModel(entry.layer) else { continue }
      try inheritDirection(entry.layer, action: entry.action)
      try assignRole(entry.layer, action: entry.action, appearing: &appearing)
      guard entry.hasNewSublayers else { continue }
      try edit.budget.spend(visits: Double(entry.layer.sublayers.count))
      try entry.layer.forEachChild { try assignRole($0, action: entry.action, appearing: &appearing) }
    }
  }

  private func inheritDirection(_ layer: ModelLayer, action: Action?) throws {
    let direction = layer.isRightToLeft(with: layer.state.specified)
    guard direction != layer.state.layout.isRightToLeft, let scene = edit.enterScene(of: layer) else { return }
    edit.changeLayout(of: layer) { $0.isRightToLeft = direction }
    if layer.state.layout.role != .none {
      edit.layout.note(layer, action: action)
    } else if layer.type == .text {
      try DerivePass(edit: edit, scene: scene).set([], on: layer, action: Action.none)
    }
    try layer.forEachChild { try inheritDirection($0, action: action) }
  }

  private func assignRole(_ layer: ModelLayer, action: Action?, appearing: inout Set<LayerHandle>) throws {
    let old = layer.state.layout.role
    let role = layer.layoutRole(with: layer.state.specified)
    guard role != old, let scene = edit.enterScene(of: layer) else { return }
    if let parent = layer.parent, old == .flow || role == .flow {
      edit.layout.noteSublayers(of: parent, action: action)
    }
    if old == .hidden, role == .flow { appearing.insert(layer.handle) }
    edit.change(layer) { state in
      state.layout.role = role
      state.layout.keepsSize =
        (role == .hidden || role == .loose) && (old == .flow || old == .pinned || state.layout.keepsSize)
      if role == .none || role == .free { state.layout.isDragged = false }
      guard role == .none else { return }
      state.layout.box = nil
      state.layout.placement = nil
      state.layout.naturalText = nil
    }
    guard role == .none else { return edit.layout.note(layer, action: action) }
    try DerivePass(edit: edit, scene: scene).restoreFrame(
      of: layer, action: layer.isNew(in: edit) ? Action.none : action)
  }

  // MARK: Boxes

  /// Returns false if a text has yet to be measured. It asks for all such texts, so that they are made together.
  private func updateBoxes(of entries: [Entry], _ solver: Solver) throws -> Bool {
    var isComplete = true
    var containers: [ModelLayer] = []
    for entry in entries where entry.layer.state.layout.role != .none && isInModel(entry.layer) {
      let layer = entry.layer
      let content =
        try layer.type == .text ? LayoutText(edit: edit).content(of: layer) : Content(imageOf: layer.state.specified)
      if layer.type == .text, content == nil { isComplete = false }
      let known = layer.state.layout.box
      let box = known ?? Box(key: layer.handle.number, solver: solver)
      if known == nil { edit.changeLayout(of: layer) { $0.box = box } }
      if entry.hasNewSublayers || (known == nil && layer.hasLayout) { containers.append(layer) }
      solver.update(box, style: Style(of: layer, content: content), content: content)
    }
    for layer in containers {
      guard let box = layer.state.layout.box else { continue }
      solver.update(
        box, children: layer.sublayers.compactMap { $0.state.layout.role == .flow ? $0.state.layout.box : nil })
    }
    return isComplete
  }

  /// The layers from which placing has to start, parents first. The others are placed by a parent that is.
  private func topmost(of dirty: [Entry], _ indices: [LayerHandle: Int], _ solver: Solver) throws -> [Entry] {
    var entries = dirty
    var indices = indices
    var levels: [[Int]] = []

    /// Hands a layer's action to its dirty ancestors. Returns false unless its parent is dirty and places it.
    func leaveToParent(_ index: Int) -> Bool {
      let layer = entries[index].layer
      guard layer.state.layout.role == .flow, let parent = layer.parent.flatMap({ indices[$0.handle] }) else {
        return false
      }
      if entries[index].action != nil, entries[parent].action == nil {
        entries[parent].action = entries[index].action
        _ = leaveToParent(parent)
      }
      return true
    }

    for index in dirty.indices {
      guard let box = dirty[index].layer.state.layout.box, isInModel(dirty[index].layer) else { continue }
      guard !leaveToParent(index) else {
        solver.forgetAnswers(of: box)
        continue
      }
      let depth = dirty[index].layer.depth
      while levels.count <= depth { levels.append([]) }
      levels[depth].append(index)
    }
    var tops: [Int] = []
    for depth in levels.indices.reversed() {
      for index in levels[depth].reversed() {
        let layer = entries[index].layer
        guard let box = layer.state.layout.box else { continue }
        if layer.state.layout.role != .flow {
          solver.forgetAnswers(of: box)
          tops.append(index)
        } else if leaveToParent(index) {
          solver.forgetAnswers(of: box)
        } else if let parent = layer.parent, let outer = parent.state.layout.box, try solver.revalidate(box, in: outer)
        {
          indices[parent.handle] = entries.count
          levels[depth - 1].append(entries.count)
          entries.append(Entry(layer: parent, action: entries[index].action))
        } else {
          tops.append(index)
        }
      }
    }
    return tops.reversed().map { entries[$0] }
  }

  private func place(_ top: Entry, _ solver: Solver, _ writer: FrameWriter) throws {
    let layer = top.layer
    let state = layer.state.layout
    guard let box = state.box, box.needsArranging, let scene = edit.enterScene(of: layer) else { return }
    solver.pixelScale = scene.pixelGrid.scale
    writer.begin(in: scene, action: top.action)
    let parentSize = layer.parent?.state.resolved.bounds.size ?? .zero
    if state.role == .flow || (state.keepsSize && box.placement != nil) {
      try solver.placeAgain(box, in: state.role == .flow ? layer.parent?.state.layout.box : nil)
    } else if state.role == .pinned, let inset = layer.state.specified.inset, let parent = layer.parent {
      let area = Rect(origin: origin(of: parent, in: scene), size: parentSize)
      let outer = parent.state.layout
      try solver.place(box, pinnedBy: inset, to: outer.box, area: area, isRightToLeft: outer.isRightToLeft == true)
    } else {
      try solver.place(box, at: origin(of: layer, in: scene), in: parentSize)
    }
    if edit.layout.isLimited { try edit.checkLimits(in: scene) }
  }

  /// Where a layer's top left lies from a corner of a pixel, leaving out transforms and scrolling.
  private func origin(of layer: ModelLayer, in scene: ModelScene) -> Point {
    guard let parent = layer.parent else { return scene.pixelGrid.rootOrigin }
    // Layout has put the others on pixels.
    guard !layer.state.layout.role.isPlacedByLayout else { return .zero }
    let frame = (layer.state.layout.role == .free ? layer.state.specified : layer.state.resolved).plainFrame
    return origin(of: parent, in: scene) + Point(frame.x, frame.y)
  }
}

extension ModelLayer {
  func isNew(in edit: Edit) -> Bool { state.layout.insertion.transaction == edit.transaction.number }
}
