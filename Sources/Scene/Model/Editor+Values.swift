import Geometry
import Typography
import Wire

// Changes values, works out what follows from them, and picks the animation for each change.
extension Editor {
  /// The op `set`. `action` is the op's own `animation`.
  func assign(_ assignments: [Assignment], to layer: ModelLayer, action: Action?) throws {
    var state = layer.state
    state.values = layer.state.requested
    try write(assignments, to: &state.values, isRoot: layer === scene.root)
    try derive(&state, for: layer)
    let oldSize = layer.state.values.bounds.size
    let hadSize = layer !== scene.root || scene.hasBeenSized || assignments.contains { $0.path.property == .designSize }
    try change(layer, to: state, forcing: assignments.map(\.path), action: action)

    let size = state.values.bounds.size
    guard size != oldSize, hadSize else { return }
    try spend(Double(layer.sublayers.count))
    let cause = assignments.first { $0.path.property == .bounds || $0.path.property == .frame }?.path ?? .boundsSize
    let inherited = animation(for: cause, on: layer, action: action).flatMap { $0.transition == nil ? $0 : nil }
    for sublayer in layer.sublayers + [layer.mask].compactMap(\.self) {
      guard let frame = sublayer.state.requested.autoresizedFrame(from: oldSize, to: size) else { continue }
      let resizing = Assignment(path: .whole(.frame), value: PropertyPath.whole(.frame).clamping(.vector(frame)))
      try assign([resizing], to: sublayer, action: inherited.map(Action.animate) ?? Action.none)
    }
  }

  func write(_ assignments: [Assignment], to values: inout LayerValues, isRoot: Bool) throws {
    for assignment in assignments {
      let path = assignment.path
      try at(.key(path.name)) {
        try values.requireCell(of: path)
        if path.property.row.scope == .rootOnly, !isRoot {
          throw RequestError(.unknownField, "only the root of a scene has \(path.name.quoted)")
        }
        if isRoot, path.setsGeometry {
          let advice = "give it a \"designSize\", or move it with its \"transform\""
          throw RequestError(.invalidValue, "the root fills its output, so \(path.name.quoted) is fixed; \(advice)")
        }
      }
      values[path] = assignment.value
      if path.property == .transient { transaction.transience[scene.name] = values.flag(.transient) }
    }
  }

  /// Fills in what follows from the requested values: the size of a root, and the layout and size of a text.
  func derive(_ state: inout ModelLayer.State, for layer: ModelLayer) throws {
    if layer === scene.root {
      let (design, output) = (state.values.size(.designSize), model.output(of: state.values))
      let fallback = scene.hasBeenSized ? layer.state.values.bounds.size : SceneModel.sizeWithoutOutput
      state.values.plainFrame = SIMD4(Rect(size: design.isEmpty ? output?.size ?? fallback : design))
    }
    guard layer.type == .text else { return }
    let spec = TextSpec(state.values)
    var text = layer.state.values[object: .textLayout].layout
    if spec.runs.isEmpty {
      text = nil
    } else if text?.spec != spec || distrustsLayouts {
      if let prepared = try at(.key("string"), { try content.layout(spec) }) {
        text = TypesetText(spec: spec, content: prepared)
      } else {
        isWaiting = true
      }
    }
    state.values[object: .textLayout] = text.map(Value.layout) ?? .none
    let requested = state.values.bounds.size
    state.fitsText = (requested.width == 0, requested.height == 0)
    if state.fitsText.width { state.values.vectors[Property.bounds.slot].z = text?.content.size.width ?? 0 }
    if state.fitsText.height { state.values.vectors[Property.bounds.slot].w = text?.content.size.height ?? 0 }
  }

  /// Gives the layer a new state, and the stage each change with its animation. The paths in `forced` go to the stage
  /// even if the model has those values, because the stage may have moved on since.
  func change(_ layer: ModelLayer, to state: ModelLayer.State, forcing forced: [PropertyPath], action: Action?) throws {
    let (old, new) = (layer.state.values, state.values)
    if forced.contains(where: { $0.property.row.effect == .clock }) { try spend(layer.load.layers) }
    update(layer, to: state)
    if !forced.isEmpty { layer.lastSet = number }
    var transition: Animation?
    func send(_ path: PropertyPath, cause: PropertyPath, isAnimatable: Bool = true) {
      var style = animation(for: cause, on: layer, action: action)
      if style?.transition != nil {
        if new[path] != old[path] { transition = transition ?? style }
        style = nil
      }
      let interpolation = path.property.row.interpolation
      let isAnimated = isAnimatable && (interpolation == .continuous || interpolation == .crossFade)
      record(.set(layer.handle, path, new[path], isAnimated ? style : nil))
    }

    let isRoot = layer === scene.root
    // The layer's clock is set first, since the animations of the other changes start by it.
    for path in forced where path.property.row.effect == .clock { send(path, cause: path) }
    for path in forced where path.property.row.effect != .clock {
      guard path.form == .frame else {
        send(path, cause: path)
        continue
      }
      for part in PropertyPath.frameParts {
        send(part, cause: layer.state.actions?.action(for: path) == nil ? part : path)
      }
    }
    if isRoot, new.plainFrame != old.plainFrame {
      for part in PropertyPath.frameParts { record(.set(layer.handle, part, new[part], nil)) }
    }
    if isRoot { noteSizeOfRoot() }
    if new[object: .textLayout] != old[object: .textLayout] {
      let changed = forced.filter { $0.property.row.effect == .typesetting && new[$0] != old[$0] }
      let reworded = changed.first { $0.property != .fontSize }
      let cause = reworded ?? changed.first ?? .whole(.string)
      send(.whole(.textLayout), cause: cause, isAnimatable: reworded != nil)
      if new.bounds.size != old.bounds.size { send(.boundsSize, cause: cause) }
    }
    if new.needsPixels(after: old) { redrawn.append((layer, scene)) }
    looks.note(new, after: old)
    if let transition, !transaction.transitioning.contains(layer.handle) {
      try start(transition, on: layer, key: "transition", origin: .added)
    }
  }

