import LaminaClient
import Wire

extension Invocation {
  func connect() throws -> Connection { try Connection(socket: self[.socket]) }

  /// Sends one request about the chosen scene.
  @discardableResult
  func call(_ method: String, _ params: JSONObject = [:], over connection: Connection? = nil) throws -> JSON {
    var params = params
    params["scene"] = params["scene"] ?? self[.scene]?.json
    return try (connection ?? connect()).call(method, params)
  }

  /// Prints a result: as it is for scripts, and as `text` for people. Commands that change something print no text.
  func show(_ result: JSON, as text: () -> String? = { nil }) throws {
    if let line = has(.json) ? result.text : text() { try Console.print(line) }
  }

  func complain(about error: any Error) {
    let failure = Failure(error)
    Console.note(has(.json) ? failure.json.text : failure.text)
  }
}

extension Connection {
  /// Seconds between attempts to reach a daemon that has gone away.
  static let retryInterval: Double = 0.5
}

extension JSON {
  /// The sublayers and then the mask, if this is the description of a layer.
  var children: [JSON] { (self["sublayers"]?.array ?? []) + (self["mask"]?.object.map { [.object($0)] } ?? []) }

  /// The names of the scenes, if this is the result of `info`.
  var sceneNames: [String] { self["scenes"]?.array?.compactMap(\.string) ?? [] }
}
