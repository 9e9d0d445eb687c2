import CDRM
import Glibc
import Platform

/// Keeps the active virtual terminal from drawing and from hearing the keyboard, for as long as it lives.
final class Console {
  private let terminal: FileDescriptor
  /// Nil if the keyboard was left on.
  private let keyboardMode: Int32?

  /// Nil on a kernel without virtual terminals.
  init?() throws(SystemError) {
    var mode: Int32 = 0
    if ioctl(STDIN_FILENO, UInt(KDGKBMODE), &mode) == 0 {
      // Started from the console itself: its keyboard stays on, or Ctrl-C could not end the program.
      terminal = FileDescriptor(owning: try systemCall("use the console") { fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) })
      keyboardMode = nil
    } else {
      guard access("/dev/tty0", F_OK) == 0 else { return nil }
      let terminal = try FileDescriptor(opening: "/dev/tty0", flags: O_WRONLY | O_NOCTTY | O_NONBLOCK)
      try systemCall("read the keyboard's mode") { ioctl(terminal.raw, UInt(KDGKBMODE), &mode) }
      try systemCall("mute the console's keyboard") { ioctl(terminal.raw, UInt(KDSKBMODE), K_OFF) }
      self.terminal = terminal
      // Finding it off means that an earlier run was killed.
      keyboardMode = mode == K_OFF ? K_UNICODE : mode
      // After a crash the kernel shows whatever the console last drew, so that had better be nothing.
      try? terminal.writeAll(Array("\u{1B}[?25l\u{1B}[H\u{1B}[2J".utf8), name: "the console")
    }
    try systemCall("stop the console from drawing") { ioctl(terminal.raw, UInt(KDSETMODE), KD_GRAPHICS) }
  }

  deinit {
    _ = ioctl(terminal.raw, UInt(KDSETMODE), KD_TEXT)
    if let keyboardMode {
      _ = ioctl(terminal.raw, UInt(KDSKBMODE), keyboardMode)
      try? terminal.writeAll(Array("\u{1B}[?25h".utf8), name: "the console")
    } else if tcgetpgrp(terminal.raw) == getpgrp() {
      // What was typed at the scene must not reach the shell.
      tcflush(terminal.raw, TCIFLUSH)
    }
  }
}
