import Geometry
import Layers
import Typography
import Wire

/// The one way in which values change, be it by an op, a write-back or an output. From the specified values it derives
/// the size of a root, the layout and size of a text, and the frames of autoresizing sublayers. It gives the stage each
/// difference with its animation. What layout derives waits for `LayoutPass`, for which this marks the layers dirty.
struct DerivePass {
  /// The size of a root until it has been on an output.
  private static let sizeWithoutOutput: Size = Size(1280, 720)

  let edit: Edit
  let scene: ModelScene

  /// `action` is the op's own `animation`.
  func set(_ assignments: [Assignment], on layer: ModelLayer, action: Action?) throws {
    let assignments = assignments.rewindingNewSource(of: layer)
    var specified = layer.state.specified
    try write(assignments, to: &specified, of: layer)
    let oldSize = layer.state.resolved.bounds.size
    let hadSize = layer !== scene.root || scene.hasBeenSized || assignments.contains { $0.path.property == .designSize }
    try update(layer, to: specified, sending: assignments.map(\.path), from: .set, action: action)
    let size = layer.state.resolved.bounds.size
    guard size != oldSize, hadSize else { return }
    let cause = assignments.first { $0.path.property == .bounds || $0.path.property == .frame }?.path ?? .boundsSize
    try resizeChildren(
      of: layer, from: oldSize, to: size, by: self.action(for: cause, on: layer, given: action)?.animation)
  }

  /// For a layer whose values the stage has written back.
  func derive(_ dirty: DirtyLayer, except placed: Set<LayerHandle>) throws {
    let action = dirty.animation.map(Action.animate) ?? Action.none
    let layout = dirty.layer.state.layout
    // The gap that a dragged layer leaves closes with the default animation.
    let isLeaving = layout.isDragged && layout.role != .loose
    if layout.role != .none { edit.layout.note(dirty.layer, action: isLeaving ? nil : action) }
    if dirty.newSize != dirty.oldSize {
      edit.layout.noteResize(of: dirty.layer, action: action)
      try resizeChildren(of: dirty.layer, from: dirty.oldSize, to: dirty.newSize, by: dirty.animation, except: placed)
    }
    if !dirty.variables.isEmpty {
      try VariablePass(edit: edit, scene: scene).propagate(dirty.variables, from: dirty.layer, action: action)
    }
    if dirty.layer.type == .text, layout.role == .none { try set([], on: dirty.layer, action: action) }
  }

  /// For a layer that layout no longer places.
  func restoreFrame(of layer: ModelLayer, action: Action?) throws {
    let oldSize = layer.state.resolved.bounds.size
    let paths =
      (layer === scene.root ? [] : PropertyPath.frameParts) + (layer.type == .scroll ? [.whole(.contentSize)] : [])
    try update(layer, to: layer.state.specified, sending: paths, from: .derived, action: action)
    let size = layer.state.resolved.bounds.size
    guard size != oldSize else { return }
    try resizeChildren(
      of: layer, from: oldSize, to: size, by: self.action(for: .boundsSize, on: layer, given: action)?.animation)
  }

  func write(_ assignments: [Assignment], to values: inout LayerValues, of layer: ModelLayer) throws {
    let isRoot = layer === scene.root
    for assignment in assignments {
      let path = assignment.path
      try at(.key(path.name)) {
        // Another client may have replaced the layer since the op was decoded.
        try path.requireProperty(of: layer.type)
        try values.requireCell(of: path)
        if case .pressed(let list) = assignment.value {
          for pressed in list { try pressed.path.requireProperty(of: layer.type) }
        }
        if path.property == .name, let name = assignment.value.name, name != path.cell.last {
          let siblings = values.cell(at: path.cell.dropLast())?.cells ?? []
          try LayerValues.checkCellName(name, isTaken: siblings.contains { $0[object: .name].name == name })
        }
        if path.property.row.scope == .rootOnly, !isRoot {
          throw RequestError(.unknownField, "only the root of a scene has \(path.name.quoted)")
        }
        if isRoot, path.setsGeometry {
          let advice = "give it a \"designSize\", or move it with its \"transform\""
          throw RequestError(.invalidValue, "the root fills its output, so \(path.name.quoted) is fixed; \(advice)")
        }
      }
      values[path] = assignment.value
      if path.property == .transient { edit.transaction.transience[scene.name] = values.flag(.transient) }
    }
  }

  /// Gives a layer that the stage does not have yet its values.
  func initialize(_ layer: ModelLayer, to specified: LayerValues) throws {
    edit.followSchedule(of: layer, specified)
    let role = layer.layoutRole(with: specified)
    let isRightToLeft = layer.isRightToLeft(with: specified)
    edit.changeLayout(of: layer) { state in
      state.role = role
      state.isRightToLeft = isRightToLeft
      state.insertion = (edit.transaction.number, edit.transaction.changes.count)
    }
    if role != .none { edit.layout.note(layer) }
    try store(specified, in: layer)
    edit.combinations.note(layer.state.resolved)
    edit.pixelRequests.redraw(layer)
    edit.noteBindings(of: layer)
  }

