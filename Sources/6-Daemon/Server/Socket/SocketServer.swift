import Engine
import Glibc
import Platform
import Wire

protocol RequestHandler: AnyObject {
  /// Must answer the request, now or later, unless it throws.
  func handle(_ request: Request) throws
  func connectionClosed(_ connection: Connection)
}

/// Accepts clients and serves them in turn. A client is read only as fast as its requests are carried out.
final class SocketServer {
  private static let turnSeconds = 0.001
  /// One huge request can make a turn longer than this. Its client then rests for as long again, or until no other has
  /// had a request for this time.
  private static let lull = 0.025
  private static let readSize = 64 << 10
  /// How long new clients wait after the descriptors have run out, in seconds.
  private static let acceptPause = 0.25
  /// How many refused clients keep their sockets, and for how many seconds.
  private static let mostRefused = 64
  private static let refusalLinger = 1.0

  var limits: ClientLimits
  weak var handler: (any RequestHandler)?
  let warnings: ClientWarnings
  private(set) var connections: [Int32: Connection] = [:]
  private let listener: Listener
  private let poller: Poller
  private var queue: [Connection] = []
  private var resting: [Connection] = []
  private var lastRequestTime = 0.0
  private var scratch = [UInt8](repeating: 0, count: readSize)
  private var clientsSoFar = 0
  private var isClientWaiting = false
  /// When to listen again after running out of descriptors.
  private var pausedUntil: Double?
  /// Kept open for a moment, so that these clients read why they were refused instead of failing to write.
  private var refused: [(socket: FileDescriptor, until: Double)] = []

  init(listener: Listener, poller: Poller, limits: ClientLimits, log: Log) throws {
    self.listener = listener
    self.poller = poller
    self.limits = limits
    warnings = ClientWarnings(log: log)
    try poller.add(listener.socket.raw)
  }

  /// When `serve` is next needed, even if no descriptor becomes ready.
  var deadline: Double? {
    guard queue.isEmpty else { return 0 }
    return resting.reduce(earliest(pausedUntil, refused.first?.until)) { earliest($0, endOfRest(of: $1)) }
  }

  func note(_ descriptor: Int32, is readiness: Poller.Readiness) {
    if descriptor == listener.socket.raw { isClientWaiting = true }
    guard let connection = connections[descriptor] else { return }
    if !readiness.isDisjoint(with: [.hungUp, .failed]) {
      poller.remove(descriptor)
      connection.interest = nil
      connection.stopSending()
    }
    if readiness != .writable { connection.mayHaveInput = true }
    schedule(connection)
  }

  func schedule(_ connection: Connection) {
    guard !connection.isScheduled, connection.socket != nil else { return }
    connection.isScheduled = true
    queue.append(connection)
  }

  /// Gives one turn to each client that has something to do. New clients come last, to find the places that
  /// others have just left.
  func serve() {
    endRests()
    for connection in exchange(&queue, with: []) where connection.socket != nil {
      let hasMore = takeTurn(connection)
      connection.flush()
      connection.isScheduled = false
      if hasMore { schedule(connection) }
      settle(connection)
    }
    acceptClients()
  }

  func broadcast(
    _ event: EventName, of scenes: some Collection<String?>, superseded: Bool = false, _ params: (String?) -> JSON
  ) {
    var last: (scene: String?, line: [UInt8])?
    for connection in connections.values {
      guard let subscription = connection.subscription,
        let index = scenes.firstIndex(where: { subscription.wants(event, of: $0) })
      else { continue }
      let scene = scenes[index]
      let line = last.flatMap { $0.scene == scene ? $0.line : nil } ?? Message.event(event.rawValue, params(scene)).line
      last = (scene, line)
      connection.send(event: line, superseded: superseded)
    }
  }

  /// Tells whether the turn ended with work left.
  private func takeTurn(_ connection: Connection) -> Bool {
    let start = monotonicTime()
    while !connection.mustWait, connection.overflow == nil {
      guard serveNextLine(of: connection) || connection.receive(using: &scratch) else { return false }
      lastRequestTime = monotonicTime()
      let spent = lastRequestTime - start
      if spent > Self.lull, connections.count > 1 {
        connection.restsUntil = lastRequestTime + spent
        resting.append(connection)
      }
      if spent > Self.turnSeconds { return true }
    }
    return false
  }

