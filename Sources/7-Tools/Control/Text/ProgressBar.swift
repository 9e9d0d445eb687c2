import Platform

/// Shows on standard error how far a long job is: a bar on a terminal, and else a line at each quarter.
struct ProgressBar {
  private static let width: Int = 30
  private static let linesWithoutTerminal: Int = 4

  let total: Int
  private let start: Double = monotonicTime()

  init(total: Int) { self.total = total }

  func show(done: Int) {
    let line = Self.line(done: done, total: total, elapsed: monotonicTime() - start)
    if StandardStream.error.isTerminal {
      try? StandardStream.error.write(Array("\r\(line)\(Escape.clearRestOfLine)\(done == total ? "\n" : "")".utf8))
    } else if done * Self.linesWithoutTerminal / total != (done - 1) * Self.linesWithoutTerminal / total {
      Console.note(line)
    }
  }

  static func line(done: Int, total: Int, elapsed: Double) -> String {
    let filled = width * done / total
    let bar = String(repeating: "█", count: filled) + String(repeating: "░", count: width - filled)
    let remaining = elapsed / Double(max(done, 1)) * Double(total - done)
    return "\(bar) \(done)/\(total) frames, "
      + (done == total ? "\(elapsed.fixed(1)) s" : "\(remaining.fixed(0)) s left")
  }
}
