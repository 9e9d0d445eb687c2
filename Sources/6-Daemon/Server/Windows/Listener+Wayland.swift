import Glibc
import Platform

extension Listener {
  /// The socket of `--wayland`, which is a path or a name in `$XDG_RUNTIME_DIR`. It gets the group and the mode of the
  /// daemon's own socket, since a program that reaches either can draw on the screen and read the input.
  static func wayland(at place: String, like main: Listener) throws -> Listener {
    let folder = environmentVariable("XDG_RUNTIME_DIR") ?? ""
    guard place.contains("/") || !folder.isEmpty else {
      throw Failure("--wayland \(place) is a name in $XDG_RUNTIME_DIR, which is not set; give a path instead")
    }
    let path = place.contains("/") ? place : "\(folder)/\(place)"
    let listener = try Listener(path: path, flag: "--wayland")
    var (wanted, given) = (stat(), stat())
    guard stat(main.boundPath, &wanted) == 0, stat(path, &given) == 0 else { return listener }
    guard wanted.st_gid == given.st_gid || chown(path, given.st_uid, wanted.st_gid) == 0 else {
      listener.removeFile()
      throw Failure(
        "cannot give \(path) the group of \(main.boundPath); make that group the service's own, with Group=")
    }
    try systemCall("set the mode of \(path)") { chmod(path, wanted.st_mode & ~S_IFMT) }
    return listener
  }

  /// Also for a socket from systemd.
  private var boundPath: String {
    var address = sockaddr_un()
    var length = socklen_t(MemoryLayout<sockaddr_un>.size)
    withUnsafeMutableBytes(of: &address) {
      _ = getsockname(socket.raw, $0.baseAddress?.assumingMemoryBound(to: sockaddr.self), &length)
    }
    return withUnsafeBytes(of: address.sun_path) { String(decoding: $0.prefix { $0 != 0 }, as: UTF8.self) }
  }
}
