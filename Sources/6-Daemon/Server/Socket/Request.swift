import Wire

/// A request from its arrival to its answer. Until then it holds up its connection, unless it steps aside.
final class Request {
  let connection: Connection
  let method: String
  /// The size of its line.
  let byteCount: Int
  private(set) var params: JSON
  private let id: JSON?
  private let warnings: ClientWarnings

  init(_ json: JSON, byteCount: Int, from connection: Connection, warnings: ClientWarnings) throws {
    do {
      if json.array != nil { throw RequestError(.invalidRequest, "batches are not supported; send one request a line") }
      let fields = try Fields(json, "member", known: ["jsonrpc", "id", "method", "params"])
      _ = try fields.optional("jsonrpc") { if $0 != "2.0" { throw $0.mismatch("\"2.0\"") } }
      _ = try fields.optional("id") {
        if $0.string == nil, $0.number == nil { throw $0.mismatch("a number or a string") }
      }
      method = try fields.required("method") { try $0.asString() }
      params = try fields.optional("params") { $0 } ?? [:]
      id = json["id"]
    } catch let error as RequestError {
      throw RequestError(.invalidRequest, error.message, path: error.path)
    }
    self.byteCount = byteCount
    self.connection = connection
    self.warnings = warnings
    connection.blockingRequest = self
    connection.owedReplies += 1
  }

  /// For a request that is about to step aside.
  func checkRoomToWait(limit: Int) throws {
    guard connection.owedReplies > limit else { return }
    throw RequestError.limit("pendingReplies", limit, "the number of this client's unanswered requests")
  }

  /// Lets later requests go ahead, and frees the params.
  func stepAside() {
    params = .null
    if connection.blockingRequest === self { connection.blockingRequest = nil }
    connection.wake()
  }

  func reply(_ result: JSON) {
    if let id { connection.send(.result(id: id, result)) }
    finish()
  }

  func fail(_ error: any Error) {
    let error = RequestError(error)
    if let id {
      connection.send(.failure(id: id, error))
    } else {
      let fields: JSONObject = [
        "method": .string(String(method.unicodeScalars.prefix(80))), "reason": .string(error.reason.rawValue),
      ]
      warnings.warn("refused", "\(method.quoted) without an id was refused: \(error)", about: connection, fields)
    }
    finish()
  }

  func answer(_ result: Result<JSON, any Error>) {
    switch result {
    case .success(let json): reply(json)
    case .failure(let error): fail(error)
    }
  }

  private func finish() {
    connection.owedReplies -= 1
    stepAside()
  }
}

extension RequestError {
  init(_ error: any Error) { self = error as? RequestError ?? RequestError(.internalError, "\(error)") }
}
