import Wire

enum Op: String, CaseIterable {
  case add, set, move, remove, apply, animate, stop, control, behave

  var fields: [String] {
    switch self {
    case .add: ["op", "scene", "layer", "parent", "index", "above", "below"]
    case .set: ["op", "scene", "id", "values", "animation"]
    case .move: ["op", "scene", "id", "parent", "index", "above", "below"]
    case .remove: ["op", "scene", "id", "ifExists"]
    case .apply: ["op", "scene", "id", "layer", "animation"]
    case .animate: ["op", "scene", "id", "animation", "key"]
    case .stop: ["op", "scene", "id", "key", "hold"]
    case .control: ["op", "scene", "name", "paused", "fraction", "reversed", "speed", "finish"]
    case .behave: ["op", "scene", "id", "key", "behavior"]
    }
  }
}

// Reads a commit and its ops.
extension Editor {
  func perform(commit params: JSON) throws {
    let fields = try Fields(params, "param", known: ["ops", "scene", "animation", "name", "paused", "wait"])
    commitAction = try fields.optional("animation", action)
    transaction.wait = try fields.optional("wait") { try $0.asChoice("value") }
    transaction.name = try fields.optional("name", ValueReader.name)
    transaction.isPaused = try fields.optional("paused") { try $0.asBool() } ?? false
    if transaction.isPaused, transaction.name == nil {
      throw RequestError(.missingField, "a paused commit needs a \"name\", by which to resume it", path: [.key("name")])
    }
    if let name = transaction.name {
      let replaced = model.animators.updateValue(number, forKey: name)
      onRollBack { [model] in model.animators[name] = replaced }
      if replaced != nil { transaction.writesBack = true }
    }
    let sceneName = try fields.optional("scene", ValueReader.name) ?? ModelScene.mainName
    _ = try fields.required("ops") { ops in try ops.asList { try perform(op: $0, sceneName: sceneName) } }
  }

  private func perform(op json: JSON, sceneName: String) throws {
    guard let name = try json.asObject()["op"] else {
      throw RequestError(.missingField, "\"op\" is missing; it names what to do, such as \"add\"", path: [.key("op")])
    }
    let op: Op = try at(.key("op")) { try name.asChoice("op") }
    let fields = try Fields(json, known: op.fields)
    let named = try fields.optional("scene", ValueReader.name)
    switch op {
    case .control: return try control(fields)
    case .apply: try apply(fields, sceneName: named, else: sceneName)
    case .add:
      if let scene = model.scenes[named ?? sceneName] { enter(scene) } else { try makeScene(named ?? sceneName) }
      try add(fields)
    default:
      let isOptional = try fields.optional("ifExists") { try $0.asBool() } ?? false
      let id = try fields.required("id") { try $0.asString() }
      if isOptional, model.scenes[named ?? sceneName]?.layersByID[id] == nil { return }
      enter(try at(.key("scene")) { try model.scene(named ?? sceneName) })
      try perform(op, fields, on: at(.key("id")) { try scene.layer(id) })
    }
    try checkLoad()
  }

  private func perform(_ op: Op, _ fields: Fields, on layer: ModelLayer) throws {
    switch op {
    case .set:
      let action = try fields.optional("animation", action)
      try fields.required("values") { json in
        try assign(values.assignments(json.asObject().members, on: layer.type), to: layer, action: action)
      }
    case .move: try move(layer, fields)
    case .remove: if layer === scene.root { try endScene() } else { discard(layer) }
    case .animate:
      try spendOnAnimations(of: layer)
      let key = try fields.optional("key", ValueReader.name)
      try fields.required("animation") { try animate(layer, key: key, source: $0) }
    case .stop:
      let hold = try fields.optional("hold") { try $0.asBool() } ?? false
      stop(layer, key: try fields.optional("key", ValueReader.name), hold: hold)
    default:
      let key = try fields.required("key", ValueReader.name)
      guard let source = fields.object["behavior"] else {
        throw RequestError(.missingField, "\"behavior\" is missing; null removes one", path: [.key("behavior")])
      }
      try at(.key("behavior")) { try behave(layer, key: key, source: source) }
    }
  }

  private func action(_ json: JSON) throws -> Action { try AnimationReader(values: values, type: .layer).action(json) }