  /// The `paths` go to the stage even if the model has those values, because the stage may have moved on since.
  func update(
    _ layer: ModelLayer, to specified: LayerValues, sending paths: [PropertyPath], from source: Change.Source,
    action given: Action?
  ) throws {
    if paths.contains(where: { $0.property.row.effect == .clock }) { try edit.budget.spend(visits: layer.load.layers) }
    if layer.type == .scroll { edit.lists.noteChange(of: layer, action: given) }
    let oldSpecified = layer.state.specified
    let old = layer.state.resolved
    let isLaidOut = layer.state.layout.role != .none
    edit.noteLayoutChange(of: layer, at: paths, action: given)
    // A `set` of nothing follows a change of an output or a font.
    if isLaidOut, paths.isEmpty, source == .set { edit.layout.note(layer, action: given) }
    edit.followSchedule(of: layer, specified)
    try store(specified, in: layer)
    let new = layer.state.resolved
    if paths.contains(where: { $0.property == .bind }) { edit.noteBindings(of: layer) }
    var transition: Animation?

    func send(_ path: PropertyPath, cause: PropertyPath, isDerived: Bool = false, isAnimatable: Bool = true) {
      let action = action(for: cause, on: layer, given: given)
      let value = new[path]
      var animation = action?.animation
      if animation?.transition != nil {
        if value != old[path] { transition = transition ?? animation }
        animation = nil
      }
      let interpolation = path.interpolation
      if !isAnimatable || (interpolation != .continuous && interpolation != .crossFade) { animation = nil }
      let followsText = layer.type == .text && path.property == .bounds && value != specified[path]
      let followsLayout = isLaidOut && path.setsGeometry && value != specified[path]
      edit.record(
        .set(layer.handle, path, value, isDerived || followsText || followsLayout ? .derived : source, animation))
      layer.state.lastSet = edit.transaction.number
      // What is set with `"animation": false` is no part of the commit's animation.
      if case .some(.none) = action { return }
      if !isDerived { edit.rewind?.note(path, of: layer, from: oldSpecified, isAnimated: animation != nil) }
    }

    // The layer's clock is set first, since the animations of the other changes start by it.
    for path in paths where path.property.row.effect == .clock { send(path, cause: path) }
    for path in paths where path.property.row.effect != .clock {
      if path.property == .variables { animateNumbers(at: path, of: layer, from: old.variables, action: given) }
      if path.form == .gradient {
        for part in path.gradientParts {
          send(part, cause: part, isAnimatable: old[path] != .none && new[path] != .none)
        }
        continue
      }
      guard path.form == .frame else {
        // There is no way from a value to none.
        let isUnset = path.property == .progress && min(old[.progress], new[.progress]) < 0
        send(path, cause: path, isAnimatable: !isUnset)
        continue
      }
      let hasFrameAction = layer.state.motion.actions?.action(for: path) != nil
      for part in PropertyPath.frameParts { send(part, cause: hasFrameAction ? path : part) }
    }
    if new.flag(.hidden) != old.flag(.hidden), !paths.contains(.whole(.hidden)) {
      send(.whole(.hidden), cause: .whole(.hidden), isDerived: true)
    }
    if layer === scene.root, new.plainFrame != old.plainFrame {
      for part in PropertyPath.frameParts { edit.record(.set(layer.handle, part, new[part], .derived, nil)) }
    }
    // A new anchor point moves the position within the frame that layout has given.
    if isLaidOut, new.point(.position) != old.point(.position),
      !paths.contains(where: { $0.overlaps(.whole(.position)) })
    {
      send(.whole(.position), cause: paths.first ?? .whole(.position), isDerived: true)
    }
    if new.bounds.size != old.bounds.size { edit.layout.noteResize(of: layer, action: given) }
    if layer.type == .text {
      // The stage has the string only while it is not secure.
      if new.isSecure != old.isSecure { send(.whole(.string), cause: .whole(.secure), isDerived: true) }
      let changed = paths.filter {
        $0.property.row.effect == .typesetting && (new[$0] != old[$0] || (new.isSecure && $0.property == .string))
      }
      let reworded = changed.first { $0.property != .fontSize }
      let cause = reworded ?? changed.first ?? .whole(.string)
      if let reworded, isLaidOut {
        edit.layout.textFades[layer.handle] = action(for: reworded, on: layer, given: given)?.animation
      }
      if new[object: .textLayout] != old[object: .textLayout] {
        send(.whole(.textLayout), cause: cause, isDerived: true, isAnimatable: reworded != nil)
      }
      if new.bounds.size != old.bounds.size { send(.boundsSize, cause: cause, isDerived: true) }
      if new.point(.fittedSides) != old.point(.fittedSides) {
        send(.whole(.fittedSides), cause: cause, isDerived: true)
      }
    }
    edit.noteVideoChange(of: layer, at: paths)
    edit.pixelRequests.noteChange(of: layer, from: old)
    edit.combinations.note(new, after: old)
    if let transition, edit.transaction.snapshots[layer.handle] == nil {
      try MotionEditor(edit: edit, scene: scene).start(transition, on: layer, key: "transition", origin: .added)
    }
  }

