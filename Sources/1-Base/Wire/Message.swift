/// One line of JSON-RPC 2.0.
public enum Message: Equatable, Sendable {
  /// Without an id it is a notification, as events are.
  case request(id: JSON?, method: String, params: JSON)
  case result(id: JSON, JSON)
  case failure(id: JSON, RequestError)

  public static func event(_ name: String, _ params: JSON) -> Message {
    .request(id: nil, method: name, params: params)
  }

  /// Reads what the daemon sent, and ignores what a later version may add.
  public init(received json: JSON) throws {
    if let method = json["method"]?.string {
      self = .request(id: json["id"], method: method, params: json["params"] ?? [:])
    } else if let error = json["error"] {
      self = .failure(id: json["id"] ?? .null, RequestError(json: error))
    } else if let id = json["id"], let result = json["result"] {
      self = .result(id: id, result)
    } else {
      throw RequestError(.invalidRequest, "this is neither a reply nor an event")
    }
  }

  /// Appends the message and its line feed.
  public func write(to output: inout [UInt8]) { write(to: &output, idDigits: nil) }

  /// `idDigits` are written in place of the id.
  public func write(to output: inout [UInt8], idDigits: String?) {
    func member(id: JSON) {
      output += #","id":"#.utf8
      if let idDigits { output += idDigits.utf8 } else { id.write(to: &output) }
    }
    func member(_ head: String, _ value: JSON) {
      output += head.utf8
      value.write(to: &output)
    }
    output += #"{"jsonrpc":"2.0""#.utf8
    switch self {
    case .request(let id, let method, let params):
      if let id { member(id: id) }
      member(#","method":"#, .string(method))
      member(#","params":"#, params)
    case .result(let id, let result):
      member(id: id)
      member(#","result":"#, result)
    case .failure(let id, let error):
      member(id: id)
      member(#","error":"#, error.json)
    }
    output += "}\n".utf8
  }

  public var line: [UInt8] {
    var output: [UInt8] = []
    write(to: &output)
    return output
  }
}

extension RequestError: CustomStringConvertible {
  public var description: String { path.isEmpty ? message : "\(pathText): \(message)" }

  /// The error object of a reply. `data.steps` repeats the path as a list, because a key may have dots in it.
  public var json: JSON {
    let steps: [JSON] = path.map {
      switch $0 {
      case .key(let key): .string(key)
      case .index(let index): JSON(index)
      }
    }
    return [
      "code": JSON(code), "message": .string(message),
      "data": ["reason": .string(reason.rawValue), "path": .string(pathText), "steps": .array(steps)],
    ]
  }

  /// A reason from a later version reads as `invalidValue`.
  public init(json: JSON) {
    let steps = json["data"]?["steps"]?.array ?? []
    self.init(
      json["data"]?["reason"]?.string.flatMap(Reason.init) ?? .invalidValue, json["message"]?.string ?? json.text,
      path: steps.compactMap { $0.string.map(PathStep.key) ?? $0.integer.map(PathStep.index) })
  }
}
