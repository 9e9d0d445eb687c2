import CLinux
import Glibc
import Platform

/// The signals that the daemon obeys, as a descriptor to poll.
struct Signals {
  enum Action {
    case stop, reload
  }

  let descriptor: FileDescriptor

  /// Call this before any thread starts, so that all of them inherit the mask.
  init() throws {
    signal(SIGPIPE, SIG_IGN)
    var set = sigset_t()
    sigemptyset(&set)
    for number in [SIGTERM, SIGINT, SIGHUP] { sigaddset(&set, number) }
    pthread_sigmask(SIG_BLOCK, &set, nil)
    let raw = try systemCall("watch for signals") { signalfd(-1, &set, Int32(SFD_CLOEXEC | SFD_NONBLOCK)) }
    descriptor = FileDescriptor(owning: raw)
  }

  func next() -> Action? {
    var info = signalfd_siginfo()
    guard read(descriptor.raw, &info, MemoryLayout<signalfd_siginfo>.size) > 0 else { return nil }
    return info.ssi_signo == SIGHUP ? .reload : .stop
  }
}
