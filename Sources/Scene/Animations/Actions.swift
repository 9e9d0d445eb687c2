import Wire

/// How a change animates, if anyone has said.
enum Action: Sendable {
  case none
  case animate(Animation)

  var animation: Animation? { if case .animate(let animation) = self { animation } else { nil } }
}

/// A layer's `actions`.
final class Actions: Sendable {
  /// As described, for `dump`.
  let source: JSON
  let onOrderIn: Animation?
  let onOrderOut: Animation?
  private let byPath: [String: Action]

  init(json: JSON, reader: AnimationReader) throws {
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
    source = json
    onOrderIn = actions.removeValue(forKey: "onOrderIn")?.animation
    onOrderOut = actions.removeValue(forKey: "onOrderOut")?.animation
    byPath = actions
  }

  /// Searches for the key path, then for its parents. `frame` stands in for the two properties that it sets.
  func action(for path: PropertyPath) -> Action? {
    guard !byPath.isEmpty else { return nil }
    var name = path.name[...]
    while true {
      if let action = byPath[String(name)] { return action }
      guard let dot = name.lastIndex(of: ".") else { break }
      name = name[..<dot]
    }
    return path.property == .position || path.property == .bounds ? byPath["frame"] : nil
  }

  private static func check(_ key: String, on type: LayerType) throws {
    if key.hasPrefix("onOrder") { throw RequestError.unknown("action", key, among: ["onOrderIn", "onOrderOut"]) }
    let namesCell = type == .emitter && key.hasPrefix("emitterCells.") && key.split(separator: ".").count == 2
    if !namesCell { _ = try PropertyPath.parse(key, on: type) }
  }
}
