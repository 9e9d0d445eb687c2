import Layers
import Wire

extension Actions {
  convenience init(json: JSON, reader: AnimationReader) throws {
    var actions: [String: Action] = [:]
    for (key, json) in try json.asObject().members where !json.isNull {
      actions[key] = try at(.key(key)) {
        guard key == "onOrderIn" || key == "onOrderOut" else {
          try Self.check(key, on: reader.type)
          return try reader.action(json)
        }
        guard json.bool != false else { return Action.none }
        let animation = try reader.animation(json)
        if key == "onOrderOut", animation.isEndless {
          throw RequestError(.invalidValue, "onOrderOut must end, or the layer would never leave")
        }
        return .animate(animation)
      }
    }
    self.init(actions, for: reader.type, source: json)
  }

  private static func check(_ key: String, on type: LayerType) throws {
    if key.hasPrefix("onOrder") { throw RequestError.unknown("action", key, among: ["onOrderIn", "onOrderOut"]) }
    let namesCell = type == .emitter && key.hasPrefix("emitterCells.") && key.split(separator: ".").count == 2
    if !namesCell { _ = try PropertyPath.parse(key, on: type) }
  }
}