  func noteSizeOfRoot() {
    let (scene, values) = (scene, scene.root.state.values)
    guard !scene.hasBeenSized, model.output(of: values) != nil || !values.size(.designSize).isEmpty else { return }
    scene.hasBeenSized = true
    onRollBack { scene.hasBeenSized = false }
  }

  private func animation(for path: PropertyPath, on layer: ModelLayer, action: Action?) -> Animation? {
    guard !isRestoring else { return nil }
    if let action { return action.animation }
    let own = layer.state.actions?.action(for: path)
    if case .some(.none) = own { return nil }
    if let chosen = commitAction ?? own { return chosen.animation }
    return path.property.row.interpolation == .none ? nil : .standard
  }
}

extension PropertyPath {
  /// Whether the path sets the place or the size of the layer's rectangle.
  var setsGeometry: Bool {
    property == .frame || property == .position || (property == .bounds && lanes.upperBound > 2)
  }
}

extension LayerValues {
  func requireCell(of path: PropertyPath) throws {
    for level in path.cell.indices where cell(at: path.cell[...level]) == nil {
      let names = cell(at: path.cell[..<level])?.cells.compactMap { $0[object: .name].name } ?? []
      throw RequestError.unknown("emitter cell", path.cell[level], among: names, reason: .invalidValue)
    }
  }

  func needsPixels(after old: LayerValues?) -> Bool {
    guard hasObjects || !cells.isEmpty else { return false }
    guard let old else { return true }
    return [Property.contents, .textLayout, .path].contains { self[object: $0] != old[object: $0] }
  }

  /// The frame after the parent has been resized, or nil if the layer has no `autoresizingMask`. The parts that give
  /// share the difference in proportion to their lengths.
  fileprivate func autoresizedFrame(from old: Size, to new: Size) -> SIMD4<Double>? {
    let mask = integer(.autoresizingMask)
    guard mask != 0 else { return nil }
    var frame = plainFrame
    for (axis, before, after) in [(0, old.width, new.width), (1, old.height, new.height)] {
      let lengths = [frame[axis], frame[axis + 2], before - frame[axis] - frame[axis + 2]]
      let giving = (0..<3).filter { mask >> (3 * axis + $0) & 1 == 1 }
      let total = giving.reduce(0) { $0 + max(lengths[$1], 0) }
      for part in giving where part < 2 {
        let share = total > 0 ? max(lengths[part], 0) / total : 1 / Double(giving.count)
        frame[axis + 2 * part] += (after - before) * share
      }
    }
    return frame
  }
}

extension TextSpec {
  /// The text that the params of `measure` describe: properties of a text layer, and a `width` at which it wraps.
  public init(measuring params: JSON) throws {
    var members = try params.asObject()
    let fields = try Fields(params, known: members.members.map(\.key))
    let width = try fields.optional("width") { try $0.asNumber(in: 0...JSON.largestMagnitude) }
    if params["type"] == "text" { members["type"] = nil }
    (members["width"], members["scene"]) = (nil, nil)
    var values = LayerValues(.text)
    let assignments = try ValueReader.plain.assignments(members.members, on: .text)
    for assignment in assignments { values[assignment.path] = assignment.value }
    if let width {
      values.vectors[Property.bounds.slot].z = width
      if !fields.has("wrapped"), !fields.has("truncationMode") { values.vectors[Property.wrapped.slot].x = 1 }
    }
    self.init(values)
  }

  init(_ values: LayerValues) {
    var spec = TextSpec()
    if case .runs(let runs) = values[object: .string] { spec.runs = runs }
    if case .features(let features) = values[object: .fontFeatures] { spec.fontFeatures = features }
    spec.font = values[object: .font].name ?? Self.defaultFont
    (spec.fontWeight, spec.fontSize) = (values[.fontWeight], values[.fontSize])
    (spec.alignment, spec.truncation) = (values.choice(.alignmentMode), values.choice(.truncationMode))
    (spec.lineSpacing, spec.wrapped) = (values[.lineSpacing], values.flag(.wrapped))
    let room = values.bounds.size
    (spec.width, spec.height) = (room.width > 0 ? room.width : nil, room.height > 0 ? room.height : nil)
    self = spec.normalized
  }
}
