extension RandomAccessCollection<UInt8> where Index == Int {
  /// Whether the bytes of `text` stand `offset` bytes from the start.
  func has(_ text: String, at offset: Int) -> Bool { dropFirst(offset).starts(with: text.utf8) }

  /// The unsigned number in `size` bytes that begin `offset` bytes from the start, or nil if they run past the end.
  func number(at offset: Int, size: Int, isBigEndian: Bool = true) -> Int? {
    guard offset + size <= count else { return nil }
    return (0..<size).reduce(0) { $0 << 8 | Int(self[startIndex + offset + (isBigEndian ? $1 : size - 1 - $1)]) }
  }
}
