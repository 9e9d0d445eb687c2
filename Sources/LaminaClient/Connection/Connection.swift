import Glibc
import Platform
import Wire

/// One socket to the daemon, used from one thread at a time. It reads while it writes, so neither side can block
/// the other.
package final class Connection {
  private static let chunkBytes: Int = 64 << 10
  /// In seconds. It keeps a timeout in milliseconds within an `Int32`.
  private static let longestPoll: Double = 1e6

  private let socket: FileDescriptor
  private var inbox: LineBuffer = LineBuffer()
  private var chunk: [UInt8] = [UInt8](repeating: 0, count: chunkBytes)
  private var outbox: ArraySlice<UInt8> = []
  private var events: ArraySlice<Event> = []
  private var lastID: Int = 0

  /// Without a path it tries `$LAMINA_SOCKET`, else the user's socket and then the system's.
  package init(socket path: String?) throws(ConnectionError) {
    let paths = path.map { [$0] } ?? SocketPath.forClients
    var failures: [SystemError] = []
    for path in paths {
      do {
        socket = try Self.connect(to: path)
        return
      } catch {
        failures.append(error)
      }
    }
    throw ConnectionError(failures: failures, paths: paths)
  }

  /// Sends a request and waits for its reply. Events that arrive meanwhile are kept for `nextEvent`.
  @discardableResult
  package func call(_ method: String, _ params: JSONObject = [:]) throws -> JSON {
    lastID += 1
    queue(Message.request(id: JSON(lastID), method: method, params: .object(params)).line)
    while true {
      switch try receive(until: nil) {
      case .result(_, let result): return result
      case .failure(_, let error): throw error
      case .request(_, let name, let params): events.append(Event(name: name, params: params))
      case nil: continue
      }
    }
  }

  /// Returns nil at the deadline, when `other` is readable, or when a signal arrives.
  package func nextEvent(until deadline: Double?, orReadable other: Int32 = -1) throws -> Event? {
    if let event = events.popFirst() { return event }
    while let message = try receive(until: deadline, orReadable: other) {
      if case .request(_, let name, let params) = message { return Event(name: name, params: params) }
    }
    return nil
  }

  /// The bytes are written during `receive`.
  func queue(_ line: [UInt8]) { outbox += line }

  func receive(until deadline: Double?, orReadable other: Int32 = -1) throws -> Message? {
    while true {
      if let message = try nextMessage() { return message }
      var watched = [
        pollfd(fd: socket.raw, events: Int16(outbox.isEmpty ? POLLIN : POLLIN | POLLOUT), revents: 0),
        pollfd(fd: other, events: Int16(POLLIN), revents: 0),
      ]
      guard poll(&watched, 2, Self.pollTimeout(until: deadline)) > 0 else { return nil }
      if watched[0].revents & Int16(POLLOUT) != 0 { writeSome() }
      if watched[0].revents & ~Int16(POLLOUT) != 0 { try readSome() }
      if watched[1].revents != 0 { return try nextMessage() }
    }
  }

  /// In milliseconds, rounded up so that the wait does not end early. -1 waits for ever.
  private static func pollTimeout(until deadline: Double?) -> Int32 {
    guard let deadline else { return -1 }
    let seconds = min(max(deadline - monotonicTime(), 0), longestPoll)
    return Int32((seconds * 1000).rounded(.up))
  }

  private func nextMessage() throws(ConnectionError) -> Message? {
    do {
      return try inbox.next { try Message(received: JSON(parsing: $0)) }
    } catch {
      throw ConnectionError(.other, "the socket's answer is not Lamina's protocol: \(error)")
    }
  }

  /// A failure is left for `readSome` to find, so that what the daemon sent before it closed is read first.
  private func writeSome() {
    let count = outbox.withUnsafeBytes {
      send(socket.raw, $0.baseAddress, $0.count, Int32(MSG_DONTWAIT | MSG_NOSIGNAL))
    }
    outbox = count == outbox.count ? [] : outbox.dropFirst(max(count, 0))
  }

  private func readSome() throws(ConnectionError) {
    let count = recv(socket.raw, &chunk, Self.chunkBytes, Int32(MSG_DONTWAIT))
    if count < 0, errno == EAGAIN || errno == EINTR { return }
    guard count > 0 else { throw .lost }
    chunk[..<count].withUnsafeBytes { inbox.append($0) }
  }

  private static func connect(to path: String) throws(SystemError) -> FileDescriptor {
    let type = Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue)
    let socket = FileDescriptor(owning: try systemCall("create a socket") { Glibc.socket(AF_UNIX, type, 0) })
    try socketCall("connect to", path: path) { Glibc.connect(socket.raw, $0, $1) }
    return socket
  }
}
