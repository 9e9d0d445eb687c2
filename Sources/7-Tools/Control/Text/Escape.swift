/// The terminal's ANSI escape sequences.
enum Escape {
  static let plain: String = "\u{1B}[m"
  static let red: String = "\u{1B}[31m"
  static let cyan: String = "\u{1B}[36m"
  static let moveToTop: String = "\u{1B}[H"
  static let clearRestOfLine: String = "\u{1B}[K"
  static let clearRestOfScreen: String = "\u{1B}[J"
  /// Switches to the alternate screen, hides the cursor, and turns off the wrapping of long lines.
  static let enterFullScreen: String = "\u{1B}[?1049h\u{1B}[?25l\u{1B}[?7l"
  static let leaveFullScreen: String = "\u{1B}[?7h\u{1B}[?25h\u{1B}[?1049l"

  static func bold(_ text: String) -> String { "\u{1B}[1m" + text + plain }
}
