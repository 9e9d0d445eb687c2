import Memory
import Wire

/// A request from its arrival to its answer. Until then it holds up its connection, unless it steps aside.
final class Request {
  /// What a request takes while it waits for its answer, without its id.
  private static let waitingBytes: Int = 1024
  /// A reply of this size is never refused.
  private static let mostSmallReplyBytes: Int = 64 << 10
  /// A reply is written into a list that grows by doubling.
  private static let copiesOfReply: Int = 3
  /// How much of a method's name goes into the log.
  private static let longestLoggedMethod: Int = 80

  let connection: Connection
  let method: String
  /// The size of its line.
  let byteCount: Int
  private(set) var params: JSON
  private let id: JSON?
  private let idDigits: String?
  private let warnings: ClientWarnings
  private var paramsMemory: Reservation?
  private var waitingMemory: Reservation?

  init(_ line: InputQueue.ParsedLine, from connection: Connection, warnings: ClientWarnings) throws {
    let json = line.message.json
    do {
      if json.array != nil { throw RequestError(.invalidRequest, "batches are not supported; send one request a line") }
      let fields = try Fields(json, "member", known: ["jsonrpc", "id", "method", "params"])
      _ = try fields.optional("jsonrpc") { if $0 != "2.0" { throw $0.mismatch("\"2.0\"") } }
      _ = try fields.optional("id") {
        if $0.string == nil, $0.number == nil { throw $0.mismatch("a number or a string") }
      }
      method = try fields.required("method") { try $0.asString() }
      // JSON-RPC libraries send an empty list for a call without arguments.
      params = try fields.optional("params") { $0.array?.isEmpty == true ? [:] : $0 } ?? [:]
      id = json["id"]
    } catch let error as RequestError {
      throw RequestError(.invalidRequest, error.message, path: error.path)
    }
    idDigits = line.message.idDigits
    byteCount = line.byteCount
    paramsMemory = line.memory
    self.connection = connection
    self.warnings = warnings
    connection.blockingRequest = self
    connection.owedReplies += 1
  }

  /// For a request that is about to step aside. The first of a client is never refused, since it may make room.
  func checkRoomToWait(limit: Int) throws {
    guard connection.owedReplies <= limit else {
      throw RequestError.limit("pendingReplies", limit, "the number of this client's unanswered requests")
    }
    let bytes = Self.waitingBytes + (id?.footprint ?? 0) + (idDigits?.utf8.count ?? 0)
    guard connection.owedReplies > 1 || bytes > 2 * Self.waitingBytes else { return }
    waitingMemory = try MemoryBudget.shared.reserve(bytes, .request, for: "an unanswered request")
  }

  func releaseParams() {
    params = .null
    paramsMemory = nil
  }

  /// Lets later requests go ahead.
  func stepAside() {
    releaseParams()
    if connection.blockingRequest === self { connection.blockingRequest = nil }
    connection.wake()
  }

  func reply(_ result: JSON) {
    do {
      let bytes = Self.copiesOfReply * result.footprint
      let memory =
        bytes > Self.mostSmallReplyBytes ? try MemoryBudget.shared.reserve(bytes, .request, for: "the reply") : nil
      if let id { withExtendedLifetime(memory) { connection.send(.result(id: id, result), idDigits: idDigits) } }
      finish()
    } catch {
      fail(error)
    }
  }

  func fail(_ error: any Error) {
    let error = RequestError(error)
    if let id {
      connection.send(.failure(id: id, error), idDigits: idDigits)
    } else {
      let fields: JSONObject = [
        "method": .string(String(method.unicodeScalars.prefix(Self.longestLoggedMethod))),
        "reason": .string(error.reason.rawValue),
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
    waitingMemory = nil
    stepAside()
  }
}

extension RequestError {
  init(_ error: any Error) { self = error as? RequestError ?? RequestError(.internalError, "\(error)") }
}
