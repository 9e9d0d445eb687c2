import Layers
import Motion
import Wire

/// Decodes the params of `commit`, and scene files, into typed ops. It changes no scene.
public final class CommitReader {
  private static let commitParams: [String] = ["ops", "scene", "animation", "name", "paused", "wait"]
  private static let fastestSpeed: Double = 1e6
  private static let indices: ClosedRange<Int> = 0...Int(clamping: Int64(JSON.largestMagnitude))

  private let limits: SceneLimits
  private let layerType: (LayerName) -> LayerType?
  private let imageSlot: (String, ImageSlot.Kind) throws -> ImageSlot
  private var images: [Commit.ImageUse] = []
  private var imageIndices: [ImageSlot.Key: Int] = [:]
  private var isReadingApply: Bool = false
  private var isRestoring: Bool = false
  /// A CSS easing is slow to read, and a commit tends to repeat it.
  private var curves: [String: TimingFunction] = [:]
  /// The layers that earlier ops describe. They are indexed only when a later op needs a type.
  private var describedTypes: [LayerName: LayerType] = [:]
  private var unindexedDescriptions: [(scene: String, layer: LayerDescription)] = []

  /// A layer's type decides which properties it has, and `layerType` gives that of an existing layer.
  public init(
    limits: SceneLimits, layerType: @escaping (LayerName) -> LayerType?,
    imageSlot: @escaping (String, ImageSlot.Kind) throws -> ImageSlot
  ) {
    self.limits = limits
    self.layerType = layerType
    self.imageSlot = imageSlot
  }

  /// A reader is good for one commit. See `Commit.isRestoring`.
  public func commit(_ params: JSON, isRestoring: Bool = false) throws -> Commit {
    let fields = try Fields(params, "param", known: Self.commitParams)
    var commit = Commit()
    commit.isRestoring = isRestoring
    self.isRestoring = isRestoring
    commit.action = try fields.optional("animation", action)
    commit.wait = try fields.optional("wait") { try $0.asChoice("value") }
    commit.name = try fields.optional("name", ValueReader.name)
    commit.isPaused = try fields.flag("paused") ?? false
    if commit.isPaused, commit.name == nil {
      throw RequestError(.missingField, "a paused commit needs a \"name\", by which to resume it", path: [.key("name")])
    }
    let scene = try fields.optional("scene", ValueReader.name) ?? Commit.mainScene
    commit.ops = try fields.required("ops") { json in
      guard let list = json.array else { throw json.mismatch("a list") }
      return try ops(from: list, stopsAtFault: !isRestoring) { try op($0, defaultScene: scene) }
    }
    commit.images = images
    return commit
  }

  /// One `apply` for each file.
  public func commit(sceneFiles: [JSON]) throws -> Commit {
    var commit = Commit()
    commit.ops = try ops(from: sceneFiles, stopsAtFault: true) {
      try apply($0, to: Commit.rootID, in: nil, defaultScene: Commit.mainScene, action: nil)
    }
    commit.images = images
    return commit
  }

  private var values: ValueReader { ValueReader(image: image, curve: curve, limits: limits) }

  private func ops(from list: [JSON], stopsAtFault: Bool, _ read: (JSON) throws -> Op) throws -> [Op] {
    var ops: [Op] = []
    for json in list {
      do {
        ops.append(try read(json))
      } catch let error as RequestError {
        ops.append(.invalid(error))
        if stopsAtFault { break }
      }
    }
    return ops
  }

