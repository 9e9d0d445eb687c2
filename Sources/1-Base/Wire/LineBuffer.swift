import Glibc

/// Cuts a byte stream into lines, and never holds much more than one line's limit.
public struct LineBuffer: Sendable {
  private static let lineFeed: UInt8 = 0x0A
  /// A larger buffer is given back once its large line has been taken.
  private static let mostIdleBytes: Int = 128 << 10

  public var lineLimit: Int
  private var bytes: [UInt8] = []
  private var start: Int = 0
  /// No line feed lies between `start` and this offset.
  private var searched: Int = 0
  private var isSkippingLine: Bool = false
  /// Set while the rest of an abandoned line arrives.
  private var abandoned: UnreadMessage?

  public init(lineLimit: Int = .max) {
    self.lineLimit = lineLimit
  }

  /// How many bytes wait to be taken.
  public var count: Int { bytes.count - start }

  /// How much memory it holds.
  public var capacity: Int { bytes.capacity }

  /// The memory that `append` will allocate for so many more bytes, or nil if they fit.
  public func allocation(toAppend extra: Int) -> Int? {
    count + extra <= capacity ? nil : max(count + extra, capacity + capacity / 2)
  }

  public mutating func append(_ data: UnsafeRawBufferPointer) {
    if start > 0 {
      bytes.removeFirst(start)
      searched -= start
      start = 0
    }
    if let size = allocation(toAppend: data.count) { bytes.reserveCapacity(size) }
    bytes += data
  }

  /// Ends a last line that has no line feed, once the stream is over.
  public mutating func finish() {
    if abandoned != nil || (count > 0 && bytes.last != Self.lineFeed) { bytes.append(Self.lineFeed) }
  }

  /// Drops the unfinished line, for which `next` has just returned nil. When its end arrives, `next` throws an
  /// `UnreadMessage` in its place.
  public mutating func abandonLine(because cause: RequestError) {
    abandoned = bytes[start...].withUnsafeBytes { UnreadMessage(start: $0, cause: cause) }
    isSkippingLine = true
    consume(upTo: bytes.count)
  }

  /// Passes the next line that is not blank to `read`, or returns nil if none is complete. A line past the limit
  /// throws as soon as that is known, and the rest of it is dropped as it arrives.
  public mutating func next<Value>(_ read: (UnsafeRawBufferPointer) throws -> Value) throws -> Value? {
    while count > 0 {
      let feed = bytes.withUnsafeBytes { $0.firstOffset(of: Self.lineFeed, from: searched) }
      let line = start..<(feed ?? bytes.count)
      let wasSkipping = isSkippingLine
      guard feed != nil || wasSkipping || line.count > lineLimit else {
        searched = bytes.count
        return nil
      }
      defer { consume(upTo: min(line.upperBound + 1, bytes.count)) }
      isSkippingLine = feed == nil
      if wasSkipping {
        try skip(line, isLastPart: feed != nil)
        continue
      }
      guard line.count <= lineLimit else { throw RequestError.limit("messageBytes", lineLimit, "the message") }
      if bytes[line].allSatisfy({ $0 == 0x20 || $0 == 0x0D || $0 == 0x09 }) { continue }
      return try bytes.withUnsafeBytes { try read(UnsafeRawBufferPointer(rebasing: $0[line])) }
    }
    return nil
  }

  private mutating func skip(_ part: Range<Int>, isLastPart: Bool) throws {
    guard var message = abandoned.take() else { return }
    bytes[part].withUnsafeBytes { message.outline.append($0) }
    if isLastPart { throw message }
    abandoned = message
  }

  private mutating func consume(upTo end: Int) {
    start = end
    if capacity > Self.mostIdleBytes, count <= capacity / 4 {
      bytes = Array(bytes[start...])
      start = 0
    }
    searched = start
  }
}

extension UnsafeRawBufferPointer {
  /// As `firstIndex(of:)`, at the speed of `memchr`.
  func firstOffset(of byte: UInt8, from start: Int = 0) -> Int? {
    guard let baseAddress, let found = memchr(baseAddress + start, Int32(byte), count - start) else { return nil }
    return UnsafeRawPointer(found) - baseAddress
  }
}
