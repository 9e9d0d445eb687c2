/// The `op` of an op, and the fields that go with it.
enum OpName: String, CaseIterable {
  case add, set, move, remove, apply, animate, stop, control, behave, splice, reveal, focus, later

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
    case .splice: ["op", "scene", "id", "index", "remove", "items", "animation"]
    case .later: ["op", "scene", "key", "after", "at", "ops", "animation"]
    case .reveal: ["op", "scene", "id", "animation"]
    case .focus: ["op", "scene", "id"]
    }
  }
}
