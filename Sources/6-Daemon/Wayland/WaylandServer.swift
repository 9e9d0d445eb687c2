import CWayland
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

  /// libwayland's log handler takes no context.
  private static let libraryLog: Lock<(@Sendable (String) -> Void)?> = Lock(nil)

  public static func start(_ host: Host) throws {
    libraryLog.withLock { $0 = host.warn }
    lamina_set_wayland_log { line in
      guard let line else { return }
      WaylandServer.libraryLog.withLock { $0 }?(String(String(cString: line).prefix { $0 != "\n" }))
    }
    _ = try NamedThread(name: "lamina-wayland") {
      do { try ServerLoop(host: host).run() } catch { host.warn("\(error); no program can connect") }
    }
  }
}
