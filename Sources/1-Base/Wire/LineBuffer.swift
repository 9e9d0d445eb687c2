import Glibc

/// Cuts a byte stream into lines, and never holds much more than one line's limit.
public struct LineBuffer: Sendable {
  public var lineLimit: Int
  private var bytes: [UInt8] = []
  private var start = 0
  /// No line feed lies between `start` and this offset.
  private var searched = 0
  private var isSkippingLine = false

  public init(lineLimit: Int = .max) {
    self.lineLimit = lineLimit
  }

  /// How many bytes wait to be taken.
  public var count: Int { bytes.count - start }

  public mutating func append(_ data: UnsafeRawBufferPointer) {
    if start > 0 {
      bytes.removeFirst(start)
      searched -= start
      start = 0
    }
    bytes += data
  }

  /// Ends a last line that has no line feed, once the stream is over.
  public mutating func finish() {
    if count > 0, bytes.last != 0x0A { bytes.append(0x0A) }
  }

  /// Passes the next line that is not blank to `read`, or returns nil if none is complete. A line past the limit
  /// throws as soon as that is known, and the rest of it is dropped as it arrives.
  public mutating func next<Value>(_ read: (UnsafeRawBufferPointer) throws -> Value) throws -> Value? {
    while count > 0 {
      let feed = bytes.withUnsafeBytes { $0.firstOffset(of: 0x0A, from: searched) }
      let line = start..<(feed ?? bytes.count)
      let wasSkipping = isSkippingLine
      guard feed != nil || wasSkipping || line.count > lineLimit else {
        searched = bytes.count
        return nil
      }
      defer { consume(upTo: min(line.upperBound + 1, bytes.count)) }
      isSkippingLine = feed == nil
      if wasSkipping { continue }
      guard line.count <= lineLimit else { throw RequestError.limit("messageBytes", lineLimit, "the message") }
      if bytes[line].allSatisfy({ $0 == 0x20 || $0 == 0x0D || $0 == 0x09 }) { continue }
      return try bytes.withUnsafeBytes { try read(UnsafeRawBufferPointer(rebasing: $0[line])) }
    }
    return nil
  }

  /// Gives back the memory of a large line.
  private mutating func consume(upTo end: Int) {
    start = end
    if start > 1 << 20, count < 1 << 20 {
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
