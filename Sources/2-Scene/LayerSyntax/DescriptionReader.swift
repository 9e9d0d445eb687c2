import Layers
import Memory
import Wire

/// Reads descriptions, and stops at the limits before it spends the memory.
struct DescriptionReader {
  let values: ValueReader
  let limits: SceneLimits
  var isInTemplate: Bool = false
  private var count: Int = 0

  init(values: ValueReader, limits: SceneLimits) {
    self.values = values
    self.limits = limits
  }

  /// `depth` counts the layer's ancestors as far as they are known. `extras` are members that the caller has read.
  mutating func description(_ json: JSON, depth: Int, extras: [String] = []) throws -> LayerDescription {
    guard let object = json.object else { throw json.mismatch("a layer description, which is an object") }
    count += 1
    try limits.check(layers: Double(count), depth: depth)
    var layer = LayerDescription()
    if let name = object["type"], !name.isNull {
      let index = try at(.key("type")) { try name.asChoice("layer type", among: LayerType.layers.map(\.rawValue)) }
      layer.type = LayerType.layers[index]
    }
    let animations = AnimationReader(values: self.values, type: layer.type)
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
        case "animations": layer.animations = try Self.map(json, animations.described)
        case "behaviors" where isInTemplate:
          throw RequestError(
            .invalidValue, "a template cannot have behaviors; give them to the list, and name its rows")
        case "behaviors": layer.behaviors = try Self.map(json, Behavior.described)
        case "actions": layer.actions = try Actions(json: json, reader: animations)
        default: break
        }
      }
    }
    var values = values
    values.depth = depth
    layer.assignments = try values.assignments(properties, on: layer.type, allowsVariables: true)
    return layer
  }

  private static func map<Item>(_ json: JSON, _ read: (JSON) throws -> Item) throws -> [(String, Item)] {
    let object = try json.asObject()
    try SceneLimits.check(entries: object.members.count)
    return try object.sortedMembers.filter { !$0.value.isNull }.map { key, json in
      try at(.key(key)) { (try ValueReader.name(.string(key)), try read(json)) }
    }
  }
}
