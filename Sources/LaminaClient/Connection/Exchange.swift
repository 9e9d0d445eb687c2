import Platform
import Synchronization
import Wire

/// The state that a client's tasks share with its `Link` thread: queued requests, awaited replies and event listeners.
final class Exchange: Sendable {
  struct Request {
    let line: [UInt8]
    /// Whether later requests may be answered before this one.
    let mayAnswerLate: Bool
    let reply: CheckedContinuation<JSON, any Error>
  }

  struct Listener {
    let kinds: Set<Event.Kind>
    let scene: String
    let stream: AsyncStream<Event>.Continuation

    func wants(_ event: Event) -> Bool {
      if event.kind == .disconnected || event.kind == .reconnected { return true }
      return kinds.contains(event.kind) && (scene == "*" || (event.scene ?? scene) == scene)
    }
  }

  private struct State {
    var unsent: [(id: Int, request: Request)] = []
    var sent: [Int: Request] = [:]
    var listeners: [Int: Listener] = [:]
    var subscriptionChanged: Bool = false
    var ending: ConnectionError?
  }

  let wakeup: Wakeup
  private let lastID: Atomic<Int> = Atomic(0)
  private let state: Lock<State> = Lock(State())

  init() throws { wakeup = try Wakeup() }

  var isOpen: Bool { state.withLock { $0.ending == nil } }

  func call(_ method: String, _ params: JSONObject) async throws -> JSON {
    let id = lastID.add(1, ordering: .relaxed).newValue
    let line = Message.request(id: JSON(id), method: method, params: .object(params)).line
    return try await withTaskCancellationHandler {
      try await withCheckedThrowingContinuation { reply in
        let request = Request(line: line, mayAnswerLate: method == "asset" || params["wait"] != nil, reply: reply)
        let refusal: (any Error)? = state.withLock { state in
          if Task.isCancelled { return CancellationError() }
          if state.ending == nil { state.unsent.append((id, request)) }
          return state.ending
        }
        if let refusal { reply.resume(throwing: refusal) } else { wakeup.signal() }
      }
    } onCancel: {
      answer(id, with: .failure(CancellationError()))
    }
  }

  func listen(for kinds: Set<Event.Kind>, scene: String, keeping limit: Int) -> AsyncStream<Event> {
    let (events, stream) = AsyncStream<Event>.makeStream(bufferingPolicy: .bufferingNewest(limit))
    let id = lastID.add(1, ordering: .relaxed).newValue
    stream.onTermination = { [weak self] _ in self?.setListener(id, nil) }
    setListener(id, Listener(kinds: kinds, scene: scene, stream: stream))
    if !isOpen { stream.finish() }
    return events
  }

  /// The lines to send now. A changed subscription goes first, as the one request that serves all listeners.
  func takeUnsent(sizeLimit: Int) -> [[UInt8]] {
    state.withLock { state in
      var lines = state.subscriptionChanged ? [Self.subscription(for: Array(state.listeners.values))] : []
      state.subscriptionChanged = false
      for (id, request) in state.unsent {
        if request.line.count - 1 > sizeLimit {
          request.reply.resume(throwing: RequestError.limit("messageBytes", sizeLimit, "the message"))
        } else {
          state.sent[id] = request
          lines.append(request.line)
        }
      }
      state.unsent = []
      return lines
    }
  }

  /// A request that the daemon could not read has no id in its reply, so it is identified by the order of the replies.
  func answer(_ id: Int?, with result: Result<JSON, any Error>) {
    let request: Request? = state.withLock { state in
      guard let id = id ?? state.sent.filter({ !$0.value.mayAnswerLate }).keys.min() ?? state.sent.keys.min() else {
        return nil
      }
      return state.sent.removeValue(forKey: id)
        ?? state.unsent.firstIndex { $0.id == id }.map { state.unsent.remove(at: $0).request }
    }
    request?.reply.resume(with: result)
  }

  func deliver(_ event: Event) {
    for listener in state.withLock({ Array($0.listeners.values) }) where listener.wants(event) {
      listener.stream.yield(event)
    }
  }

  /// Fails the requests that were sent. Those that were not wait for the next connection.
  func connectionEnded(_ error: ConnectionError) {
    let failed: [Request] = state.withLock { state in
      defer { state.sent = [:] }
      state.subscriptionChanged = !state.listeners.isEmpty
      return Array(state.sent.values)
    }
    for request in failed { request.reply.resume(throwing: error) }
  }

  func end(_ error: ConnectionError) {
    let last: State = state.withLock { state in
      defer { state = State(ending: state.ending ?? error) }
      return state
    }
    for request in last.sent.values + last.unsent.map(\.request) { request.reply.resume(throwing: error) }
    for listener in last.listeners.values { listener.stream.finish() }
    wakeup.signal()
  }

  private func setListener(_ id: Int, _ listener: Listener?) {
    state.withLock { state in
      state.listeners[id] = listener
      state.subscriptionChanged = true
    }
    wakeup.signal()
  }

  private static func subscription(for listeners: [Listener]) -> [UInt8] {
    let names = Set(listeners.flatMap(\.kinds)).subtracting([.disconnected, .reconnected]).map(\.rawValue)
    return Message.request(id: nil, method: "subscribe", params: ["events": JSON(strings: names), "scene": "*"]).line
  }
}
