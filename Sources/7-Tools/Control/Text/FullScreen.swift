import Glibc
import Platform

/// Takes over the terminal, and gives it back as it was when released.
final class FullScreen {
  private var saved: termios?

  init() {
    var settings = termios()
    if tcgetattr(STDIN_FILENO, &settings) == 0 {
      saved = settings
      settings.c_lflag &= ~tcflag_t(ICANON | ECHO)
      tcsetattr(STDIN_FILENO, TCSANOW, &settings)
    }
    try? write(Escape.enterFullScreen)
  }

  deinit {
    try? write(Escape.leaveFullScreen)
    if var saved { tcsetattr(STDIN_FILENO, TCSANOW, &saved) }
  }

  /// Readable when a key has been pressed; -1 if there is no keyboard.
  var keys: Int32 { saved == nil ? -1 : STDIN_FILENO }

  /// Takes one waiting key. A terminal that has gone counts as `q`.
  var wantsToQuit: Bool {
    var waiting = pollfd(fd: keys, events: Int16(POLLIN), revents: 0)
    var key: UInt8 = 0
    return poll(&waiting, 1, 0) > 0 && (read(keys, &key, 1) < 1 || key == UInt8(ascii: "q"))
  }

  func show(_ lines: [String]) throws {
    try write(Escape.moveToTop + lines.joined(separator: Escape.clearRestOfLine + "\n") + Escape.clearRestOfScreen)
  }

  private func write(_ text: String) throws { try StandardStream.output.write(Array(text.utf8)) }
}
