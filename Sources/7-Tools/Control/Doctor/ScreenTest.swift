import Glibc
import LaminaClient
import Platform
import Wire

/// Shows the test pattern with a private daemon that has the display settings of the real one.
struct ScreenTest {
  /// The test must neither show the real daemon's scenes nor overwrite its saved state.
  private static let omittedKeys: Set<String> = ["scene", "assets", "state"]
  /// A few frames are missed on any busy machine.
  private static let tolerableMissedShare: Double = 0.05

  private(set) var findings: [Finding] = []
  private var frames: [Frame] = []
  private var log: [String] = []

  init(after survey: Survey, config: String, duration: Double, timeout: Double) {
    if let obstacle = Self.obstacle(in: survey) {
      findings = [obstacle]
      return
    }
    let console = survey.isHeadless ? nil : ConsoleModes()
    Interruption.catchSignals()
    do {
      let daemon = try PrivateDaemon(
        flags: ["--backend", survey.isHeadless ? "headless" : "drm", "--clock", "real"],
        config: Self.displaySettings(in: File.read(config)), timeLimit: timeout + duration)
      try? record(over: daemon.connection, for: duration)
      daemon.child.stop()
      log = daemon.child.log.filter { $0["event"] != "ready" }.map { ($0["message"] ?? $0).brief }
      findings = Self.findings(from: frames, ending: daemon.child.ending)
    } catch {
      findings = [Self.failure(Failure(error).message)]
    }
    if !findings.isEmpty { console?.restore() }
  }

  var json: JSON {
    let outputs = frames.grouped(by: \.output).map { name, frames in
      JSON.object(JSONObject([("output", name.json), ("fps", frames.rate.json)] + frames.figures))
    }
    return ["log": log.json, "outputs": .array(outputs)]
  }

  var text: String? {
    let timings = frames.grouped(by: \.output).flatMap { name, frames in
      ["\(name.printable): \(frames.count) frames, \(frames.rate.fixed(1)) a second, \(frames.faultsText)"]
        + frames.percentileTable.lines
    }
    return log.isEmpty && frames.isEmpty ? nil : (["Test"] + (log + timings).map { "  " + $0 }).joined(separator: "\n")
  }

  static func findings(from frames: [Frame], ending: Child.Ending?) -> [Finding] {
    if let ending, ending != .exited(status: 0) { return [failure("laminad \(ending.text)")] }
    guard !frames.isEmpty else { return [failure("no frame reached a screen")] }
    return frames.grouped(by: \.output).compactMap { name, frames in
      guard Double(frames.count(where: \.isMissed)) > tolerableMissedShare * Double(frames.count) else { return nil }
      let remedy = "Stop other busy programs, choose a smaller `mode`, or try the other `renderer`."
      return Finding(
        .warning, "\(name) does not keep up: of \(frames.count) frames, \(frames.missedText).", remedy: remedy)
    }
  }

  static func displaySettings(in config: [UInt8]) -> [UInt8] {
    let lines = config.split(separator: UInt8(ascii: "\n")).filter { line in
      let key = String(decoding: line.prefix { $0 != UInt8(ascii: "=") }, as: UTF8.self)
      return !omittedKeys.contains(key.filter(\.isLetter).lowercased())
    }
    return Array(lines.joined(separator: [UInt8(ascii: "\n")]))
  }

  private static func obstacle(in survey: Survey) -> Finding? {
    let cause = "The test pattern cannot be shown."
    if survey.isShownByLamina {
      return Finding(.problem, cause, remedy: "Stop Lamina first: `sudo systemctl stop lamina.socket lamina`.")
    }
    let hasScreen = survey.chosenCard.map { !$0.isTrue("hasOtherMaster") && !$0.monitors.isEmpty } ?? false
    return hasScreen || survey.isHeadless ? nil : Finding(.problem, cause, remedy: "Solve the other problems first.")
  }

  private static func failure(_ cause: String) -> Finding {
    let remedy =
      "Try `renderer = cpu`, or LAMINA_DRM_COPY=1 or LAMINA_DRM_LEGACY=1 in the environment. Look at `dmesg`."
    return Finding(.problem, "The test failed: \(cause).", remedy: remedy)
  }

  /// A failure shows in how the daemon ended. The time counts from the first frame, which may be long in coming.
  private mutating func record(over connection: Connection, for duration: Double) throws {
    let outputs = try connection.call("info").list("outputs").filter { $0.isTrue("connected") }
    guard !outputs.isEmpty else { return }
    let ops: [JSON] = outputs.enumerated().map { index, output in
      ["op": "apply", "scene": "test\(index)", "layer": TestPattern.scene(for: output)]
    }
    try connection.call("commit", ["ops": .array(ops), "animation": false, "wait": "presented"])
    try connection.call("subscribe", ["events": ["frame"]])
    var end = Double.infinity
    while !Interruption.isRequested, case let now = monotonicTime(), now < end {
      let event = try connection.nextEvent(until: min(end, now + Interruption.longestWait))
      guard let event, event.kind == .frame, let frame = Frame(event.params) else { continue }
      frames.append(frame)
      end = min(end, monotonicTime() + duration)
    }
  }
}

extension [Frame] {
  /// Frames a second.
  fileprivate var rate: Double {
    guard let first, let last, last.time > first.time else { return 0 }
    return Double(count - 1) / (last.time - first.time)
  }
}
