import Layers

/// Makes up layers, animations and ops from a seed. Some of its ops are refused, as when they name a missing layer.
struct Improviser {
  static let ids: [String] = ["a", "b", "c", "d", "e"]
  static let keyPaths: [String] = [
    "position", "position.x", "frame", "bounds.size.width", "opacity", "cornerRadius", "borderColor", "anchorPoint",
    "transform", "transform.rotation.z", "transform.scale", "transform.translation.y",
  ]

  private var state: UInt64

  init(seed: UInt64) { state = seed.scrambled }

  mutating func number(_ lower: Double, _ upper: Double) -> Double {
    state = state.scrambled
    return lower + (upper - lower) * Double(state >> 11) * 0x1p-53
  }

  mutating func pick<Item>(_ items: [Item]) -> Item { items[Int(number(0, Double(items.count)))] }
  mutating func chance(_ share: Double) -> Bool { number(0, 1) < share }

  mutating func value(for keyPath: String) -> String {
    func list(_ count: Int, upTo upper: Double) -> String { "\((0..<count).map { _ in number(0.1, upper) })" }
    switch keyPath {
    case "position": return list(2, upTo: 90)
    case "frame": return list(4, upTo: 90)
    case "anchorPoint": return list(2, upTo: 1)
    case "borderColor": return list(4, upTo: 1)
    case "opacity": return "\(number(0, 1))"
    case "transform":
      let first = pick(["translateX(9px)", "skewX(20deg)", "rotateY(25deg)", "scaleX(-1)"])
      return "'\(first) rotate(\(number(-3, 3))rad) scale(\(number(0.5, 2)))'"
    default: return "\(number(0.5, 7))"
    }
  }

  /// A value near the limits of what an animation of any key path may give.
  mutating func extreme(for path: PropertyPath) -> String {
    func list(_ count: Int, of choices: [Double]) -> [Double] { (0..<count).map { _ in pick(choices) } }
    let numbers: [Double] = [-1e15, -1, 0, 0.5, 1e15]
    switch path.kind {
    case .bool: return pick(["true", "false"])
    case .choice(let names): return "'\(pick(names))'"
    case .flags: return "\(pick([0, 5, 15]))"
    case .transform: return "\(list(16, of: numbers))"
    case .path: return "'M0 0 L\(list(4, of: [-1e9, 0, 7, 1e9]).map(\.description).joined(separator: " "))'"
    case .image: return pick(["'one'", "'two'"])
    case .colors: return pick(["['red']", "['blue', 'transparent', 'white']"])
    case .numbers(let range): return "\(list(pick([1, 3]), of: [range.lowerBound, range.upperBound]))"
    default:
      return path.kind.width == 2 || path.kind.width == 4 ? "\(list(path.kind.width, of: numbers))" : "\(pick(numbers))"
    }
  }

  mutating func assignment() -> String {
    let keyPath = pick(Self.keyPaths)
    return "'\(keyPath)': \(value(for: keyPath))"
  }

  /// An animation for a change, with no jump of its own.
  mutating func action() -> String {
    let (seconds, bounce) = (number(0.2, 1.5), number(-0.5, 0.5))
    return pick([
      "null", "{'duration': \(seconds), 'delay': 0.1}",
      "{'duration': \(seconds), 'timingFunction': [0.3, -0.5, 0.6, 1.5]}",
      "{'type': 'spring'}", "{'type': 'spring', 'duration': \(seconds), 'bounce': \(bounce)}",
    ])
  }

