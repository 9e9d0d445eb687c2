import CChildProcess
import Glibc
import Platform

/// The state of the text console. A daemon that crashes leaves it with no text and no keyboard.
struct ConsoleModes {
  private let terminal: FileDescriptor
  private var display: Int32 = 0
  private var keyboard: Int32 = 0

  /// Nil where the daemon could not change the console either.
  init?() {
    let isOnConsole = ioctl(STDIN_FILENO, UInt(KDGKBMODE), &keyboard) == 0
    let path = isOnConsole ? "/proc/self/fd/\(STDIN_FILENO)" : "/dev/tty0"
    guard let terminal = try? FileDescriptor(opening: path, flags: O_WRONLY | O_NOCTTY),
      ioctl(terminal.raw, UInt(KDGETMODE), &display) == 0, ioctl(terminal.raw, UInt(KDGKBMODE), &keyboard) == 0
    else { return nil }
    self.terminal = terminal
  }

  func restore() {
    _ = ioctl(terminal.raw, UInt(KDSETMODE), display)
    _ = ioctl(terminal.raw, UInt(KDSKBMODE), keyboard)
  }
}
