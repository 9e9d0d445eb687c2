import Glibc
import Platform
import PlayerProtocol

/// The socket to one run of the player, and its process if the daemon has started that itself.
final class PlayerConnection {
  let socket: PacketSocket
  private let child: pid_t?

  /// `path` is a socket, at which systemd starts a player for each connection, or else the program.
  init(path: String) throws(SystemError) {
    var status = stat()
    try systemCall("find \(path)") { stat(path, &status) }
    let type = PacketSocket.type | Int32(SOCK_CLOEXEC.rawValue)
    if status.st_mode & S_IFMT == S_IFSOCK {
      let raw = try systemCall("make a socket") { Glibc.socket(AF_UNIX, type | Int32(SOCK_NONBLOCK.rawValue), 0) }
      socket = PacketSocket(FileDescriptor(owning: raw))
      child = nil
      try socketCall("connect to", path: path) { connect(raw, $0, $1) }
    } else {
      var ends: [Int32] = [-1, -1]
      try systemCall("make a socket") { socketpair(AF_UNIX, type, 0, &ends) }
      let theirs = FileDescriptor(owning: ends[1])
      let ours = FileDescriptor(owning: ends[0])
      try systemCall("make a socket") { fcntl(ours.raw, F_SETFL, O_NONBLOCK) }
      socket = PacketSocket(ours)
      child = try Self.spawn(path, input: theirs)
    }
  }

  /// A player of systemd's ends when its socket closes, or else by its watchdog.
  deinit {
    guard let child else { return }
    kill(child, SIGKILL)
    // A process that is stuck in a driver takes its time to die.
    _ = try? NamedThread(name: "lamina-reaper", stackSize: Self.reaperStackSize) { waitpid(child, nil, 0) }
  }

  private static let reaperStackSize: Int = 128 << 10

  private static func spawn(_ program: String, input: FileDescriptor) throws(SystemError) -> pid_t {
    defer { withExtendedLifetime(input) {} }
    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawn_file_actions_adddup2(&actions, input.raw, STDIN_FILENO)
    // What libraries print would spoil the daemon's log, and may have the passwords of URLs.
    for stream in [STDOUT_FILENO, STDERR_FILENO] where environmentVariable("GST_DEBUG") == nil {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0)
    }

    // The daemon blocks the signals that end a program. The group of its own keeps Ctrl-C for the daemon.
    var attributes = posix_spawnattr_t()
    posix_spawnattr_init(&attributes)
    defer { posix_spawnattr_destroy(&attributes) }
    var noSignals = sigset_t()
    sigemptyset(&noSignals)
    posix_spawnattr_setsigmask(&attributes, &noSignals)
    posix_spawnattr_setflags(&attributes, Int16(POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP))

    var child: pid_t = 0
    let arguments = [strdup(program), nil]
    defer { free(arguments[0]) }
    let code = posix_spawn(&child, program, &actions, &attributes, arguments, environ)
    guard code == 0 else { throw SystemError("start \(program)", code: code) }
    return child
  }
}
