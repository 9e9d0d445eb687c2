import Layers

/// The layers that an edit has made dirty, for `LayoutPass`.
struct LayoutChanges {
  struct Entry {
    let layer: ModelLayer
    /// The `animation` of the op that made it dirty. Nil leaves it to the commit.
    var action: Action?
    /// Whether sublayers have come, gone, moved or changed their roles.
    var hasNewSublayers: Bool = false
  }

  private(set) var entries: [Entry] = []
  private var indices: [LayerHandle: Int] = [:]
  /// The `animation` of the `apply` that is under way.
  var opAction: Action?
  /// The cross-fades for texts whose new words have yet to be laid out.
  var textFades: [LayerHandle: Animation] = [:]
  /// The scenes that have only now got a size. A first size resizes no autoresizing layers.
  var newlySizedScenes: Set<String> = []
  /// Whether the memory for the new frames and their animations can be refused. Only a client's commit has someone to
  /// tell, and removing layers is how a client makes room.
  var isLimited: Bool = false

  var isEmpty: Bool { entries.isEmpty }

  mutating func note(_ layer: ModelLayer, action: Action? = nil) {
    let action = action ?? opAction
    guard let index = indices[layer.handle] else {
      indices[layer.handle] = entries.count
      return entries.append(Entry(layer: layer, action: action))
    }
    if action != nil { entries[index].action = action }
  }

  mutating func noteSublayers(of layer: ModelLayer, action: Action? = nil) {
    if layer.hasLayout { noteNewFlow(in: layer, action: action) }
  }

  /// For a layer that may also have lost its layout.
  mutating func noteNewFlow(in layer: ModelLayer, action: Action? = nil) {
    note(layer, action: action)
    if let index = indices[layer.handle] { entries[index].hasNewSublayers = true }
  }

  /// Notes the children that layout places in the layer's bounds, apart from those in its flow.
  mutating func noteResize(of layer: ModelLayer, action: Action?) {
    layer.forEachChild { child in
      let role = child.state.layout.role
      // One that needs arranging is about to be placed.
      if role != .none, role != .flow, child.state.layout.box?.needsArranging != true { note(child, action: action) }
    }
  }

  /// Leaves nothing dirty.
  mutating func take() -> (entries: [Entry], indices: [LayerHandle: Int]) {
    (exchange(&entries, with: []), exchange(&indices, with: [:]))
  }
}

extension Edit {
  /// Unlike `change`, this leaves the layer's load as it is.
  func changeLayout(of layer: ModelLayer, _ body: (inout LayoutState) -> Void) {
    undo.save(layer)
    body(&layer.state.layout)
  }

  /// For a row of a virtualised list: the room of the rows before it that are no layers, with their gaps.
  func setAbsentRoom(before row: ModelLayer, _ room: Double) {
    guard row.state.layout.absentRoomBefore != room else { return }
    changeLayout(of: row) { $0.absentRoomBefore = room }
    layout.note(row)
  }

  /// The same for the rows after the last.
  func setAbsentRoom(atEndOf list: ModelLayer, _ room: Double) {
    guard list.state.layout.absentRoomAtEnd != room else { return }
    changeLayout(of: list) { $0.absentRoomAtEnd = room }
    layout.note(list)
  }

  /// Puts a layer that a finger has moved back under the control of layout.
  func endDrag(of layer: ModelLayer) {
    guard layer.state.layout.isDragged else { return }
    changeLayout(of: layer) { $0.isDragged = false }
    layout.note(layer)
  }

  /// Call this before storing the values that a client has set. They override what a layer kept when it left the flow.
  func noteLayoutChange(of layer: ModelLayer, at paths: [PropertyPath], action: Action?) {
    let role = layer.state.layout.role
    for path in paths where path.affectsLayout(in: role) {
      layout.note(layer, action: action)
      if path.property == .layout { layout.noteNewFlow(in: layer) }
      let movesIt = path.property == .position || path.property == .frame
      if movesIt || path.property == .draggable { endDrag(of: layer) }
      guard role == .loose else { continue }
      changeLayout(of: layer) { state in
        if movesIt { state.placement?.origin = nil }
        if path.property.row.effect == .layout || (path.setsGeometry && path.property != .position) {
          state.keepsSize = false
        }
      }
    }
  }
}
