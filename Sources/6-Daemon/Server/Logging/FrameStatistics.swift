import Engine
import Wire

/// The distribution of the most recent frame times.
struct FrameTimes {
  private let capacity: Int
  private var milliseconds: [Double] = []
  private(set) var count: Int = 0

  init(capacity: Int) { self.capacity = capacity }

  mutating func add(_ value: Double) {
    if count < capacity { milliseconds.append(value) } else { milliseconds[count % capacity] = value }
    count += 1
  }

  /// By nearest rank; zeros before the first frame.
  var percentiles: (p50: Double, p99: Double, max: Double) {
    let sorted = milliseconds.sorted()
    func percentile(_ percent: Int) -> Double { sorted.isEmpty ? 0 : sorted[(sorted.count * percent + 99) / 100 - 1] }
    return (percentile(50), percentile(99), percentile(100))
  }
}

/// One output's frames since its last summary.
private struct FrameWindow {
  /// A longer gap between frames is a rest, and does not count against the frame rate.
  private static let rest = 0.5
  private static let mostFrames = 4096

  let output: String
  private var times = FrameTimes(capacity: mostFrames)
  private var gpuTimes = FrameTimes(capacity: mostFrames)
  private var causes: [FrameRecord.Cause: Int] = [:]
  private var lastTime = -Double.infinity
  private var busySeconds = 0.0

  init(output: String) { self.output = output }

  mutating func add(_ frame: FrameRecord) {
    times.add(frame.totalMs)
    if let gpuMs = frame.gpuMs { gpuTimes.add(gpuMs) }
    if let cause = frame.cause { causes[cause, default: 0] += 1 }
    let gap = frame.time - lastTime
    busySeconds += gap < Self.rest || (frame.missed && gap.isFinite && gap < frame.totalMs / 500) ? gap : frame.period
    lastTime = frame.time
  }

  var summary: LogRecord {
    let (p50, p99, max) = times.percentiles
    let fps = busySeconds > 0 ? Double(times.count) / busySeconds : 0
    let missed = causes.values.reduce(0, +)
    let blamed = FrameRecord.Cause.allCases.compactMap { cause in
      causes[cause].map { (name: cause.rawValue, count: $0) }
    }
    var message = "\(output): \(times.count) frames at \(fps.brief) fps; "
    message += "p50 \(p50.brief) ms, p99 \(p99.brief) ms, max \(max.brief) ms; "
    let gpu = gpuTimes.count > 0 ? gpuTimes.percentiles : nil
    if let gpu { message += "GPU p50 \(gpu.p50.brief) ms, p99 \(gpu.p99.brief) ms, max \(gpu.max.brief) ms; " }
    message += "\(missed) missed"
    if missed > 0 { message += " (" + blamed.map { "\($0.count) in \($0.name)" }.joined(separator: ", ") + ")" }
    var fields: JSONObject = [
      "output": .string(output), "frames": JSON(times.count), "fps": .rounded(fps, places: 2),
      "p50Ms": .rounded(p50), "p99Ms": .rounded(p99), "maxMs": .rounded(max), "missed": JSON(missed),
    ]
    fields["gpuP50Ms"] = gpu.map { .rounded($0.p50) }
    fields["gpuP99Ms"] = gpu.map { .rounded($0.p99) }
    fields["gpuMaxMs"] = gpu.map { .rounded($0.max) }
    fields["cause"] = blamed.max { $0.count < $1.count }.map { .string($0.name) }
    return LogRecord(level: .info, event: "summary", message: message, fields: fields)
  }
}

/// Counts frames for `stats`, and gathers them into the summaries of the log.
struct FrameStatistics {
  private static let summarySeconds = 10.0

  private(set) var recent: FrameTimes = FrameTimes(capacity: 1024)
  private(set) var missed: Int = 0
  /// Nil while nothing has been drawn, so that a still scene needs no timer.
  private(set) var summariesDue: Double?
  private var windows: [FrameWindow] = []

  mutating func count(_ frame: FrameRecord) {
    recent.add(frame.totalMs)
    if frame.missed { missed += 1 }
  }

  mutating func addToSummary(_ frame: FrameRecord, now: Double) {
    summariesDue = summariesDue ?? now + Self.summarySeconds
    let index = windows.firstIndex { $0.output == frame.output } ?? windows.count
    if index == windows.count { windows.append(FrameWindow(output: frame.output)) }
    windows[index].add(frame)
  }

  mutating func takeSummaries() -> [LogRecord] {
    defer { (windows, summariesDue) = ([], nil) }
    return windows.map(\.summary)
  }
}
