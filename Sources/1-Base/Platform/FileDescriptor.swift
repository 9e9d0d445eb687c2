import Glibc

/// An open descriptor, closed when its last reference goes.
public final class FileDescriptor: Sendable {
  public let raw: Int32

  public init(owning raw: Int32) { self.raw = raw }

  /// `O_CLOEXEC` is always added to `flags`.
  public convenience init(opening path: String, flags: Int32 = O_RDONLY, mode: mode_t = 0o644) throws(SystemError) {
    self.init(owning: try systemCall("open \(path)") { open(path, flags | O_CLOEXEC, mode) })
  }

  deinit { close(raw) }

  /// Writes every byte to a blocking descriptor. `name` is for the error message.
  public func writeAll(_ bytes: [UInt8], name: String) throws(SystemError) {
    try withExtendedLifetime(self) { () throws(SystemError) in try Self.writeAll(bytes, to: raw, name: name) }
  }

  static func writeAll(_ bytes: [UInt8], to raw: Int32, name: String) throws(SystemError) {
    var written = 0
    while written < bytes.count {
      written += try systemCall("write \(name)") {
        bytes[written...].withUnsafeBytes { write(raw, $0.baseAddress, $0.count) }
      }
    }
  }
}
