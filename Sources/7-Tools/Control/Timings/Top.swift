import LaminaClient
import Platform
import Wire

extension Command {
  static let top: Command = Command(
    "top", "", "watch frame times, missed frames and their cause", options: [.interval, .count]
  ) { invocation in
    let interval = try invocation.number(.interval, in: Top.intervalRange) ?? Top.defaultInterval
    let count = try invocation.integer(.count, in: Option.countRange) ?? .max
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
  /// In seconds.
  static let defaultInterval: Double = 1
  static let intervalRange: ClosedRange<Double> = 0.05...3600
  private static let mostHistory: Int = 2000
  private static let mostMisses: Int = 5
  private static let defaultRefresh: Double = 60
  /// The rows of the terminal that the heading and the list of missed frames take.
  private static let sharedRows: Int = 11
  /// The rows that each output takes beside its chart.
  private static let rowsPerOutput: Int = 9
  private static let chartHeights: ClosedRange<Int> = 2...12
  private static let labelWidth: Int = 9
  private static let axis: String = " │"
  /// From empty to full, in eighths of a row.
  private static let blocks: [Character] = Array(" ▁▂▃▄▅▆▇█")

  let interval: Double
  private var current: [Frame] = []
  private var history: [Frame] = []
  private var misses: [Frame] = []

  init(interval: Double) { self.interval = interval }

  mutating func startInterval() {
    current = []
    history = history.suffix(Self.mostHistory)
    misses = misses.suffix(Self.mostMisses)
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
    let gpuTimes = Distribution(frames.compactMap(\.gpuMilliseconds))
    let gpu = frames.hasGPUTimes ? "GPU p50 \(gpuTimes[50].fixed(2)), max \(gpuTimes[100].fixed(2)) ms; " : ""
    let rate = (Double(frames.count) / interval).fixed(1)
    return "\(output.printable): \(rate) fps; \(percentiles) ms; \(gpu)\(frames.faultsText)"
  }

  func screen(_ info: JSON, _ stats: JSON, _ size: (columns: Int, rows: Int)) -> [String] {
    let counts = ["frames", "missed", "layers", "animations", "clients"].map { "\(stats.brief($0)) \($0)" }
    var lines = [
      Escape.bold("laminad \(info.brief("version"))") + " on \(info.brief("renderer"))  (q quits)",
      counts.joined(separator: ", "), "memory \(stats.memoryUse(limitedBy: info)), textures \(stats.textureMemory)",
    ]
    let outputs = info["outputs"]?.array?.filter { $0["connected"] != false } ?? []
    let rowsPerOutput = Self.rowsPerOutput + (history.hasGPUTimes ? 1 : 0)
    let freeRows = (size.rows - Self.sharedRows) / max(outputs.count, 1) - rowsPerOutput
    let chartHeight = min(max(freeRows, Self.chartHeights.lowerBound), Self.chartHeights.upperBound)
    let chartWidth = max(size.columns - Self.labelWidth - Self.axis.count, 1)
    for output in outputs {
      let name = output["name"]?.string ?? ""
      let budget = 1000 / max(output["refresh"]?.number ?? Self.defaultRefresh, 1)
      let recent = Array(history.filter { $0.output == name }.suffix(chartWidth))
      lines += ["", Escape.bold(line(of: name))] + Self.chart(of: recent, budget: budget, height: chartHeight)
      lines += [""] + current.filter { $0.output == name }.percentileTable.lines
    }
    if !misses.isEmpty {
      lines += ["", "Last missed frames:"] + Array(misses.suffix(Self.mostMisses).reversed()).table.lines
    }
    return Array(lines.prefix(size.rows))
  }

  /// A column for each frame, red if it was missed. The top is the refresh period, or the slowest frame.
  static func chart(of frames: [Frame], budget: Double, height: Int) -> [String] {
    let stepsPerRow = blocks.count - 1
    let top = max(budget, frames.map(\.millisecondsWithGPU).max() ?? 0)
    return (0..<height).reversed().map { row in
      let label = row == height - 1 ? "\(top.fixed(1)) ms" : row == 0 ? "0" : ""
      let columns = frames.map { frame in
        let steps = max(Int((frame.millisecondsWithGPU / top * Double(stepsPerRow * height)).rounded()), 1)
        let block = blocks[min(max(steps - stepsPerRow * row, 0), stepsPerRow)]
        return (frame.isMissed ? Escape.red : Escape.cyan) + String(block)
      }
      let padding = String(repeating: " ", count: max(labelWidth - label.count, 0))
      return padding + label + axis + columns.joined() + Escape.plain
    }
  }
}
