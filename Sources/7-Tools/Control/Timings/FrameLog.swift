import Platform
import Wire

/// The timings in the daemon's JSON log, or in the output of `journalctl -o json`. Other lines are skipped.
struct FrameLog {
  private(set) var frames: [Frame] = []
  /// The daemon's own summaries, which are all that it logs by default.
  private(set) var summaries: [JSON] = []

  init() {}

  /// `-` is standard input.
  init(path: String) throws {
    let hint = "pipe in `journalctl -u lamina -o json`, or the log of `laminad --log-format json`"
    if path == "-", StandardStream.input.isTerminal { throw Failure.usage("name a log file, or \(hint)") }
    var lines = LineBuffer()
    try Console.read(path) { bytes in
      lines.append(bytes)
      take(from: &lines)
    }
    lines.finish()
    take(from: &lines)
    if frames.isEmpty, summaries.isEmpty {
      throw Failure(message: "there are no frame timings in \(path == "-" ? "standard input" : path); \(hint)")
    }
  }

  /// What comes before the brace, such as a syslog prefix, is ignored.
  mutating func add(line: [UInt8]) {
    guard let brace = line.firstIndex(of: UInt8(ascii: "{")), var record = try? JSON(parsing: Array(line[brace...]))
    else { return }
    if record["LAMINA_EVENT"] != nil {
      record = Self.fields(ofJournalEntry: record)
    } else if let message = record["MESSAGE"]?.string {
      return add(line: Array(message.utf8))
    }
    if record["event"] == "frame", let frame = Frame(record) { frames.append(frame) }
    if record["event"] == "summary", record["maxMs"]?.number != nil { summaries.append(record) }
  }

  private mutating func take(from lines: inout LineBuffer) {
    while let line = try? lines.next({ Array($0) }) { add(line: line) }
  }

  /// `LAMINA_RENDER_MS="1.5"` becomes `renderMs: 1.5`.
  private static func fields(ofJournalEntry entry: JSON) -> JSON {
    let members: [JSONObject.Member] = (entry.object?.members ?? []).compactMap { key, value in
      let words = key.split(separator: "_")
      guard words.count > 1, words[0] == "LAMINA", let text = value.string else { return nil }
      let name = words[1].lowercased() + words.dropFirst(2).map { $0.prefix(1) + $0.dropFirst().lowercased() }.joined()
      return (name, (try? JSON(parsing: text)) ?? value)
    }
    return .object(JSONObject(members))
  }
}
