import Glibc

extension RandomAccessCollection<UInt8> where Index == Int {
  /// Whether the bytes of `text` stand `offset` bytes from the start.
  func has(_ text: String, at offset: Int) -> Bool { dropFirst(offset).starts(with: text.utf8) }

  /// The unsigned number in `size` bytes that begin `offset` bytes from the start, or nil if they run past the end.
  func number(at offset: Int, size: Int, isBigEndian: Bool = true) -> Int? {
    guard offset + size <= count else { return nil }
    return (0..<size).reduce(0) { $0 << 8 | Int(self[startIndex + offset + (isBigEndian ? $1 : size - 1 - $1)]) }
  }
}

extension [UInt8] {
  /// The first places at which the bytes of `text` begin. It must not be empty.
  func offsets(of text: String, limit: Int = 100_000) -> [Int] {
    let wanted = Array(text.utf8)
    return withUnsafeBytes { bytes in
      guard let base = bytes.baseAddress else { return [] }
      var found: [Int] = []
      var next = 0
      while found.count < limit, next + wanted.count <= count,
        let match = memchr(base + next, Int32(wanted[0]), count - wanted.count - next + 1)
      {
        next = base.distance(to: UnsafeRawPointer(match)) + 1
        if memcmp(match, wanted, wanted.count) == 0 { found.append(next - 1) }
      }
      return found
    }
  }
}
