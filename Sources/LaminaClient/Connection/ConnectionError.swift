import Glibc
import Platform

/// The daemon could not be reached, or went away.
public struct ConnectionError: Error, Equatable, Sendable, CustomStringConvertible {
  public enum Reason: Equatable, Sendable {
    /// Nothing listens on the socket.
    case notRunning
    /// This user may not open the socket.
    case forbidden
    /// The connection ended. A request that was under way may or may not have taken effect.
    case lost
    /// `Client.close()` was called.
    case closed
    case other
  }

  public let reason: Reason
  public let description: String

  init(_ reason: Reason, _ description: String) {
    self.reason = reason
    self.description = description
  }

  /// `failures` has one error for each of `paths`. The message explains the one that is most useful to know.
  init(failures: [SystemError], paths: [String]) {
    if let index = failures.firstIndex(where: { $0.code == EACCES || $0.code == EPERM }) {
      self.init(
        .forbidden,
        "no permission to use \(paths[index]); join the group that owns it "
          + "(for the service: sudo adduser $USER lamina) and log in again")
    } else if let other = failures.first(where: { $0.code != ENOENT && $0.code != ECONNREFUSED }) {
      self.init(.other, other.description)
    } else {
      self.init(
        .notRunning,
        "laminad is not listening on \(paths.joined(separator: " or ")); start it (systemctl start lamina, "
          + "or laminad --backend headless), or name its socket in $LAMINA_SOCKET")
    }
  }

  static let lost: ConnectionError = ConnectionError(.lost, "laminad closed the connection")
  static let closed: ConnectionError = ConnectionError(.closed, "the client is closed")
}