  private func add(_ fields: Fields) throws {
    let (parent, index) = try destination(fields, defaultParent: scene.root, moving: nil)
    try fields.required("layer") { json in
      var reader = DescriptionReader(values: values, limits: model.limits)
      let description = try reader.description(json, depth: parent.depth + 1)
      try runOrderIn(of: build(description, in: parent, at: index))
    }
  }

  private func move(_ layer: ModelLayer, _ fields: Fields) throws {
    guard let oldParent = layer.parent else {
      throw RequestError(.invalidTree, "the root cannot be moved; its zPosition orders the scenes", path: [.key("id")])
    }
    let (parent, index) = try destination(fields, defaultParent: oldParent, moving: layer)
    if parent !== oldParent {
      try spend(layer.load.layers)
      try model.limits.check(depth: parent.depth + 1 + layer.height)
    }
    relink(layer, to: parent, at: index)
  }

  /// Where `add` or `move` puts a layer. A layer that is moving is detached first, so that indices leave it out.
  private func destination(_ fields: Fields, defaultParent: ModelLayer, moving: ModelLayer?) throws
    -> (parent: ModelLayer, index: Int)
  {
    try fields.atMostOne(of: "index", "above", "below")
    let key = fields.has("above") ? "above" : "below"
    let sibling = try fields.optional(key) { try scene.layer($0.asString()) }
    let parent = try fields.optional("parent") { try scene.layer($0.asString()) } ?? sibling?.parent ?? defaultParent
    if let moving {
      guard !parent.isWithin(moving) else {
        throw RequestError(.invalidTree, "a layer cannot be moved into its own subtree", path: [.key("parent")])
      }
      detach(moving)
    }
    guard let sibling else {
      let count = parent.sublayers.count
      return (parent, try fields.optional("index") { try $0.asInteger(in: 0...count) } ?? count)
    }
    guard sibling.parent === parent, let index = parent.index(of: sibling) else {
      let message = "\((sibling.id ?? "").quoted) is not another sublayer of the same parent"
      throw RequestError(.invalidTree, message, path: [.key(key)])
    }
    return (parent, key == "above" ? index + 1 : index)
  }

  private func apply(_ fields: Fields, sceneName: String?, else fallback: String) throws {
    let json = try fields.required("layer") { $0 }
    let id = try fields.optional("id") { try $0.asString() } ?? ModelScene.rootID
    let isRoot = id == ModelScene.rootID
    let inFile = try at(.key("layer")) { try at(.key("scene")) { try json["scene"].map(ValueReader.name) } }
    let name = sceneName ?? inFile ?? fallback
    var target: ModelLayer?
    if !isRoot || model.scenes[name] != nil {
      enter(try at(.key("scene")) { try model.scene(name) })
      target = try at(.key("id")) { try scene.layer(id) }
    }
    let action = try fields.optional("animation", action)
    try at(.key("layer")) {
      var reader = DescriptionReader(values: values, limits: model.limits)
      var description = try reader.description(
        json, depth: target?.depth ?? 0, extras: isRoot ? ["scene", "$schema"] : [])
      guard description.id ?? id == id else {
        throw RequestError(.conflictingFields, "this describes the layer \(id.quoted)", path: [.key("id")])
      }
      description.id = id
      guard let target else {
        try makeScene(name, from: description)
        return try runOrderIn(of: scene.root)
      }
      try apply(description, to: target, action: action)
    }
  }

  private func control(_ fields: Fields) throws {
    let name = try fields.required("name") { json in
      let name = try json.asString()
      guard model.animators[name] != nil else {
        throw RequestError.unknown("running commit", name, among: model.animators.keys, reason: .noSuchAnimator)
      }
      return name
    }
    let control = AnimatorControl(
      isPaused: try fields.optional("paused") { try $0.asBool() },
      fraction: try fields.optional("fraction") { try $0.asNumber(in: 0...1) },
      isReversed: try fields.optional("reversed") { try $0.asBool() },
      speed: try fields.optional("speed") { try $0.asNumber(in: 0...1e6) },
      finish: try fields.optional("finish") { try $0.asChoice("position") })
    if control.finish != nil { transaction.writesBack = true }
    record(.control(name, control))
  }
}
