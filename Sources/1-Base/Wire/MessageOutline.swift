/// The top level of a message, with its nested values left empty. It finds the id and the method of a request that is
/// too large to hold, wherever in the line they are.
public struct MessageOutline: Sendable {
  private static let mostBytes: Int = 4096

  private var text: [UInt8] = []
  private var depth: Int = 0
  private var isInString: Bool = false
  private var isEscaped: Bool = false

  public init() {}

  /// Nil if the message is not JSON, or its top level alone is large.
  public var message: ParsedMessage? { text.withUnsafeBytes { try? ParsedMessage(parsing: $0) } }

  /// Takes the next part of the line.
  public mutating func append(_ bytes: UnsafeRawBufferPointer) {
    for byte in bytes {
      let oldDepth = depth
      scan(byte)
      let isPadding = byte == UInt8(ascii: " ") && !isInString
      if min(oldDepth, depth) <= 1, !isPadding, text.count < Self.mostBytes { text.append(byte) }
    }
  }

  private mutating func scan(_ byte: UInt8) {
    if isEscaped {
      isEscaped = false
      return
    }
    switch Unicode.Scalar(byte) {
    case "\"": isInString.toggle()
    case "\\": isEscaped = isInString
    case "{", "[": depth += isInString ? 0 : 1
    case "}", "]": depth -= isInString ? 0 : 1
    default: break
    }
  }
}

/// A request that was refused without being parsed.
public struct UnreadMessage: Error {
  public var outline: MessageOutline = MessageOutline()
  public let cause: RequestError

  /// `start` is as much of the line as has arrived.
  public init(start: UnsafeRawBufferPointer, cause: RequestError) {
    self.cause = cause
    outline.append(start)
  }
}
