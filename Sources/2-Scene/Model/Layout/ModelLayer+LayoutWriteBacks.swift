import Layers

extension ModelLayer {
  /// Squares a value that the stage has set, which both the specified and the resolved values now have, with what
  /// layout derives. Returns whether the layer must be laid out again.
  func absorbIntoLayout(_ writeBack: WriteBack, oldSpecified: LayerValues) -> Bool {
    let path = writeBack.assignment.path
    let role = state.layout.role
    if writeBack.isDerived {
      state.specified = oldSpecified
      return true
    }
    guard path.property == .position else { return path.affectsLayout(in: role) }
    if role == .free {
      // It is the top left that stays when the content changes.
      let size = state.specified.plainFrame.highHalf
      let frame = state.resolved.plainFrame
      if frame.highHalf != size { state.specified.plainFrame = SIMD4(lowHalf: frame.lowHalf, highHalf: size) }
      return false
    }
    guard role == .loose || state.specified[object: .draggable] != .none else { return true }
    state.specified.vectors[Property.position.slot] = state.resolved.vectors[Property.position.slot]
    state.layout.placement?.origin = nil
    if role != .loose { state.layout.isDragged = true }
    return role != .loose
  }
}
