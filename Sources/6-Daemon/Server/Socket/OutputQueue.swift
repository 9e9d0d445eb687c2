import Glibc
import Memory
import Platform
import Wire

/// The replies and events that a client has yet to read. They are kept in chunks, so that a backlog is never copied.
struct OutputQueue {
  private static let chunkSize: Int = 128 << 10

  /// The last one is still being filled.
  private var chunks: [[UInt8]] = [[]]
  /// How much of the first chunk the socket has taken.
  private var written: Int = 0
  private(set) var unreadBytes: Int = 0
  private let memory: Reservation = MemoryBudget.shared.charge()

  /// Throws if there is a backlog already, and no memory for more. One large reply is no backlog.
  mutating func append(_ write: (inout [UInt8]) -> Void) throws(RequestError) {
    if chunks[chunks.count - 1].count >= Self.chunkSize {
      if chunks.count > 1 { try memory.resize(to: memory.bytes + Self.chunkSize, .lasting, for: "what it left unread") }
      chunks.append([])
    }
    let last = chunks.count - 1
    let oldCount = chunks[last].count
    let oldCapacity = chunks[last].capacity
    write(&chunks[last])
    unreadBytes += chunks[last].count - oldCount
    if chunks[last].capacity != oldCapacity { updateMemory() }
  }

  /// Writes as much as the socket takes. Returns false if the client can no longer read.
  mutating func flush(to socket: FileDescriptor) -> Bool {
    while unreadBytes > 0 {
      let count = chunks[0][written...].withUnsafeBytes { write(socket.raw, $0.baseAddress, $0.count) }
      guard count >= 0 else { return errno == EAGAIN || errno == EINTR }
      written += count
      unreadBytes -= count
      guard written == chunks[0].count else { return true }
      removeFirstChunk()
    }
    return true
  }

  private mutating func removeFirstChunk() {
    written = 0
    if chunks.count == 1, chunks[0].capacity <= Self.chunkSize { return chunks[0].removeAll(keepingCapacity: true) }
    chunks.removeFirst()
    if chunks.isEmpty { chunks.append([]) }
    updateMemory()
  }

  private func updateMemory() { memory.charge(total: chunks.reduce(0) { $0 + $1.capacity }) }
}
