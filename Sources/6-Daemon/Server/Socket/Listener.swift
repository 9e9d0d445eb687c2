import Glibc
import Platform

/// The listening socket.
final class Listener {
  let socket: FileDescriptor
  /// Nil for a socket that belongs to systemd.
  let path: String?

  init(inherited socket: FileDescriptor) {
    self.socket = socket
    path = nil
    Self.makeNonBlocking(socket)
  }

  /// Call this before any thread starts, as it changes the umask for a moment.
  init(path: String, flag: String = "--socket") throws {
    self.path = path
    if let slash = path.lastIndex(of: "/"), slash != path.startIndex { mkdir(String(path[..<slash]), 0o755) }
    try Self.removeStaleSocket(at: path, flag: flag)
    let socket = try Self.makeSocket()
    let mask = umask(0o117)
    defer { umask(mask) }
    try socketCall("listen at", path: path) { bind(socket.raw, $0, $1) }
    try systemCall("listen at \(path)") { listen(socket.raw, SOMAXCONN) }
    self.socket = socket
  }

  /// Nil when nobody is waiting.
  func accept() throws(SystemError) -> FileDescriptor? {
    do {
      let client = FileDescriptor(owning: try systemCall("accept a client") { Glibc.accept(socket.raw, nil, nil) })
      Self.makeNonBlocking(client)
      return client
    } catch {
      guard error.code == EAGAIN || error.code == ECONNABORTED else { throw error }
      return nil
    }
  }

  func removeFile() {
    if let path { unlink(path) }
  }

  private static func makeNonBlocking(_ socket: FileDescriptor) {
    _ = fcntl(socket.raw, F_SETFL, O_NONBLOCK)
    _ = fcntl(socket.raw, F_SETFD, FD_CLOEXEC)
  }

  private static func makeSocket() throws -> FileDescriptor {
    let raw = try systemCall("create a socket") { Glibc.socket(AF_UNIX, Int32(SOCK_STREAM.rawValue), 0) }
    let socket = FileDescriptor(owning: raw)
    makeNonBlocking(socket)
    return socket
  }

  /// A killed daemon leaves its socket behind. A socket that answers, or any other file, is not ours to remove.
  private static func removeStaleSocket(at path: String, flag: String) throws {
    var status = stat()
    guard lstat(path, &status) == 0 else { return }
    guard status.st_mode & S_IFMT == S_IFSOCK else { throw Failure("\(path) exists and is not a socket") }
    let probe = try makeSocket()
    do {
      try socketCall("connect to", path: path) { connect(probe.raw, $0, $1) }
    } catch {
      guard error.code == ECONNREFUSED else { throw error }
      try systemCall("remove the stale socket \(path)") { unlink(path) }
      return
    }
    throw Failure("another daemon is listening at \(path); stop it, or choose another \(flag)")
  }
}
