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
  /// The times of the whole frame, of each stage, and from input to page flip where that was measured.
  var distributions: [(name: String, values: Distribution)] {
    let latencies = compactMap { $0.fields["inputMs"]?.number }
    return [("frame", Distribution(map(\.milliseconds)))]
      + Frame.stageNames.enumerated().map { index, name in (name, Distribution(map { $0.stages[index] })) }
      + (latencies.isEmpty ? [] : [("input", Distribution(latencies))])
  }

  /// Counts and percentiles, for scripts.
  var figures: [JSONObject.Member] {
    let counts: JSONObject = [
      "frames": JSON(count), "missed": JSON(count(where: \.isMissed)), "incomplete": JSON(count(where: \.isIncomplete)),
      "causes": .object(JSONObject(causes.map { ($0.name, JSON($0.count)) })),
    ]
    return counts.members + distributions.map { ("\($0.name)Ms", $0.values.json) }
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
