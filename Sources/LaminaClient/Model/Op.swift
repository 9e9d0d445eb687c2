import Wire

/// One change in a commit.
public struct Op: Equatable, Sendable {
  /// A place among siblings.
  public enum Place: Equatable, Sendable {
    case index(Int)
    case above(String)
    case below(String)

    fileprivate var field: JSONObject.Member {
      switch self {
      case .index(let index): ("index", index.json)
      case .above(let id): ("above", id.json)
      case .below(let id): ("below", id.json)
      }
    }
  }

  private var fields: JSONObject

  private init(_ fields: KeyValuePairs<String, JSON?>, _ place: Place? = nil) {
    self.fields = JSONObject(given: fields)
    if let place { self.fields.members.append(place.field) }
  }

  public var json: JSON { .object(fields) }

  /// By default in front of the root's other sublayers.
  public static func add(_ layer: Layer, to parent: String? = nil, at place: Place? = nil) -> Op {
    Op(["op": "add", "layer": layer.json, "parent": parent?.json], place)
  }

  public static func set(_ id: String, _ values: Values, animation: Animation? = nil) -> Op {
    Op(["op": "set", "id": id.json, "values": values.json, "animation": animation?.json])
  }

  public static func set<V>(_ id: String, _ property: PropertyPath<V>, _ value: V, animation: Animation? = nil) -> Op {
    set(id, Values().with(property, value), animation: animation)
  }

  public static func move(_ id: String, to parent: String? = nil, at place: Place? = nil) -> Op {
    Op(["op": "move", "id": id.json, "parent": parent?.json], place)
  }

  public static func remove(_ id: String, ifExists: Bool = false) -> Op {
    Op(["op": "remove", "id": id.json, "ifExists": ifExists ? true : nil])
  }

  /// Makes a subtree, by default the whole scene, equal to the description. Differences animate.
  public static func apply(_ layer: Layer, to id: String? = nil, animation: Animation? = nil) -> Op {
    Op(["op": "apply", "id": id?.json, "layer": layer.json, "animation": animation?.json])
  }

  public static func animate(_ id: String, _ animation: Animation, key: String? = nil) -> Op {
    Op(["op": "animate", "id": id.json, "animation": animation.json, "key": key?.json])
  }

  /// Removes one animation, or all. With `hold`, the values that are on the screen become the model values.
  public static func stop(_ id: String, key: String? = nil, hold: Bool = false) -> Op {
    Op(["op": "stop", "id": id.json, "key": key?.json, "hold": hold ? true : nil])
  }

  /// Drives the animations of a named commit.
  public static func control(
    _ name: String, paused: Bool? = nil, fraction: Double? = nil, reversed: Bool? = nil, speed: Double? = nil,
    finish: AnimatorPosition? = nil
  ) -> Op {
    Op([
      "op": "control", "name": name.json, "paused": paused?.json, "fraction": fraction?.json,
      "reversed": reversed?.json, "speed": speed?.json, "finish": finish?.json,
    ])
  }

  /// Nil removes the behavior.
  public static func behave(_ id: String, key: String, _ behavior: Behavior?) -> Op {
    Op(["op": "behave", "id": id.json, "key": key.json, "behavior": behavior?.json ?? .null])
  }

  /// Removes `remove` items of a list from `index` on, and inserts `items` there. By default it appends them.
  public static func splice(
    _ id: String, at index: Int? = nil, remove: Int? = nil, items: [Item] = [], animation: Animation? = nil
  ) -> Op {
    Op([
      "op": "splice", "id": id.json, "index": index?.json, "remove": remove?.json, "items": items.json,
      "animation": animation?.json,
    ])
  }

  /// Scrolls as little as shows a layer, or an item of a list such as `"log/a"`.
  public static func reveal(_ id: String, animation: Animation? = nil) -> Op {
    Op(["op": "reveal", "id": id.json, "animation": animation?.json])
  }

  /// Gives a layer the focus. Nil takes it away from the scene's layers.
  public static func focus(_ id: String?) -> Op { Op(["op": "focus", "id": id.json]) }

  /// Commits `ops` when the time has passed, unless another `later` with this key replaces it first.
  public static func later(_ key: String, after seconds: Double, _ ops: [Op], animation: Animation? = nil) -> Op {
    Op([
      "op": "later", "key": key.json, "after": seconds.json, "ops": .array(ops.map(\.json)),
      "animation": animation?.json,
    ])
  }

  public static func later(_ key: String, at date: WallDate, _ ops: [Op], animation: Animation? = nil) -> Op {
    Op(["op": "later", "key": key.json, "at": date.json, "ops": .array(ops.map(\.json)), "animation": animation?.json])
  }

  public static func cancelLater(_ key: String) -> Op { Op(["op": "later", "key": key.json, "ops": .some(.null)]) }

  /// The same change in another scene than the client's.
  public func inScene(_ scene: String) -> Op {
    var copy = self
    copy.fields["scene"] = scene.json
    return copy
  }
}
