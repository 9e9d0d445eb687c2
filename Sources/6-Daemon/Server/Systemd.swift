import CSystemd
import Display
import Glibc
import Platform

/// What the service manager offers. Outside a unit, each of these does nothing.
enum Systemd {
  static func notify(_ state: String) { sd_notify(0, state) }

  /// Shown by `systemctl status`.
  static func setStatus(_ text: String) { notify("STATUS=" + text.prefix { !$0.isNewline }) }

  /// Seconds within which the manager must hear `WATCHDOG=1`.
  static var watchdogTimeout: Double? {
    var microseconds: UInt64 = 0
    return sd_watchdog_enabled(0, &microseconds) > 0 ? Double(microseconds) / 1e6 : nil
  }

  /// The listening socket of `lamina.socket`. It can be taken once.
  /// Other descriptors come from the descriptor store, which keeps them open by itself, and are closed.
  static func takeSocket() -> FileDescriptor? {
    let passed = (0..<max(sd_listen_fds(1), 0)).map { FileDescriptor(owning: SD_LISTEN_FDS_START + $0) }
    return passed.first { sd_is_socket_unix($0.raw, Int32(SOCK_STREAM.rawValue), 1, nil, 0) > 0 }
  }

  static var descriptorStore: (any DescriptorStore)? {
    environmentVariable("NOTIFY_SOCKET") == nil ? nil : FramebufferStore()
  }

  private struct FramebufferStore: DescriptorStore {
    private static let name: String = "FDNAME=framebuffers"

    func replace(with descriptor: Int32?) {
      notify("FDSTOREREMOVE=1\n\(Self.name)")
      if let descriptor { sd_pid_notify_with_fds(0, 0, "FDSTORE=1\n\(Self.name)", [descriptor], 1) }
    }
  }

  /// The variable alone proves nothing, since a process inherits it even if its output is redirected.
  static let ownsStandardError: Bool = {
    var status = stat()
    return fstat(STDERR_FILENO, &status) == 0
      && environmentVariable("JOURNAL_STREAM") == "\(status.st_dev):\(status.st_ino)"
  }()

  /// Each field is `NAME=value`.
  static func sendToJournal(_ fields: [String]) -> Bool {
    var bytes = fields.flatMap(\.utf8)
    return bytes.withUnsafeMutableBytes { buffer in
      var offset = 0
      let parts = fields.map { field in
        defer { offset += field.utf8.count }
        return iovec(iov_base: buffer.baseAddress?.advanced(by: offset), iov_len: field.utf8.count)
      }
      return sd_journal_sendv(parts, Int32(parts.count)) >= 0
    }
  }
}
