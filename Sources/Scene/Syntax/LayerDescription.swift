import Wire

/// A layer and its subtree as a client described them, checked but not yet part of a scene.
struct LayerDescription {
  var id: String?
  var type: LayerType = .layer
  var assignments: [Assignment] = []
  var sublayers: [LayerDescription] = []
  /// None or one.
  var mask: [LayerDescription] = []
  var animations: [Described<Animation>] = []
  var behaviors: [Described<Behavior>] = []
  var actions: Actions?

  /// Whether it sets `property`, or a part of it.
  func mentions(_ property: Property) -> Bool { assignments.contains { $0.path.property == property } }
}

/// An entry of a map, with the JSON that `dump` gives back and that `apply` compares.
struct Described<Item: Sendable>: Sendable {
  let key: String
  let source: JSON
  let item: Item
}

/// Reads descriptions, and stops at the limits before it spends the memory.
struct DescriptionReader {
  let values: ValueReader
  let limits: SceneLimits
  private var count = 0

  init(values: ValueReader, limits: SceneLimits) {
    self.values = values
    self.limits = limits
  }

  /// `depth` counts the layer's ancestors. `extras` are members that the caller has dealt with.
  mutating func description(_ json: JSON, depth: Int, extras: [String] = []) throws -> LayerDescription {
    guard let object = json.object else { throw json.mismatch("a layer description, which is an object") }
    count += 1
    try limits.check(layers: Double(count), depth: depth)
    var layer = LayerDescription()
    if let name = object["type"], !name.isNull {
      let index = try at(.key("type")) { try name.asChoice("layer type", among: LayerType.layers.map(\.rawValue)) }
      layer.type = LayerType.layers[index]
    }
    let animations = AnimationReader(values: values, type: layer.type)
    var properties: [JSONObject.Member] = []
    for (key, json) in object.members where !extras.contains(key) {
      guard PropertyPath.structuralNames.contains(key) else {
        properties.append((key, json))
        continue
      }
      if json.isNull { continue }
      try at(.key(key)) {
        switch key {
        case "id": layer.id = try ValueReader.name(json)
        case "sublayers": layer.sublayers = try json.asList { try description($0, depth: depth + 1) }
        case "mask": layer.mask = [try description(json, depth: depth + 1)]
        case "animations": layer.animations = try Self.map(json, animations.animation)
        case "behaviors": layer.behaviors = try Self.map(json, Behavior.init(json:))
        case "actions": layer.actions = try Actions(json: json, reader: animations)
        default: break
        }
      }
    }
    layer.assignments = try values.assignments(properties, on: layer.type)
    return layer
  }

  private static func map<Item>(_ json: JSON, _ read: (JSON) throws -> Item) throws -> [Described<Item>] {
    let object = try json.asObject()
    try SceneLimits.check(entries: object.members.count)
    return try object.sortedMembers.filter { !$0.value.isNull }.map { key, json in
      try at(.key(key)) { Described(key: try ValueReader.name(.string(key)), source: json, item: try read(json)) }
    }
  }
}
