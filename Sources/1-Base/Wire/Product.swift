import Glibc

public enum Product {
  public static let version: String = "1.1.0"
  public static let protocolVersion: Int = 1
}

/// Where the daemon and its clients meet when no path is given.
public enum SocketPath {
  public static let system: String = "/run/lamina/lamina.sock"

  public static var forDaemon: String { chosen ?? (geteuid() == 0 ? system : user ?? system) }

  /// To be tried in this order.
  public static var forClients: [String] { chosen.map { [$0] } ?? [user, system].compactMap { $0 } }

  private static var chosen: String? { variable("LAMINA_SOCKET") }
  private static var user: String? { variable("XDG_RUNTIME_DIR").map { $0 + "/lamina.sock" } }

  private static func variable(_ name: String) -> String? {
    getenv(name).flatMap { $0.pointee == 0 ? nil : String(cString: $0) }
  }
}
