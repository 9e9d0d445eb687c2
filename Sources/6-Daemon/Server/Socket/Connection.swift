import Glibc
import Platform
import Wire

/// One client: the bytes on their way in and out, and what it is waiting for.
final class Connection {
  /// With more than this unread, a client misses the events that later ones supersede.
  private static let mostBytesBeforeDropping: Int = 1 << 20

  /// Counts up from 1, and names the client in the log.
  let number: Int
  /// For the work that its requests give to workers.
  let jobs: JobWindow = JobWindow()
  var input: InputQueue = InputQueue()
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
  /// The limit that it has passed by not reading. It is then disconnected.
  private(set) var overflow: RequestError?
  private(set) var hasInputEnded: Bool = false
  /// Nil once closed. Requests that were waiting may keep the rest of the connection for longer.
  private(set) var socket: FileDescriptor?
  /// Nil once the client can no longer read.
  private var output: OutputQueue? = OutputQueue()
  private unowned let server: SocketServer

  init(number: Int, socket: FileDescriptor, server: SocketServer) {
    self.number = number
    self.socket = socket
    self.server = server
  }

  var mustWait: Bool { blockingRequest != nil || restsUntil != nil }
  var unreadBytes: Int { output?.unreadBytes ?? 0 }
  var bufferedBytes: Int { unreadBytes + input.count }

  /// A client that has stopped writing still gets its replies and events, and keeps its transient scenes.
  var isFinished: Bool {
    guard hasInputEnded, input.count == 0, blockingRequest == nil else { return false }
    return interest == nil || (owedReplies == 0 && unreadBytes == 0 && subscription == nil && transientScenes.isEmpty)
  }

  func send(_ message: Message, idDigits: String? = nil) { enqueue { message.write(to: &$0, idDigits: idDigits) } }

  /// An event that is `superseded` soon, by another like it, is not worth adding to a backlog.
  func send(event line: [UInt8], superseded: Bool) {
    if superseded, unreadBytes > min(Self.mostBytesBeforeDropping, server.limits.unreadBytes / 2) { return }
    enqueue { $0 += line }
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
    if let socket, output?.flush(to: socket) == false { stopSending() }
  }

  /// For a client that can no longer read. What it has sent is still carried out.
  func stopSending() { output = nil }

  func close() {
    stopSending()
    socket = nil
    input = InputQueue()
    blockingRequest = nil
    subscription = nil
  }

  private func enqueue(_ write: (inout [UInt8]) -> Void) {
    guard output != nil else { return }
    wake()
    do throws(RequestError) {
      let limit = server.limits.unreadBytes
      guard unreadBytes <= limit else { throw .limit("unreadBytes", limit, "what it left unread") }
      try output?.append(write)
    } catch {
      overflow = error
      stopSending()
    }
  }
}
