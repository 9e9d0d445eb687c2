import LaminaClient
import Platform
import Wire

extension Command {
  static let trace: Command = Command(
    "trace", "", "record frames as a Chrome trace, which Perfetto opens", options: [.traceFile, .traceLength, .log],
    example: "--duration 10 -o trace.json"
  ) { invocation in
    let path = invocation[.traceFile] ?? "trace.json"
    try Console.checkWritable(path)
    let trace = try invocation[.log].map { Trace(frames: try FrameLog(path: $0).frames) } ?? record(invocation)
    guard !trace.frames.isEmpty else {
      let reason = invocation.has(.log) ? "the log has only summaries; use --log-frames all" : "nothing moved"
      throw Failure(message: "there are no frames to trace: \(reason)")
    }
    try Console.save(Array((trace.json.text + "\n").utf8), to: path)
    guard path != "-" else { return }
    try invocation.show(["file": path.json, "frames": trace.frames.count.json]) {
      "\(path): \(trace.frames.count) frames, \(trace.frames.faultsText); open it at https://ui.perfetto.dev"
    }
  }
}

extension Option {
  fileprivate static let traceFile: Option = .outputFile("where to save it (default: trace.json)")
  fileprivate static let traceLength: Option = Option(
    "duration", "SECONDS", letter: "d", "how long to record, unless Ctrl-C comes first (default: 5)")
  fileprivate static let log: Option = Option("log", "FILE", "convert a JSON log or journal instead of recording")
}

private func record(_ invocation: Invocation) throws -> Trace {
  let duration = try invocation.number(.traceLength, in: Trace.durationRange) ?? Trace.defaultDuration
  let connection = try invocation.connect()
  let kinds: [Event.Kind] = [.frame, .presented, .completed, .gesture, .output]
  try connection.call("subscribe", ["events": kinds.map(\.rawValue).json, "scene": "*"])
  Interruption.catchSignals()
  Console.note("recording for \(duration.brief) s")
  var trace = Trace()
  let end = monotonicTime() + duration
  do {
    while !Interruption.isRequested, case let now = monotonicTime(), now < end {
      guard let event = try connection.nextEvent(until: min(end, now + Interruption.longestWait)) else { continue }
      if event.kind == .frame, let frame = Frame(event.params) {
        trace.frames.append(frame)
      } else {
        trace.marks.append(event)
      }
    }
  } catch let error as ConnectionError {
    // The frames before a crash are the most useful ones, so they are still saved.
    invocation.complain(about: error)
  }
  return trace
}

/// Frames and events in Chrome's trace event format, with a track for each output.
///
/// The daemon records how long each stage took, not when it began, so a frame's stages are laid end to end from its
/// display time.
struct Trace {
  /// In seconds.
  static let defaultDuration: Double = 5
  static let durationRange: ClosedRange<Double> = 0...24 * 60 * 60
  private static let counters: [String] = ["layers", "drawCalls", "damagePixels", "missingContent", "gpuMs"]

  var frames: [Frame] = []
  var marks: [Event] = []

  var json: JSON {
    var events = [Self.name("process_name", "laminad", track: 0), Self.name("thread_name", "events", track: 0)]
    for (index, group) in frames.grouped(by: \.output).enumerated() {
      events.append(Self.name("thread_name", group.name, track: index + 1))
      events += Self.events(of: group.members, track: index + 1)
    }
    for mark in marks {
      let time = Self.microseconds(mark.time ?? 0)
      events.append(Self.event("i", mark.kind.rawValue, track: 0, ["ts": time.json, "s": "t", "args": mark.params]))
    }
    return ["traceEvents": .array(events), "displayTimeUnit": "ms"]
  }

  private static func events(of frames: [Frame], track: Int) -> [JSON] {
    var events: [JSON] = []
    var end = -Double.infinity
    var shift = 0.0
    var lastTime = -Double.infinity
    for frame in frames {
      // Time starts again when the daemon does; the later run then follows the earlier one.
      if frame.time < lastTime { shift = end - microseconds(frame.time) }
      lastTime = frame.time
      // Slices on one track may not overlap.
      let start = max(microseconds(frame.time) + shift, end)
      let lengths = frame.stages.map { microseconds($0 / 1000) }
      let whole: JSONObject = ["ts": start.json, "dur": lengths.reduce(0, +).json, "args": frame.fields]
      events.append(event("X", frame.cause.map { "frame missed in \($0)" } ?? "frame", track: track, whole))
      end = start
      for (name, length) in zip(Frame.stageNames, lengths) {
        events.append(event("X", name, track: track, ["ts": end.json, "dur": length.json]))
        end += length
      }
      for counter in counters where counter != "gpuMs" || frame.gpuMilliseconds != nil {
        let value: JSON = [counter: frame.fields[counter] ?? 0]
        events.append(event("C", frame.output, track: track, ["ts": start.json, "args": value]))
      }
    }
    return events
  }

  /// A whole number, so that rounding never makes a stage end after its frame.
  private static func microseconds(_ seconds: Double) -> Double { (seconds * 1e6).rounded() }

  private static func name(_ kind: String, _ name: String, track: Int) -> JSON {
    event("M", kind, track: track, ["args": ["name": name.json]])
  }

  private static func event(_ phase: String, _ name: String, track: Int, _ fields: JSONObject) -> JSON {
    .object(
      JSONObject([("ph", phase.json), ("name", name.json), ("pid", 1), ("tid", (track + 1).json)] + fields.members))
  }
}
