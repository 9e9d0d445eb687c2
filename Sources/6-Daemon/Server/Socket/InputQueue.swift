import Memory
import Wire

/// What a client has sent and the daemon has yet to parse, within the limit `memoryBytes`.
struct InputQueue {
  struct ParsedLine {
    let message: ParsedMessage
    let byteCount: Int
    /// For the parsed values. Nil for a short line.
    var memory: Reservation?
  }

  /// A line of this size is never refused, so that clients can always look at scenes and make room.
  private static let mostShortBytes: Int = 4096

  private var lines: LineBuffer = LineBuffer()
  private let memory: Reservation = MemoryBudget.shared.charge()

  var count: Int { lines.count }

  /// Call this only when `next` has returned nil.
  mutating func append(_ data: UnsafeRawBufferPointer) {
    if lines.count > Self.mostShortBytes, let allocation = lines.allocation(toAppend: data.count) {
      do {
        try memory.resize(to: lines.capacity + allocation, .lasting, for: "the message")
      } catch {
        lines.abandonLine(because: error)
      }
    }
    lines.append(data)
    memory.charge(total: lines.capacity)
  }

  mutating func finish() { lines.finish() }

  /// Nil if no line is complete. Throws an `UnreadMessage` for one that there was no memory for.
  mutating func next(limits: ClientLimits) throws -> ParsedLine? {
    lines.lineLimit = limits.messageBytes
    defer { memory.charge(total: lines.capacity) }
    return try lines.next { line in
      let memory = line.count > Self.mostShortBytes ? try Self.reserveMemory(toParse: line) : nil
      let message = try ParsedMessage(parsing: line, limits: limits.json)
      return ParsedLine(message: message, byteCount: line.count, memory: memory)
    }
  }

  private static func reserveMemory(toParse line: UnsafeRawBufferPointer) throws -> Reservation {
    do {
      return try MemoryBudget.shared.reserve(JSON.readingCost(of: line), .request, for: "parsing the message")
    } catch {
      throw UnreadMessage(start: line, cause: error)
    }
  }
}
