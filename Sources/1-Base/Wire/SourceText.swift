import Glibc

/// A fault in a file, described as compilers do: `scene.json:4:7: message`.
public struct SourceError: Error, Equatable, Sendable, CustomStringConvertible {
  public var file: String
  /// Counted from 1, as is the column. Nil when the file as a whole is at fault.
  public var line: Int?
  public var column: Int?
  public var message: String

  public init(file: String, line: Int? = nil, column: Int? = nil, message: String) {
    self.file = file
    self.line = line
    self.column = column
    self.message = message
  }

  public var description: String {
    file + [line, column].compactMap { $0.map { ":\($0)" } }.joined() + ": " + message
  }
}

/// A text file as any editor may have saved it, turned into UTF-8 with no byte-order mark and plain line feeds.
public struct SourceText: Sendable {
  public let name: String
  public let bytes: [UInt8]

  public init(name: String, bytes saved: [UInt8]) {
    self.name = name
    var text = Self.utf8(from: saved)
    if text.starts(with: [0xEF, 0xBB, 0xBF]) { text.removeFirst(3) }
    if text.withUnsafeBytes({ $0.firstOffset(of: 0x0D) }) != nil {
      text = text.indices.compactMap { index in
        guard text[index] == 0x0D else { return text[index] }
        return index + 1 < text.count && text[index + 1] == 0x0A ? nil : 0x0A
      }
    }
    bytes = text
  }

  public init(path: String, byteLimit: Int = 256 << 20) throws(SourceError) {
    func failure() -> SourceError { SourceError(file: path, message: String(cString: strerror(errno))) }
    guard let file = fopen(path, "rbe") else { throw failure() }
    defer { fclose(file) }
    var status = stat()
    var saved: [UInt8] = []
    if fstat(fileno(file), &status) == 0 { saved.reserveCapacity(min(Int(status.st_size), byteLimit)) }
    var chunk = [UInt8](repeating: 0, count: 65536)
    while case let count = Int(fread(&chunk, 1, 65536, file)), count > 0 {
      guard saved.count + count <= byteLimit else {
        throw SourceError(file: path, message: "the file is larger than \(byteLimit) bytes")
      }
      saved += chunk[..<count]
    }
    guard ferror(file) == 0 else { throw failure() }
    self.init(name: path, bytes: saved)
  }

  /// Columns count characters, not bytes.
  public func error(_ message: String, atOffset offset: Int) -> SourceError {
    let before = bytes.prefix(offset)
    let lineStart = before.lastIndex(of: 0x0A).map { $0 + 1 } ?? 0
    return SourceError(
      file: name, line: before.count { $0 == 0x0A } + 1,
      column: before[lineStart...].count { !UTF8.isContinuation($0) } + 1, message: message)
  }

  /// UTF-16 without a mark is known by the zero half of its first character, which in our formats is ASCII.
  private static func utf8(from saved: [UInt8]) -> [UInt8] {
    guard saved.count >= 2 else { return saved }
    let high: Int
    switch (saved[0], saved[1]) {
    case (0xFF, 0xFE), (1..., 0): high = 1
    case (0xFE, 0xFF), (0, 1...): high = 0
    default: return saved
    }
    let units = (0..<saved.count / 2).map { UInt16(saved[2 * $0 + high]) << 8 | UInt16(saved[2 * $0 + 1 - high]) }
    return Array(String(decoding: units, as: UTF16.self).utf8)
  }
}
