import Content
import Engine

/// Lets the I/O thread hand work to other threads, and go on with the result when it arrives.
final class Inbox {
  private static let capacity: Int = 1024

  let mailbox: Mailbox<RenderEvent>
  private var continuations: [Int: (any Sendable) -> Void] = [:]
  private var lastTicket = 0

  init() throws { mailbox = try Mailbox(capacity: Self.capacity) }

  /// Returns a function that any thread may call, once, to have `body` run on the I/O thread.
  func expect<Value: Sendable>(_ body: @escaping (Value) -> Void) -> @Sendable (Value) -> Void {
    lastTicket += 1
    continuations[lastTicket] = { if let box = $0 as? Box<Value> { body(box.value) } }
    return { [mailbox, lastTicket] in mailbox.send(.answer(ticket: lastTicket, Box(value: $0))) }
  }

  func onWorker<Value: Sendable>(
    _ workload: Workload, _ job: @escaping @Sendable () throws -> Value,
    then body: @escaping (Result<Value, any Error>) -> Void
  ) {
    let deliver = expect(body)
    WorkerPool.shared.run(workload) { deliver(Result(catching: job)) }
  }

  func resume(ticket: Int, with value: any Sendable) { continuations.removeValue(forKey: ticket)?(value) }

  /// Keeps a cast from looking inside an optional or a collection.
  private struct Box<Value: Sendable>: Sendable {
    let value: Value
  }
}
