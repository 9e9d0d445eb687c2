import CDRM
import Glibc
import Platform

/// Keeps the active virtual terminal from drawing and from hearing the keyboard, for as long as it lives.
final class Console {
  private static let activeTerminal: String = "/dev/tty0"
  private static let watcherStackSize: Int = 256 << 10

  /// Signalled when another program has switched the console to text, which the kernel shows despite a DRM master.
  let textReturned: Wakeup
  /// Nil if the program was started from the console itself. Its keyboard then stays on, so that Ctrl-C works.
  private let keyboardMode: Int32?

  /// Nil on a kernel without virtual terminals.
  init?() throws(SystemError) {
    var mode: Int32 = 0
    if ioctl(STDIN_FILENO, UInt(KDGKBMODE), &mode) == 0 {
      keyboardMode = nil
    } else {
      guard access(Self.activeTerminal, F_OK) == 0 else { return nil }
      let terminal = try Self.openTerminal(isStandardInput: false)
      defer { withExtendedLifetime(terminal) {} }
      try systemCall("read the keyboard's mode") { ioctl(terminal.raw, UInt(KDGKBMODE), &mode) }
      // Finding it off means that an earlier run was killed.
      keyboardMode = mode == K_OFF ? K_UNICODE : mode
    }
    textReturned = try Wakeup()
    try hide()
    try Self.startWatching(isStandardInput: isStandardInput, signalling: textReturned)
  }

  deinit {
    guard let terminal = try? Self.openTerminal(isStandardInput: isStandardInput) else { return }
    defer { withExtendedLifetime(terminal) {} }
    _ = ioctl(terminal.raw, UInt(KDSETMODE), KD_TEXT)
    if let keyboardMode {
      _ = ioctl(terminal.raw, UInt(KDSKBMODE), keyboardMode)
      try? terminal.writeAll(Array("\u{1B}[?25h".utf8), name: "the console")
    } else if tcgetpgrp(terminal.raw) == getpgrp() {
      // What was typed at the scene must not reach the shell.
      tcflush(terminal.raw, TCIFLUSH)
    }
  }

  private var isStandardInput: Bool { keyboardMode == nil }

  func hide() throws(SystemError) {
    let terminal = try Self.openTerminal(isStandardInput: isStandardInput)
    defer { withExtendedLifetime(terminal) {} }
    if !isStandardInput {
      try systemCall("mute the console's keyboard") { ioctl(terminal.raw, UInt(KDSKBMODE), K_OFF) }
      // Whenever the kernel takes the screen back it shows what the console last drew, so that had better be nothing.
      try? terminal.writeAll(Array("\u{1B}[?25l\u{1B}[H\u{1B}[2J".utf8), name: "the console")
    }
    try systemCall("stop the console from drawing") { ioctl(terminal.raw, UInt(KDSETMODE), KD_GRAPHICS) }
  }

  /// It is opened for each use, because a hangup of the terminal makes every open descriptor useless.
  private static func openTerminal(isStandardInput: Bool) throws(SystemError) -> FileDescriptor {
    guard isStandardInput else {
      return try FileDescriptor(opening: activeTerminal, flags: O_WRONLY | O_NOCTTY | O_NONBLOCK)
    }
    return FileDescriptor(owning: try systemCall("use the console") { fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) })
  }

  private static func startWatching(isStandardInput: Bool, signalling wakeup: Wakeup) throws(SystemError) {
    _ = try NamedThread(name: "lamina-console", stackSize: watcherStackSize) {
      while Console.waitForText(isStandardInput: isStandardInput) { wakeup.signal() }
    }
  }

  /// The kernel counts graphics mode as a blank console, and so reports the way back as unblanking.
  private static func waitForText(isStandardInput: Bool) -> Bool {
    guard let terminal = try? openTerminal(isStandardInput: isStandardInput) else { return false }
    defer { withExtendedLifetime(terminal) {} }
    var event = vt_event()
    event.event = UInt32(VT_EVENT_UNBLANK)
    return (try? systemCall("watch the console") { ioctl(terminal.raw, UInt(VT_WAITEVENT), &event) }) != nil
  }
}
