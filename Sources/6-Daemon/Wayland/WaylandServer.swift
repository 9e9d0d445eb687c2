import CWayland
import Glibc
import Platform
import Windows

/// Serves Wayland clients on a thread of its own, for as long as the process lives.
public enum WaylandServer {
  /// What the server needs of the daemon. The functions are called on the Wayland thread.
  public struct Host: Sendable {
    let exchange: WindowExchange
    /// It is listening, and does not block.
    let socket: FileDescriptor
    let mostClients: Int
    /// A layer may have to show another window.
    let redraw: @Sendable () -> Void
    let warn: @Sendable (String) -> Void

    public init(
      exchange: WindowExchange, socket: FileDescriptor, mostClients: Int, redraw: @escaping @Sendable () -> Void,
      warn: @escaping @Sendable (String) -> Void
    ) {
      self.exchange = exchange
      self.socket = socket
      self.mostClients = mostClients
      self.redraw = redraw
      self.warn = warn
    }
  }

  private static let longestLogLine: Int = 512
  /// libwayland's log handler takes no context.
  private static let libraryLog: Lock<(@Sendable (String) -> Void)?> = Lock(nil)

  public static func start(_ host: Host) throws {
    libraryLog.withLock { $0 = host.warn }
    wl_log_set_handler_server { format, arguments in
      guard let format, let arguments else { return }
      var line = [CChar](repeating: 0, count: WaylandServer.longestLogLine)
      vsnprintf(&line, line.count, format, arguments)
      let bytes = line.map(UInt8.init(bitPattern:)).prefix { $0 != 0 && $0 != UInt8(ascii: "\n") }
      WaylandServer.libraryLog.withLock { $0 }?(String(decoding: bytes, as: UTF8.self))
    }
    _ = try NamedThread(name: "lamina-wayland") {
      do { try ServerLoop(host: host).run() } catch { host.warn("\(error); no program can connect") }
    }
  }
}
