import Platform
import Wire

/// A client's thread: it carries messages between the exchange and the socket, and connects again when that ends.
struct Link {
  /// Seconds between attempts to connect. The pause doubles after each failure.
  private static let firstPause: Double = 0.02
  private static let longestPause: Double = 1

  let exchange: Exchange
  let socket: String?
  let reconnects: Bool
  let waitsForDaemon: Bool

  func run() {
    var instance: JSON?
    var pause = Self.firstPause
    while exchange.isOpen {
      var wasConnected = false
      do {
        let connection = try Connection(socket: socket)
        let info = try connection.call("info")
        if let instance {
          exchange.deliver(Event(kind: .reconnected, params: ["restarted": .bool(info["instance"] != instance)]))
        }
        instance = info["instance"] ?? .null
        pause = Self.firstPause
        wasConnected = true
        try carry(over: connection, sizeLimit: info["limits"]?["messageBytes"]?.integer ?? .max)
      } catch {
        let failure = error as? ConnectionError ?? ConnectionError(.other, "\(error)")
        if wasConnected { exchange.deliver(Event(kind: .disconnected, params: [:])) }
        let retries = instance == nil ? waitsForDaemon && [.notRunning, .lost].contains(failure.reason) : reconnects
        guard retries else { return exchange.end(failure) }
        exchange.connectionEnded(failure)
        sleep(seconds: pause)
        pause = min(2 * pause, Self.longestPause)
      }
    }
  }

  private func carry(over connection: Connection, sizeLimit: Int) throws {
    while true {
      exchange.wakeup.clear()
      guard exchange.isOpen else { return }
      exchange.takeUnsent(sizeLimit: sizeLimit).forEach(connection.queue)
      switch try connection.receive(until: nil, orReadable: exchange.wakeup.descriptor) {
      case .result(let id, let result): exchange.answer(id.integer, with: .success(result))
      case .failure(let id, let error): exchange.answer(id.integer, with: .failure(error))
      case .request(_, let name, let params): exchange.deliver(Event(name: name, params: params))
      case nil: continue
      }
    }
  }
}
