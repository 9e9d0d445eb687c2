import Glibc
import Platform
import Wire

/// One client: the bytes on their way in and out, and what it is waiting for.
final class Connection {
  /// Counts up from 1, and names the client in the log.
  let number: Int
  var input: LineBuffer = LineBuffer()
  var subscription: Subscription?
  var transientScenes: Set<String> = []
  /// The request that later ones must wait for.
  var blockingRequest: Request?
  /// Set after a long turn: when at the latest it gets the next.
  var restsUntil: Double?
  var owedReplies: Int = 0
  /// The cost of its commits that are not on screen yet.
  var backlog: Int = 0
  /// What the poller watches for. Nil once the client has hung up, which it would report without end.
  var interest: Poller.Readiness? = .readable
  var mayHaveInput: Bool = true
  var isScheduled: Bool = false
  var isStalled: Bool = false
  private(set) var hasInputEnded: Bool = false
  /// Nil once closed. Requests that were waiting may keep the rest of the connection for longer.
  private(set) var socket: FileDescriptor?
  private var output: [UInt8] = []
  private var written = 0
  private var canReceive = true
  private unowned let server: SocketServer

  init(number: Int, socket: FileDescriptor, server: SocketServer) {
    self.number = number
    self.socket = socket
    self.server = server
  }

  var mustWait: Bool { blockingRequest != nil || restsUntil != nil }
  var unreadBytes: Int { output.count - written }
  var bufferedBytes: Int { unreadBytes + input.count }

  /// A client that has stopped writing still gets its replies and events, and keeps its transient scenes.
  var isFinished: Bool {
    guard hasInputEnded, input.count == 0, blockingRequest == nil else { return false }
    return interest == nil || (owedReplies == 0 && unreadBytes == 0 && subscription == nil && transientScenes.isEmpty)
  }

  func send(_ message: Message) {
    if makeRoom() { message.write(to: &output) }
  }

  /// An event that is `superseded` soon, by another like it, is not worth adding to a backlog.
  func send(event line: [UInt8], superseded: Bool) {
    if superseded, unreadBytes > min(1 << 20, server.limits.unreadBytes / 2) { return }
    if makeRoom() { output += line }
  }

  func wake() { server.schedule(self) }

  /// Tells whether anything was read.
  func receive(using scratch: inout [UInt8]) -> Bool {
    guard let socket, mayHaveInput, !hasInputEnded else { return false }
    let count = scratch.withUnsafeMutableBytes { read(socket.raw, $0.baseAddress, $0.count) }
    if count > 0 {
      scratch.withUnsafeBytes { input.append(UnsafeRawBufferPointer(rebasing: $0[..<count])) }
      // A short read has emptied the socket, and the poller will tell of more.
      mayHaveInput = count == scratch.count || interest == nil
      return true
    }
    if count < 0, errno == EAGAIN || errno == EINTR {
      mayHaveInput = false
      return false
    }
    hasInputEnded = true
    input.finish()
    return true
  }

  func flush() {
    guard let socket, unreadBytes > 0 else { return }
    let count = output[written...].withUnsafeBytes { write(socket.raw, $0.baseAddress, $0.count) }
    if count < 0, errno != EAGAIN, errno != EINTR { return stopSending() }
    written += max(count, 0)
    guard written > output.count / 2 else { return }
    if output.capacity > 1 << 20 { output = Array(output[written...]) } else { output.removeFirst(written) }
    written = 0
  }

  /// For a client that can no longer read. What it has sent is still carried out.
  func stopSending() { (canReceive, output, written) = (false, [], 0) }

  func close() {
    stopSending()
    (socket, input, blockingRequest, subscription) = (nil, LineBuffer(), nil, nil)
  }

  private func makeRoom() -> Bool {
    guard canReceive else { return false }
    wake()
    if unreadBytes > server.limits.unreadBytes {
      isStalled = true
      stopSending()
    }
    return canReceive
  }
}
