import Wire

/// The message of a scene's topic: a scene file, or an object that has one as `layer` and says when and how it comes.
struct SceneMessage {
  /// The key of the `later` op that holds a scene back until its date.
  static let laterKey: String = "bridge"

  private let layer: JSONObject
  private let animation: JSON?
  private let date: JSON?
  private let isWrapped: Bool

  init(_ json: JSON) throws {
    isWrapped = json["layer"] != nil
    let fields = try Fields(
      isWrapped ? json : ["layer": .object(json.asObject())], known: ["layer", "at", "animation"])
    layer = try fields.required("layer") { try $0.asObject() }
    animation = try fields.optional("animation") { $0 }
    date = try fields.optional("at") { $0 }
  }

  var hasDate: Bool { date != nil }

  /// The value that the scene gives a variable by itself.
  func variable(_ name: String) -> JSON? { layer["variables.\(name)"] ?? layer["variables"]?[name] }

  /// The ops that show the scene with these variables, in place of any scene that still waits for its date.
  func ops(scene: String, variables: [String: JSON]) -> [JSON] {
    let apply: JSON = ["op": "apply", "scene": scene.json, "layer": .object(root(with: variables))]
    guard let date else { return [apply.with("animation", animation), Self.cancellation] }
    let later: JSON = ["op": "later", "key": Self.laterKey.json, "at": date, "ops": [apply]]
    return [later.with("animation", animation)]
  }

  /// The daemon's refusal of `ops`, with a path that starts at the top of the message.
  func locate(_ error: RequestError) -> RequestError {
    var path = error.path[...]
    while path.first == .key("ops") { path = path.dropFirst(2) }
    if !isWrapped { path = path.dropFirst() }
    return RequestError(error.reason, error.message, path: Array(path))
  }

  private static let cancellation: JSON = ["op": "later", "key": laterKey.json, "ops": .null]

  private func root(with variables: [String: JSON]) -> JSONObject {
    let own = layer["variables"] ?? .null
    // Variables that are not an object are left for the daemon to refuse.
    guard !variables.isEmpty, var merged = own.isNull ? [:] : own.object else { return layer }
    var root = layer
    for (name, value) in variables.sorted(by: { $0.key < $1.key }) {
      merged[name] = value
      root["variables.\(name)"] = nil
    }
    root["variables"] = .object(merged)
    return root
  }
}

extension JSON {
  /// A copy of an object with one member set, or removed if the value is nil.
  func with(_ key: String, _ value: JSON?) -> JSON {
    var members = object ?? [:]
    members[key] = value
    return .object(members)
  }
}