  private func op(_ json: JSON, defaultScene: String) throws -> Op {
    guard let given = try json.asObject()["op"] else {
      throw RequestError(.missingField, "\"op\" is missing; it names what to do, such as \"add\"", path: [.key("op")])
    }
    let name: OpName = try at(.key("op")) { try given.asChoice("op") }
    let fields = try Fields(json, known: name.fields)
    let scene = try fields.optional("scene", ValueReader.name)
    func target() throws -> LayerName {
      LayerName(scene: scene ?? defaultScene, id: try fields.required("id") { try $0.asString() })
    }
    switch name {
    case .add: return try add(fields, scene: scene ?? defaultScene)
    case .set: return try typedOp(on: target()) { try set(fields, on: $0, type: $1) }
    case .move: return .move(try target(), try destination(fields))
    case .remove: return try remove(fields, on: target())
    case .apply:
      let layer = try fields.required("layer") { $0 }
      let id = try fields.optional("id") { try $0.asString() } ?? Commit.rootID
      return try apply(
        layer, to: id, in: scene, defaultScene: defaultScene, action: fields.optional("animation", action))
    case .animate: return try typedOp(on: target()) { try animate(fields, on: $0, type: $1) }
    case .stop:
      return .stop(
        try target(), key: try fields.optional("key", ValueReader.name), hold: try fields.flag("hold") ?? false)
    case .control: return try control(fields)
    case .behave: return try behave(fields, on: target())
    case .later:
      return try Self.later(fields, scene: scene ?? defaultScene, isRestoring: isRestoring) {
        try CommitReader(limits: limits, layerType: type, imageSlot: image).commit($0)
      }
    case .splice: return try splice(fields, on: target())
    case .reveal: return .reveal(try target(), try fields.optional("animation", action))
    case .focus:
      guard fields.object["id"] != nil else {
        throw RequestError(.missingField, "\"id\" is missing; null takes the focus away", path: [.key("id")])
      }
      return .focus(scene: scene ?? defaultScene, id: try fields.optional("id") { try $0.asString() })
    }
  }

  private func add(_ fields: Fields, scene: String) throws -> Op {
    let destination = try destination(fields)
    return .add(scene: scene, try fields.required("layer") { try description($0, in: scene, depth: 1) }, destination)
  }

  /// Reads an op whose fields depend on the type of its layer.
  private func typedOp(on layer: LayerName, _ read: (LayerName, LayerType) throws -> Op) throws -> Op {
    if let type = type(of: layer) { return try read(layer, type) }
    // The model refuses a layer that does not exist, and can suggest a similar id.
    guard layer.id.contains("/") else { return .set(layer, Op.Settings(), nil) }
    // An earlier op may make this layer from a template. The model checks that it has the properties that are read.
    var errors: [RequestError] = []
    for type in LayerType.layers {
      do { return try read(layer, type) } catch let error as RequestError { errors.append(error) }
    }
    throw errors.first { $0.reason != .unknownField } ?? errors[0]
  }

  private func set(_ fields: Fields, on layer: LayerName, type: LayerType) throws -> Op {
    let action = try fields.optional("animation", action)
    return try fields.required("values") { json in
      var settings = Op.Settings()
      var members = try json.asObject()
      if let mask = members["mask"] {
        settings.mask = mask.isNull ? [] : [try at(.key("mask")) { try description(mask, in: layer.scene, depth: 1) }]
        members["mask"] = nil
      }
      if let actions = members["actions"] {
        let reader = AnimationReader(values: values, type: type)
        settings.actions = .some(
          actions.isNull ? nil : try at(.key("actions")) { try Actions(json: actions, reader: reader) })
        members["actions"] = nil
      }
      settings.assignments = try values.assignments(members.members, on: type, allowsVariables: true)
      return .set(layer, settings, action)
    }
  }

  private func remove(_ fields: Fields, on layer: LayerName) throws -> Op {
    if layer.id == Commit.rootID {
      // A plain layer takes the place of a root.
      var root = LayerDescription()
      root.id = layer.id
      unindexedDescriptions.append((layer.scene, root))
    }
    return .remove(layer, ifExists: try fields.flag("ifExists") ?? false)
  }

  private func apply(_ json: JSON, to id: String, in scene: String?, defaultScene: String, action: Action?) throws -> Op
  {
    isReadingApply = true
    defer { isReadingApply = false }
    return try at(.key("layer")) {
      let sceneInFile = try at(.key("scene")) { try json["scene"].map(ValueReader.name) }
      let target = LayerName(scene: scene ?? sceneInFile ?? defaultScene, id: id)
      var reader = DescriptionReader(values: values, limits: limits)
      var description = try reader.description(json, depth: 0, extras: id == Commit.rootID ? ["scene", "$schema"] : [])
      guard description.id ?? id == id else {
        throw RequestError(.conflictingFields, "this describes the layer \(id.quoted)", path: [.key("id")])
      }
      description.id = id
      unindexedDescriptions.append((target.scene, description))
      return .apply(target, description, action)
    }
  }

