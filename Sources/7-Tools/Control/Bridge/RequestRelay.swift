import LaminaClient
import Wire

/// Passes the requests that come over MQTT to the daemon, in order, and publishes their replies.
final class RequestRelay {
  private static let mostWaitingCommits: Int = 1000
  private static let longestID: Int = 1024
  /// For each value of `wait`, the field that its event adds to the result.
  static let waits: [String: String] = ["presented": "shown", "completed": "finished"]

  private struct Caller {
    let topic: String
    /// Nil if it wants no reply.
    var id: JSON? = .some(.null)
    var idDigits: String?
  }

  private struct WaitingCommit {
    let caller: Caller
    let event: String
    let result: JSON
  }

  private let publisher: Publisher
  private let byteLimit: Int
  /// By transaction.
  private var waiting: [Int: WaitingCommit] = [:]

  init(publisher: Publisher, byteLimit: Int) {
    self.publisher = publisher
    self.byteLimit = byteLimit
  }

  /// Throws only if the connection to the daemon fails.
  func handle(_ payload: [UInt8], from topic: String, over daemon: Connection?) throws {
    var caller = Caller(topic: topic)
    do {
      let (method, params) = try read(payload, for: &caller)
      guard let daemon else { throw RequestError(.notAvailable, "the device's daemon is not running") }
      try call(method, params, for: caller, over: daemon)
    } catch let error as RequestError {
      fail(caller, error)
    } catch {
      fail(caller, .daemonLost)
      throw error
    }
  }

  func take(_ event: Event) {
    let name = event.kind.rawValue
    guard let transaction = event.transaction, let commit = waiting[transaction], commit.event == name,
      let field = Self.waits[name]
    else { return }
    waiting[transaction] = nil
    answer(commit.caller, with: commit.result.with(field, event.params[field]))
  }

  func noteDaemonLost() {
    for commit in waiting.values { fail(commit.caller, .daemonLost) }
    waiting = [:]
  }

  private func read(_ payload: [UInt8], for caller: inout Caller) throws -> (method: String, params: JSONObject) {
    let text = SourceText(name: caller.topic, bytes: payload)
    guard text.readingCost <= byteLimit else { throw RequestError.bridgeMemory }
    let message = try text.bytes.withUnsafeBytes { try ParsedMessage(parsing: $0) }
    do {
      let id = try message.json.asObject()["id"]
      if let id, id.number == nil, id.string?.utf8.count ?? .max > Self.longestID, !id.isNull {
        throw id.mismatch("a number, or a string of at most \(Self.longestID) bytes").within(.key("id"))
      }
      caller.id = id
      caller.idDigits = message.idDigits.flatMap { $0.utf8.count <= Self.longestID ? $0 : nil }
      let fields = try Fields(message.json, "member", known: ["jsonrpc", "id", "method", "params"])
      let params = try fields.optional("params") { $0 == [] ? [:] : try $0.asObject() }
      return (try fields.required("method") { try $0.asString() }, params ?? [:])
    } catch let error as RequestError {
      throw RequestError(.invalidRequest, error.message, path: error.path)
    }
  }

  private func call(_ method: String, _ params: JSONObject, for caller: Caller, over daemon: Connection) throws {
    guard method != "subscribe" else {
      throw RequestError(.notAvailable, #"the bridge's setting "events" chooses which events are published"#)
    }
    guard method == "commit", let wait = params["wait"]?.string?.lowercased(), Self.waits[wait] != nil else {
      return answer(caller, with: try daemon.call(method, params))
    }
    guard waiting.count < Self.mostWaitingCommits else {
      throw RequestError(.limitExceeded, "at most \(Self.mostWaitingCommits) commits can wait for their replies")
    }
    // The bridge waits for the commit's event instead, so that it can go on with other messages.
    var params = params
    params["wait"] = nil
    let result = try daemon.call(method, params)
    guard caller.id != nil, let transaction = result["transaction"]?.integer else { return }
    waiting[transaction] = WaitingCommit(caller: caller, event: wait, result: result)
  }

  private func answer(_ caller: Caller, with result: JSON) {
    guard let id = caller.id, let cause = reply(.result(id: id, result), to: caller) else { return }
    // An error is small, so it may get through where the result did not.
    fail(caller, RequestError(.limitExceeded, "the request was carried out, but its result was not sent: \(cause)"))
  }

  private func fail(_ caller: Caller, _ error: RequestError) {
    // Nobody can recognise a reply without an id.
    if caller.id?.isNull != false { publisher.report(error, about: caller.topic) }
    if let id = caller.id { _ = reply(.failure(id: id, error), to: caller) }
  }

  private func reply(_ message: Message, to caller: Caller) -> (any Error)? {
    var line: [UInt8] = []
    message.write(to: &line, idDigits: caller.idDigits)
    return publisher.publish(line.dropLast(), to: publisher.topics[.reply])
  }
}

extension RequestError {
  fileprivate static let daemonLost: RequestError = RequestError(
    .notAvailable, "the device's daemon went away, so the request may or may not have taken effect")
}