  mutating func animation(depth: Int = 0) -> String {
    let keyPath = pick(Self.keyPaths)
    let (first, second, seconds) = (value(for: keyPath), value(for: keyPath), number(0.2, 1.5))
    let timing = pick([
      "'delay': 0.3", "'speed': -1.5", "'repeatCount': 2.5, 'autoreverses': true", "'repeatCount': 'infinite'",
      "'timeOffset': 0.2", "'fillMode': 'both', 'removedOnCompletion': false", "'timingFunction': 'steps(3)'",
    ])
    if depth < 2, chance(0.2) {
      let children = "\(animation(depth: depth + 1)), \(animation(depth: depth + 1))"
      return "{'type': 'group', 'duration': \(seconds), \(timing), 'animations': [\(children)]}"
    }
    let body = pick([
      "'from': \(first), 'to': \(second)", "'to': \(first), 'updatesModel': true", "'by': \(first), 'additive': true",
      "'type': 'spring', 'to': \(first)",
      "'type': 'keyframe', 'calculationMode': 'cubic', 'values': [\(first), \(second), \(first)]",
    ])
    return "{'keyPath': '\(keyPath)', 'duration': \(seconds), \(timing), \(body)}"
  }

  /// Takes its ids from `unused`.
  mutating func layer(ids unused: inout [String], depth: Int = 0) -> String {
    var members = [assignment()]
    if !unused.isEmpty, chance(0.8) {
      members.append("'id': '\(unused.remove(at: pick(Array(unused.indices))))'")
    }
    members.append(
      pick([
        "'type': 'layer'", "'autoresizingMask': 18", "'speed': 2", "'type': 'text', 'string': 'hi'",
        "'type': 'gradient', 'colors': ['red', 'blue']", "'sublayerTransform': 'perspective(300)', 'contents': 'one'",
        "'type': 'scroll', 'contentOffset': [0, 4]", "'actions': {'onOrderOut': {'keyPath': 'opacity', 'to': 0}}",
      ]))
    if chance(0.2) { members.append("'animations': {'k': \(animation())}") }
    if depth < 2, chance(0.15) { members.append("'mask': \(layer(ids: &unused, depth: depth + 1))") }
    if depth < 2, chance(0.4) { members.append("'sublayers': [\(layers(ids: &unused, depth: depth + 1))]") }
    return "{\(members.joined(separator: ", "))}"
  }

  mutating func layers(ids unused: inout [String], depth: Int = 0) -> String {
    (0..<pick([1, 2, 3])).map { _ in layer(ids: &unused, depth: depth) }.joined(separator: ", ")
  }

  mutating func op() -> String {
    let (id, other) = (pick(Self.ids), pick(Self.ids + ["root"]))
    var unused = Self.ids
    switch pick(["set", "set", "set", "animate", "animate", "stop", "add", "move", "remove", "apply", "control"]) {
    case "set": return "{'op': 'set', 'id': '\(id)', 'values': {\(assignment())}, 'animation': \(action())}"
    case "animate":
      return "{'op': 'animate', 'id': '\(id)', 'key': \(pick(["null", "'k'"])), 'animation': \(animation())}"
    case "stop": return "{'op': 'stop', 'id': '\(id)', 'hold': \(chance(0.7))}"
    case "add":
      unused = [id]
      return "{'op': 'add', '\(pick(["parent", "above", "below"]))': '\(other)', 'layer': \(layer(ids: &unused))}"
    case "move": return "{'op': 'move', 'id': '\(id)', '\(pick(["parent", "above", "below"]))': '\(other)'}"
    case "remove": return "{'op': 'remove', 'id': '\(id)'}"
    case "apply": return "{'op': 'apply', 'layer': {'sublayers': [\(layers(ids: &unused))]}}"
    default:
      let control = pick([
        "'paused': false", "'fraction': 0.4", "'reversed': true", "'speed': 2", "'finish': 'current'",
      ])
      return "{'op': 'control', 'name': 'run', \(control)}"
    }
  }

  /// Makes one commit on each rig, and says whether it was accepted.
  @discardableResult mutating func commit(on rigs: Rig...) throws -> Bool {
    let ops = (0..<pick([1, 1, 2, 3])).map { _ in op() }.joined(separator: ", ")
    let params = try json("{'ops': [\(ops)], 'name': \(chance(0.3) ? "'run'" : "null")}")
    return rigs.map { (try? $0.commit(params)) != nil }.contains(true)
  }
}
