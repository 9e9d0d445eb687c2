import Wire

/// The timings of one frame, from an event or a log.
struct Frame: Equatable, Sendable {
  static let stageNames: [String] = ["simulate", "render", "present"]
  /// Anything else comes from a damaged log.
  private static let plausibleMilliseconds: ClosedRange<Double> = 0...1e9

  let fields: JSON
  let output: String
  let time: Double
  /// In milliseconds, in the order of `stageNames`.
  let stages: [Double]

  init?(_ fields: JSON) {
    stages = Self.stageNames.compactMap { fields["\($0)Ms"]?.number }.filter(Self.plausibleMilliseconds.contains)
    guard stages.count == Self.stageNames.count, let time = fields["time"]?.number else { return nil }
    self.fields = fields
    self.time = time
    output = fields["output"]?.string ?? ""
  }

  var milliseconds: Double { stages.reduce(0, +) }
  /// From the start of presenting until the GPU had finished. Nil where the daemon cannot measure it.
  var gpuMilliseconds: Double? {
    fields["gpuMs"]?.number.flatMap { Self.plausibleMilliseconds.contains($0) ? $0 : nil }
  }
  /// The part of that which came after the last stage.
  var gpuTail: Double? { gpuMilliseconds.map { max($0 - (stages.last ?? 0), 0) } }
  /// Until the picture was complete.
  var millisecondsWithGPU: Double { milliseconds + (gpuTail ?? 0) }
  var isMissed: Bool { fields["missed"] == true }
  /// Whether an image, a text or a shape was left out.
  var isIncomplete: Bool { fields["missingContent"]?.number ?? 0 > 0 }
  var cause: String? { isMissed ? fields["cause"]?.string?.printable ?? "unknown" : nil }

  /// The cells under `Frame.header`.
  var row: [String] {
    [fields.brief("frame"), time.fixed(3)] + ([milliseconds] + stages).map { $0.fixed(2) }
      + [fields.brief("layers"), fields.brief("drawCalls"), fields.brief("damagePixels"), cause ?? "-"]
  }

  static let header: [String] = [
    "FRAME", "TIME", "MS", "SIMULATE", "RENDER", "PRESENT", "LAYERS", "DRAWS", "PIXELS", "MISSED IN",
  ]
  /// The GPU's column, if there is one, comes after those of the stages.
  fileprivate static let gpuColumn: Int = 6
}

/// Percentiles by nearest rank.
struct Distribution {
  static let ranks: [(name: String, percent: Int)] = [("p50", 50), ("p90", 90), ("p99", 99), ("max", 100)]

  private let sorted: [Double]

  init(_ values: [Double]) { sorted = values.sorted() }

  subscript(percent: Int) -> Double { sorted.isEmpty ? 0 : sorted[(sorted.count * percent + 99) / 100 - 1] }

  var json: JSON { .object(JSONObject(Self.ranks.map { ($0.name, .number(self[$0.percent])) })) }
}

extension [Frame] {
  /// The times of the whole frame, of each stage, and where they were measured, of the GPU and from input to page flip.
  var distributions: [(name: String, values: Distribution)] {
    let latencies = compactMap { $0.fields["inputMs"]?.number }
    let gpuTimes = compactMap(\.gpuMilliseconds)
    var all = [("frame", Distribution(map(\.milliseconds)))]
    all += Frame.stageNames.enumerated().map { index, name in (name, Distribution(map { $0.stages[index] })) }
    if !gpuTimes.isEmpty { all.append(("gpu", Distribution(gpuTimes))) }
    if !latencies.isEmpty { all.append(("input", Distribution(latencies))) }
    return all
  }

  /// Counts and percentiles, for scripts.
  var figures: [JSONObject.Member] {
    let counts: JSONObject = [
      "frames": JSON(count), "missed": JSON(count(where: \.isMissed)), "incomplete": JSON(count(where: \.isIncomplete)),
      "causes": .object(JSONObject(causes.map { ($0.name, JSON($0.count)) })),
    ]
    return counts.members + distributions.map { ("\($0.name)Ms", $0.values.json) }
  }

  var hasGPUTimes: Bool { contains { $0.gpuMilliseconds != nil } }

  /// A row for each frame.
  var table: Table {
    var header = Frame.header
    var rows = map(\.row)
    if hasGPUTimes {
      header.insert("GPU", at: Frame.gpuColumn)
      for index in indices { rows[index].insert(self[index].gpuMilliseconds?.fixed(2) ?? "-", at: Frame.gpuColumn) }
    }
    return Table(header: header, rows: rows)
  }

  var percentileTable: Table {
    let rows = distributions.map { name, values in [name] + Distribution.ranks.map { values[$0.percent].fixed(2) } }
    return Table(header: ["MS"] + Distribution.ranks.map { $0.name.uppercased() }, rows: rows)
  }

  /// The most frequent first.
  var causes: [(name: String, count: Int)] {
    [String: Int](compactMap(\.cause).map { ($0, 1) }, uniquingKeysWith: +).map { (name: $0, count: $1) }
      .sorted { ($1.count, $0.name) < ($0.count, $1.name) }
  }

  /// `3 missed (2 in render, 1 in schedule)`
  var missedText: String {
    let parts = causes.map { "\($0.count) in \($0.name)" }
    return "\(count(where: \.isMissed)) missed" + (parts.isEmpty ? "" : " (\(parts.joined(separator: ", ")))")
  }

  /// `missedText`, and the number of incomplete frames if there are any.
  var faultsText: String {
    let incomplete = count(where: \.isIncomplete)
    return missedText + (incomplete == 0 ? "" : ", \(incomplete) with missing content")
  }
}

extension Sequence {
  /// In the order of the names.
  func grouped(by name: (Element) -> String) -> [(name: String, members: [Element])] {
    Dictionary(grouping: self, by: name).map { (name: $0, members: $1) }.sorted { $0.name < $1.name }
  }
}