  /// A variable that goes from one number to another animates, as a property does.
  private func animateNumbers(at path: PropertyPath, of layer: ModelLayer, from old: Variables, action given: Action?) {
    let new = layer.state.resolved.variables
    let names = path.variable.map { [$0] } ?? new.namesChanged(from: old).sorted()
    var room = LayerValues.mostAnimatedVariables
    for name in names where room > 0 && old.values[name]?.number != nil {
      guard let number = new.values[name]?.number else { continue }
      let path = PropertyPath.number(ofVariable: name)
      let animation = action(for: path, on: layer, given: given)?.animation.flatMap { $0.transition == nil ? $0 : nil }
      edit.record(.animateVariable(layer.handle, path, .vector(SIMD4(number, 0, 0, 0)), animation))
      room -= 1
    }
  }

  private func store(_ specified: LayerValues, in layer: ModelLayer) throws {
    if layer.type == .lottie { try specified.checkSegment() }
    var resolved = specified
    if layer.state.isOffSchedule { resolved.vectors[Property.hidden.slot].x = 1 }
    if layer === scene.root { sizeRoot(&resolved) }
    if layer.state.layout.role != .none {
      layer.state.layout.place(&resolved, specified: specified, isRoot: layer === scene.root)
      if layer.type == .text { resolved[object: .textLayout] = layer.state.resolved[object: .textLayout] }
    } else if layer.type == .text {
      try layOutText(&resolved, of: layer)
    }
    edit.change(layer) { state in
      state.specified = specified
      state.resolved = resolved.withoutSecret
    }
    if edit.model.imageUsers.isBuilt { resolved.forEachImage { edit.model.imageUsers.add(layer.handle, using: $0) } }
  }

  private func sizeRoot(_ values: inout LayerValues) {
    let design = values.size(.designSize)
    let size = design.isEmpty ? edit.model.output(of: values)?.size : design
    let fallback = scene.hasBeenSized ? scene.root.state.resolved.bounds.size : Self.sizeWithoutOutput
    values.plainFrame = SIMD4(Rect(size: size ?? fallback))
    if let output = edit.model.output(of: values) {
      edit.setPixelGrid(PixelGrid(root: values, on: output), of: scene)
    }
    guard size != nil, !scene.hasBeenSized else { return }
    scene.hasBeenSized = true
    edit.layout.newlySizedScenes.insert(scene.name)
    edit.undo.onRollBack { [scene] in scene.hasBeenSized = false }
  }

  /// A side that is specified as 0 follows the text. While a layout is being made, the old one stays.
  private func layOutText(_ values: inout LayerValues, of layer: ModelLayer) throws {
    let spec = TextSpec(values, isRightToLeft: layer.isRightToLeft(with: values))
    let old = layer.state.resolved[object: .textLayout].layout
    let text = spec.runs.isEmpty ? nil : try edit.typeset(spec, replacing: old) ?? old
    values[object: .textLayout] = text.map(Value.layout) ?? .none
    let size = values.bounds.size
    let fitting = values.insets(.padding).added(to: text?.content.size ?? .zero)
    if values.bindings?.sampleText != nil {
      values.vectors[Property.fittedSides.slot] = SIMD4(size.width == 0 ? 1 : 0, size.height == 0 ? 1 : 0, 0, 0)
    }
    if size.width == 0 { values.vectors[Property.bounds.slot].z = fitting.width }
    if size.height == 0 { values.vectors[Property.bounds.slot].w = fitting.height }
  }

  func resizeChildren(
    of layer: ModelLayer, from old: Size, to new: Size, by animation: Animation?, except placed: Set<LayerHandle> = []
  ) throws {
    try edit.budget.spend(visits: Double(layer.sublayers.count))
    let action = animation.flatMap { $0.transition == nil ? Action.animate($0) : nil } ?? Action.none
    let path = PropertyPath.whole(.frame)
    try layer.forEachChild { child in
      guard let frame = child.state.specified.autoresizedFrame(from: old, to: new), !placed.contains(child.handle),
        !child.state.layout.role.isPlacedByLayout
      else { return }
      try set([Assignment(path: path, value: path.clamping(.vector(frame)))], on: child, action: action)
    }
  }

  /// Nil if nobody has said how the change animates, and the property does not by default.
  func action(for path: PropertyPath, on layer: ModelLayer, given: Action?) -> Action? {
    guard !edit.isRestoring else { return Action.none }
    if let given { return given }
    let own = layer.state.motion.actions?.action(for: path)
    if case .some(.none) = own { return own }
    return edit.action ?? own ?? (path.interpolation == .none ? nil : .animate(.standard))
  }
}
