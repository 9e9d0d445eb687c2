import Layers

// What the focus and the editing of fields need of the stage.
extension Stage {
  /// The roots of the scenes that are on an output, from front to back.
  public var rootsFromFront: [Node] {
    roots.values.filter { $0.parent != nil }.sorted { ($0.shown[.zPosition], $0.age) > ($1.shown[.zPosition], $1.age) }
  }

  public func outputName(of node: Node) -> String? { screens.first { node.isWithin($0.node) }?.name }

  /// Only the stage knows the state of a caret.
  public func showCaret(_ state: CaretState, in field: Node) {
    show(SIMD4(Double(CaretState.allCases.firstIndex(of: state) ?? 0), 0, 0, 0), as: .caret, of: field)
  }

  /// Shows a selection ahead of the model, which must be sent the same as a `FieldEdit`.
  public func showSelection(_ selection: TextSelection, in field: Node) {
    show(selection.vector, as: .textSelection, of: field)
  }

  /// Has the model carry out an edit.
  public func send(_ edit: FieldEdit, to field: Node, at time: Double) {
    if let handle = field.handle { events.append(StageEvent(.fieldEdit(handle, edit), time: time, node: field)) }
  }

  /// Has the model scroll the node into view.
  public func reveal(_ node: Node) {
    if let handle = node.handle { events.append(StageEvent(.reveal(handle), time: time)) }
  }

  private func show(_ value: SIMD4<Double>, as property: Property, of node: Node) {
    guard node.model.vectors[property.slot] != value else { return }
    node.model.vectors[property.slot] = value
    node.shown.vectors[property.slot] = value
    node.mark(.appearance)
  }
}
