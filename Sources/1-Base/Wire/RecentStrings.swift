import Glibc

/// The short strings that a long document has had lately. Finding one again is quicker than decoding it, and shares
/// its memory.
struct RecentStrings {
  private struct Entry {
    var bytes: UnsafeRawBufferPointer = UnsafeRawBufferPointer(start: nil, count: 0)
    var text: String = ""
  }

  private static let longest = 64
  private var entries: [Entry]

  /// A short document would not repay the table.
  init(documentSize: Int) {
    entries = documentSize > 8192 ? Array(repeating: Entry(), count: 256) : []
  }

  /// Nil if the bytes are not UTF-8. They must outlive this.
  @inline(__always) mutating func string(of bytes: UnsafeRawBufferPointer) -> String? {
    guard !entries.isEmpty, (1...Self.longest).contains(bytes.count), let start = bytes.baseAddress else {
      return Self.decode(bytes)
    }
    let (first, middle, last) = (bytes[0], bytes[bytes.count / 2], bytes[bytes.count - 1])
    let index = Int(first &* 31 &+ middle &* 17 &+ last &* 5 &+ UInt8(bytes.count))
    if entries[index].bytes.count == bytes.count, let known = entries[index].bytes.baseAddress,
      memcmp(known, start, bytes.count) == 0
    {
      return entries[index].text
    }
    guard let text = Self.decode(bytes) else { return nil }
    entries[index] = Entry(bytes: bytes, text: text)
    return text
  }

  private static func decode(_ bytes: UnsafeRawBufferPointer) -> String? {
    let units = bytes.assumingMemoryBound(to: UInt8.self)
    // Validating costs several times as much as decoding, and ASCII is always valid.
    return units.reduce(0, |) < 0x80 ? String(decoding: units, as: UTF8.self) : String(validating: units, as: UTF8.self)
  }
}
