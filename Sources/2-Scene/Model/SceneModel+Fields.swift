import Layers
import Typography

// Carries out what keys and fingers ask of the model: edits of fields, and scrolling to the focus.
extension SceneModel {
  /// The text of a field, or nil if the layer is gone or is no longer one.
  public func text(ofField handle: LayerHandle) -> String? {
    layers[handle].flatMap { $0.state.specified.isField ? $0.state.specified.plainText : nil }
  }

  /// Nil means that content is not ready. `willChange` is called for an attempt that changes the text.
  public func editField(
    _ handle: LayerHandle, by edits: [FieldEdit], content: any ContentProvider, willChange: (Bool) -> Void
  ) throws -> Transaction? {
    try edit(content) { edit in
      willChange(false)
      guard let layer = layers[handle], layer.state.specified.isField, let scene = edit.enterScene(of: layer) else {
        return
      }
      var text = layer.fieldText
      let old = text.string
      for step in edits { text.perform(step) }
      var assignments = [Assignment(path: .whole(.textSelection), value: .vector(text.selection.vector))]
      if case let new = text.string, !new.utf8.elementsEqual(old.utf8) {
        assignments.append(Assignment(path: .whole(.string), value: new.isEmpty ? .none : .runs([TextRun(new)])))
        willChange(true)
      }
      try VariablePass(edit: edit, scene: scene).set(assignments, on: layer, action: Action.none)
      try edit.checkLimits(in: scene)
    }
  }

  /// Does what the op `reveal` does. Nil means that content is not ready.
  public func reveal(_ handle: LayerHandle, content: any ContentProvider) throws -> Transaction? {
    try edit(content) { edit in
      guard let layer = layers[handle], edit.enterScene(of: layer) != nil else { return }
      edit.lists.reveals.append((layer, nil))
    }
  }
}

extension ModelLayer {
  fileprivate var fieldText: FieldText {
    let values = state.resolved
    let geometry = values[object: .textLayout].layout.flatMap { FieldGeometry($0, in: values, isEditing: true) }
    var selection = values.textSelection
    selection.scroll = geometry?.scroll ?? 0
    return FieldText(
      state.specified.plainText, selection: selection, maximumLength: values.integer(.maximumLength),
      isSecure: values.isSecure, isRightToLeft: geometry?.isRightToLeft ?? false)
  }
}