  private func animate(_ fields: Fields, on layer: LayerName, type: LayerType) throws -> Op {
    let key = try fields.optional("key", ValueReader.name)
    return .animate(
      layer, key: key, try fields.required("animation", AnimationReader(values: values, type: type).described))
  }

  private func behave(_ fields: Fields, on layer: LayerName) throws -> Op {
    let key = try fields.required("key", ValueReader.name)
    guard fields.object["behavior"] != nil else {
      throw RequestError(.missingField, "\"behavior\" is missing; null removes one", path: [.key("behavior")])
    }
    return .behave(layer, key: key, try fields.optional("behavior", Behavior.described))
  }

  private func splice(_ fields: Fields, on layer: LayerName) throws -> Op {
    var splice = Op.Splice()
    splice.index = try fields.optional("index") { try $0.asInteger(in: Self.indices) }
    splice.removeCount = try fields.optional("remove") { try $0.asInteger(in: Self.indices) } ?? 0
    splice.items = try fields.optional("items", ValueReader.items) ?? []
    return .splice(layer, splice, try fields.optional("animation", action))
  }

  private func control(_ fields: Fields) throws -> Op {
    let name = try fields.required("name") { try $0.asString() }
    var control = AnimatorControl()
    control.isPaused = try fields.flag("paused")
    control.fraction = try fields.number("fraction", in: 0...1)
    control.isReversed = try fields.flag("reversed")
    control.speed = try fields.number("speed", in: 0...Self.fastestSpeed)
    control.finish = try fields.optional("finish") { try $0.asChoice("position") }
    return .control(name: name, control)
  }

  private func destination(_ fields: Fields) throws -> Op.Destination {
    try fields.atMostOne(of: "index", "above", "below")
    var destination = Op.Destination()
    destination.parent = try fields.optional("parent") { try $0.asString() }
    if let index = try fields.optional("index", { try $0.asInteger(in: Self.indices) }) {
      destination.order = .index(index)
    }
    if let id = try fields.optional("above", { try $0.asString() }) { destination.order = .above(id) }
    if let id = try fields.optional("below", { try $0.asString() }) { destination.order = .below(id) }
    return destination
  }

  private func action(_ json: JSON) throws -> Action { try AnimationReader(values: values, type: .layer).action(json) }

  private func description(_ json: JSON, in scene: String, depth: Int) throws -> LayerDescription {
    var reader = DescriptionReader(values: values, limits: limits)
    let description = try reader.description(json, depth: depth)
    unindexedDescriptions.append((scene, description))
    return description
  }

  /// The type that the layer has after the ops read so far. A new scene's root is a plain layer.
  private func type(of layer: LayerName) -> LayerType? {
    func index(_ description: LayerDescription, in scene: String) {
      if let id = description.id { describedTypes[LayerName(scene: scene, id: id)] = description.type }
      for child in description.sublayers { index(child, in: scene) }
      for child in description.mask { index(child, in: scene) }
    }
    for (scene, description) in unindexedDescriptions { index(description, in: scene) }
    unindexedDescriptions.removeAll()
    return describedTypes[layer] ?? layerType(layer) ?? (layer.id == Commit.rootID ? .layer : nil)
  }

  private func curve(_ json: JSON) throws -> TimingFunction {
    guard let text = json.string else { return try TimingFunction(json: json) }
    if let known = curves[text] { return known }
    let curve = try TimingFunction(json: json)
    curves[text] = curve
    return curve
  }

  private func image(named name: String, kind: ImageSlot.Kind) throws -> ImageSlot {
    let key = ImageSlot.Key(name: name, kind: kind)
    if let index = imageIndices[key] {
      if !isReadingApply { images[index].isOnlyApplied = false }
      return images[index].slot
    }
    let slot = try imageSlot(name, kind)
    imageIndices[key] = images.count
    images.append(Commit.ImageUse(slot: slot, isOnlyApplied: isReadingApply))
    return slot
  }
}
