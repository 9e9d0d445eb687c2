import LaminaClient
import Wire

extension Command {
  static let report: Command = Command(
    "report", "[FILE]", "turn a JSON log or journal into percentiles, the worst frames and a plot",
    options: [.plotFile, .worst], example: "frames.log -o frames.svg"
  ) { invocation in
    let worst = try invocation.integer(.worst, in: Report.worstRange) ?? Report.defaultWorst
    let reports = Report.all(in: try FrameLog(path: invocation.operand(0) ?? "-"), worst: worst)
    if let path = invocation[.plotFile] {
      try Console.save(Array(Plot.svg(of: reports.map(\.plot)).utf8), to: path)
      if path == "-" { return }
    }
    try invocation.show(["outputs": .array(reports.map(\.json))]) { reports.map(\.text).joined(separator: "\n\n") }
  }
}

extension Option {
  fileprivate static let plotFile: Option = .outputFile("also save a plot, as SVG")
  fileprivate static let worst: Option = Option("worst", "N", "how many of the slowest frames to list (default: 5)")
}

/// What a log says about one output.
struct Report {
  /// How many of the slowest frames are listed.
  static let defaultWorst: Int = 5
  static let worstRange: ClosedRange<Int> = 0...1_000_000

  let json: JSON
  let text: String
  let plot: Plot

  /// Summaries are used only where single frames were not logged.
  static func all(in log: FrameLog, worst: Int) -> [Report] {
    guard log.frames.isEmpty else {
      return log.frames.grouped(by: \.output).map { Report($0, frames: $1, worst: worst) }
    }
    return log.summaries.grouped { $0["output"]?.string ?? "" }.map { Report($0, summaries: $1, worst: worst) }
  }

  private init(_ output: String, frames: [Frame], worst count: Int) {
    let worst = frames.sorted { $0.millisecondsWithGPU > $1.millisecondsWithGPU }.prefix(count)
    let title = "\(output.printable): \(frames.count) frames, \(frames.faultsText)"
    json = .object(JSONObject([("output", output.json)] + frames.figures + [("worst", .array(worst.map(\.fields)))]))
    text = [
      title, frames.percentileTable.text,
      "Slowest frames:\n" + Array(worst).table.text,
    ]
    .joined(separator: "\n\n")
    let bars = frames.map { Plot.Bar(parts: $0.stages + ($0.gpuTail.map { [$0] } ?? []), isMissed: $0.isMissed) }
    plot = Plot(
      title: title, unit: "frames", series: Frame.stageNames + (frames.hasGPUTimes ? ["gpu"] : []), bars: bars)
  }

  /// Percentiles cannot be merged, so this gives the percentiles of each figure over the intervals.
  private init(_ output: String, summaries: [JSON], worst count: Int) {
    func column(_ key: String) -> [Double] { summaries.map { $0[key]?.number ?? 0 } }
    let frames = column("frames").reduce(0, +)
    let missed = column("missed").reduce(0, +)
    let figures = ["p50Ms", "p99Ms", "maxMs"].map { (name: $0, values: Distribution(column($0))) }
    let worst = summaries.enumerated().sorted { $0.1["maxMs"]?.number ?? 0 > $1.1["maxMs"]?.number ?? 0 }.prefix(count)
    let title = "\(output.printable): \(frames.brief) frames in \(summaries.count) summaries, \(missed.brief) missed"
    let gpuFigures = ["gpuP50Ms", "gpuP99Ms", "gpuMaxMs"].compactMap { key in
      let values = summaries.compactMap { $0[key]?.number }
      return values.isEmpty ? nil : (name: key, values: Distribution(values))
    }
    let allFigures = figures + gpuFigures
    let counts: [JSONObject.Member] = [
      ("output", output.json), ("frames", frames.json), ("missed", missed.json), ("summaries", summaries.count.json),
    ]
    json = .object(
      JSONObject(counts + allFigures.map { ($0.name, $0.values.json) } + [("worst", .array(worst.map(\.1)))]))
    let spread = allFigures.map { [String($0.name.dropLast(2)), $0.values[50].fixed(2), $0.values[100].fixed(2)] }
    let keys = ["frames", "fps", "p50Ms", "p99Ms", "maxMs", "missed", "cause"]
    let slowest = Table(
      header: ["SUMMARY", "FRAMES", "FPS", "P50", "P99", "MAX", "MISSED", "MOSTLY IN"],
      rows: worst.map { [String($0 + 1)] + keys.map($1.brief) })
    text = [
      title, Table(header: ["MS", "TYPICAL", "WORST"], rows: spread).text, "Slowest summaries:\n" + slowest.text,
      "For single frames, run laminad with --log-frames all.",
    ].joined(separator: "\n\n")
    let bars = summaries.map { summary in
      let levels: [Double] = [0] + figures.map { summary[$0.name]?.number ?? 0 }
      return Plot.Bar(parts: zip(levels, levels.dropFirst()).map { max($1 - $0, 0) }, isMissed: summary["missed"] != 0)
    }
    plot = Plot(title: title, unit: "summaries", series: ["p50", "p99", "max"], bars: bars)
  }
}
