import LaminaClient
import Platform
import Wire

extension Command {
  static let top: Command = Command(
    "top", "", "watch frame times, missed frames and their cause", options: [.interval, .count]
  ) { invocation in
    let interval = try invocation.number(.interval, in: 0.05...3600) ?? 1
    let count = try invocation.integer(.count, in: 1...1 << 50) ?? .max
    let connection = try invocation.connect()
    try connection.call("subscribe", ["events": ["frame"]])
    Interruption.catchSignals()
    let terminal = StandardStream.output.isTerminal && !invocation.has(.json) ? FullScreen() : nil
    var top = Top(interval: interval)
    var end = monotonicTime()
    for _ in 0..<count {
      if let terminal { try terminal.show(top.screen(connection.call("info"), connection.call("stats"), Console.size)) }
      top.startInterval()
      end = max(end + interval, monotonicTime())
      while case let now = monotonicTime(), now < end {
        if Interruption.isRequested || terminal?.wantsToQuit == true { return }
        let event = try connection.nextEvent(
          until: min(end, now + Interruption.longestWait), orReadable: terminal?.keys ?? -1)
        if let frame = event.flatMap({ Frame($0.params) }) { top.add(frame) }
      }
      guard terminal == nil else { continue }
      for output in try connection.call("info")["outputs"]?.array?.compactMap({ $0["name"]?.string }) ?? [] {
        try invocation.show(top.json(of: output)) { top.line(of: output) }
      }
    }
  }
}

extension Option {
  fileprivate static let interval: Option = Option("interval", "SECONDS", "time between updates (default: 1)")
}

/// The frames that `top` shows.
struct Top {
  let interval: Double
  private var current: [Frame] = []
  private var history: [Frame] = []
  private var misses: [Frame] = []

  init(interval: Double) { self.interval = interval }

  mutating func startInterval() {
    current = []
    history = history.suffix(2000)
    misses = misses.suffix(5)
  }

  mutating func add(_ frame: Frame) {
    current.append(frame)
    history.append(frame)
    if frame.isMissed { misses.append(frame) }
  }

  func json(of output: String) -> JSON {
    let frames = current.filter { $0.output == output }
    return .object(
      JSONObject([("output", output.json), ("fps", (Double(frames.count) / interval).json)] + frames.figures))
  }

  func line(of output: String) -> String {
    let frames = current.filter { $0.output == output }
    guard !frames.isEmpty else { return "\(output.printable): still" }
    let times = Distribution(frames.map(\.milliseconds))
    let percentiles = Distribution.ranks.map { "\($0.name) \(times[$0.percent].fixed(2))" }.joined(separator: ", ")
    return
      "\(output.printable): \((Double(frames.count) / interval).fixed(1)) fps; \(percentiles) ms; \(frames.missedText)"
  }

  func screen(_ info: JSON, _ stats: JSON, _ size: (columns: Int, rows: Int)) -> [String] {
    let counts = ["frames", "missed", "layers", "animations", "clients"].map { "\(stats.brief($0)) \($0)" }
    var lines = [
      "\u{1B}[1mlaminad \(info.brief("version"))\u{1B}[m on \(info.brief("renderer"))  (q quits)",
      (counts + ["\(stats.textureMemory) of textures"]).joined(separator: ", "),
    ]
    let outputs = info["outputs"]?.array?.filter { $0["connected"] != false } ?? []
    let chartHeight = min(max((size.rows - 10) / max(outputs.count, 1) - 9, 2), 12)
    for output in outputs {
      let name = output["name"]?.string ?? ""
      let budget = 1000 / max(output["refresh"]?.number ?? 60, 1)
      let recent = Array(history.filter { $0.output == name }.suffix(max(size.columns - 11, 1)))
      lines += ["", "\u{1B}[1m\(line(of: name))\u{1B}[m"] + Self.chart(of: recent, budget: budget, height: chartHeight)
      lines += [""] + current.filter { $0.output == name }.percentileTable.lines
    }
    if !misses.isEmpty {
      lines +=
        ["", "Last missed frames:"] + Table(header: Frame.header, rows: misses.suffix(5).reversed().map(\.row)).lines
    }
    return Array(lines.prefix(size.rows))
  }

  /// A column for each frame, red if it was missed. The top is the refresh period, or the slowest frame.
  static func chart(of frames: [Frame], budget: Double, height: Int) -> [String] {
    let blocks = Array(" ▁▂▃▄▅▆▇█")
    let top = max(budget, frames.map(\.milliseconds).max() ?? 0)
    return (0..<height).reversed().map { row in
      let label = row == height - 1 ? "\(top.fixed(1)) ms" : row == 0 ? "0" : ""
      let columns = frames.map { frame in
        let eighths = max(Int((frame.milliseconds / top * Double(8 * height)).rounded()), 1) - 8 * row
        return "\u{1B}[\(frame.isMissed ? 31 : 36)m\(blocks[min(max(eighths, 0), 8)])"
      }
      return String(repeating: " ", count: max(9 - label.count, 0)) + "\(label) │\(columns.joined())\u{1B}[m"
    }
  }
}
