import Glibc

public enum StandardStream: Int32, Sendable {
  case input, output, error

  public var isTerminal: Bool { isatty(rawValue) == 1 }

  /// Unbuffered, and in one write where that is possible, so that a line does not mix with what others print.
  public func write(_ bytes: [UInt8]) throws(SystemError) {
    try FileDescriptor.writeAll(bytes, to: rawValue, name: "to standard \(self)")
  }

  /// For messages that have nowhere else to go if this fails.
  public func write(line: String) { try? write(Array((line + "\n").utf8)) }
}