  private func endOfRest(of connection: Connection) -> Double {
    min(connection.restsUntil ?? 0, lastRequestTime + Self.lull)
  }

  private func endRests() {
    resting.removeAll { connection in
      guard endOfRest(of: connection) <= monotonicTime() else { return false }
      connection.restsUntil = nil
      schedule(connection)
      return true
    }
  }

  private func serveNextLine(of connection: Connection) -> Bool {
    let request: Request
    do {
      guard let line = try connection.input.next(limits: limits) else { return false }
      request = try Request(line, from: connection, warnings: warnings)
    } catch {
      refuseLine(of: connection, error)
      return true
    }
    do {
      try handler?.handle(request)
    } catch {
      request.fail(error)
    }
    return true
  }

  private func refuseLine(of connection: Connection, _ error: any Error) {
    guard let unread = error as? UnreadMessage else { return connection.send(.failure(id: .null, RequestError(error))) }
    let line = unread.outline.message.map { InputQueue.ParsedLine(message: $0, byteCount: 0) }
    guard let line, let request = try? Request(line, from: connection, warnings: warnings) else {
      return connection.send(.failure(id: .null, unread.cause))
    }
    request.fail(unread.cause)
  }

  /// Closes the connection if that is due, and else tells the poller what it now waits for.
  private func settle(_ connection: Connection) {
    if let overflow = connection.overflow { return expel(connection, overflow) }
    if connection.isFinished { return close(connection) }
    if connection.bufferedBytes > Self.readSize { enforceTotalBuffers() }
    guard let socket = connection.socket, let current = connection.interest else { return }
    var wanted: Poller.Readiness = connection.unreadBytes > 0 ? .writable : []
    if !connection.hasInputEnded, !connection.mustWait || !connection.mayHaveInput {
      wanted.insert(.readable)
    }
    guard wanted != current else { return }
    connection.interest = wanted
    if (try? poller.modify(socket.raw, for: wanted)) == nil { close(connection) }
  }

  private func enforceTotalBuffers() {
    guard connections.values.reduce(0, { $0 + $1.bufferedBytes }) > limits.bufferBytes,
      let largest = connections.values.max(by: { $0.bufferedBytes < $1.bufferedBytes })
    else { return }
    expel(largest, .limit("bufferBytes", limits.bufferBytes, "what is buffered for all clients"))
  }

  private func expel(_ connection: Connection, _ cause: RequestError) {
    warnings.warn("disconnected", "disconnected, as \(cause.message)", about: connection)
    close(connection)
  }

  private func close(_ connection: Connection) {
    guard let descriptor = connection.socket?.raw else { return }
    poller.remove(descriptor)
    connections[descriptor] = nil
    connection.close()
    handler?.connectionClosed(connection)
  }

  private func acceptClients() {
    let now = monotonicTime()
    refused.removeAll { $0.until <= now }
    if let pausedUntil, pausedUntil <= now {
      self.pausedUntil = nil
      try? poller.modify(listener.socket.raw, for: .readable)
    }
    guard exchange(&isClientWaiting, with: false) else { return }
    do {
      guard let socket = try listener.accept() else { return }
      guard connections.count < limits.clients else { return refuse(socket, now: now) }
      try poller.add(socket.raw)
      clientsSoFar += 1
      connections[socket.raw] = Connection(number: clientsSoFar, socket: socket, server: self)
    } catch {
      warnings.warn("accept", "\(error); new clients have to wait")
      pausedUntil = now + Self.acceptPause
      try? poller.modify(listener.socket.raw, for: [])
    }
  }

  private func refuse(_ socket: FileDescriptor, now: Double) {
    let error = RequestError.limit("clients", limits.clients, "the number of clients")
    warnings.warn("disconnected", "a client was refused, as \(error.message)")
    try? socket.writeAll(Message.failure(id: .null, error).line, name: "to a client")
    shutdown(socket.raw, Int32(SHUT_WR))
    refused = refused.suffix(Self.mostRefused - 1) + [(socket, now + Self.refusalLinger)]
  }
}
