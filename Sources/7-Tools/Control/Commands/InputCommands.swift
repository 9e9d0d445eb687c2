import Glibc
import LaminaClient
import Platform
import Wire

extension Command {
  static let key: Command = Command(
    "key", "KEY...", "press keys one after the other, such as enter, KEY_F1 or shift+tab", example: "tab tab enter"
  ) { invocation in
    let connection = try invocation.connect()
    for word in invocation.operands { try connection.press(KeyChord.names(in: word)[...]) }
    try invocation.show([:])
  }

  static let type: Command = Command(
    "type", "TEXT", "type text as a keyboard would; - is standard input", example: "'Zoë Adams'"
  ) { invocation in
    var bytes = Array(invocation.operands[0].utf8)
    if invocation.operands[0] == "-" {
      bytes = []
      try Console.read("-") { bytes += $0 }
    }
    guard let text = String(validating: bytes, as: UTF8.self) else { throw Failure.usage("the text is not UTF-8") }
    try invocation.connect().type(text)
    try invocation.show([:])
  }

  static let swipe: Command = Command(
    "swipe", "X,Y X,Y", "move a finger from one pixel of the snapshot to another, and lift it",
    options: [.strokeDuration, .rest, .output], example: "10,300 500,300"
  ) { invocation in
    let ends = try (0...1).map { Point(json: try invocation.point(at: $0)) ?? .zero }
    let duration = try invocation.number(.strokeDuration, in: Stroke.durations) ?? Stroke.defaultDuration
    let rest = try invocation.number(.rest, in: Stroke.durations) ?? 0
    var stroke = Stroke(connection: try invocation.connect(), output: invocation[.output])
    try stroke.move(from: ends[0], to: ends[1], in: duration, restingFor: rest)
    try invocation.show([:])
  }
}

extension Option {
  fileprivate static let strokeDuration: Option = Option("duration", "SECONDS", "how long it moves (default: 0.2)")
  fileprivate static let rest: Option = Option("rest", "SECONDS", "how long it rests before it lifts, to avoid a fling")
}

enum KeyChord {
  /// For completion. Any other name of evdev works too.
  static let common: [String] = [
    "backspace", "delete", "down", "end", "enter", "esc", "home", "left", "right", "shift+tab", "space", "tab", "up",
  ]
  private static let aliases: [String: String] = [
    "SHIFT": "LEFTSHIFT", "CTRL": "LEFTCTRL", "CONTROL": "LEFTCTRL", "ALT": "LEFTALT", "ALTGR": "RIGHTALT",
    "META": "LEFTMETA", "RETURN": "ENTER", "ESCAPE": "ESC",
  ]

  /// The evdev names for a word such as `ctrl+a`.
  static func names(in word: String) -> [String] {
    word.uppercased().split(separator: "+", omittingEmptySubsequences: false).map(String.init).map { name in
      name.hasPrefix("KEY_") || name.hasPrefix("BTN_") ? name : "KEY_" + (aliases[name] ?? name)
    }
  }
}

extension Connection {
  /// In characters. It keeps a request within the daemon's limits on text and on control characters.
  private static let longestTypedRun: Int = 64

  /// Holds each key while the later ones are pressed. If one is refused, none stays down.
  fileprivate func press(_ names: ArraySlice<String>) throws {
    guard let name = names.first else { return }
    guard names.count > 1 else {
      _ = try call("key", ["name": name.json])
      return
    }
    try call("key", ["name": name.json, "down": true])
    let rest = Result { try press(names.dropFirst()) }
    try call("key", ["name": name.json, "down": false])
    try rest.get()
  }

  fileprivate func type(_ text: String) throws {
    var rest = text[...]
    while !rest.isEmpty {
      let run = rest.prefix(Self.longestTypedRun)
      try call("key", ["text": String(run).json])
      rest = rest[run.endIndex...]
    }
  }
}

/// A finger that moves in a straight line. On a manual clock it advances the time, and otherwise waits for it.
private struct Stroke {
  static let durations: ClosedRange<Double> = 0...60
  static let defaultDuration: Double = 0.2
  private static let samplesPerSecond: Double = 100
  private static let microsecondsPerSecond: Double = 1e6

  let connection: Connection
  let output: String?
  /// The real time up to which it has waited. Nil while the clock may be a manual one.
  private var realTime: Double?

  init(connection: Connection, output: String?) {
    self.connection = connection
    self.output = output
  }

  mutating func move(from start: Point, to end: Point, in duration: Double, restingFor rest: Double) throws {
    let steps = max(Int((duration * Self.samplesPerSecond).rounded()), 1)
    try touch(.down, at: start)
    for step in 1...steps {
      try wait(duration / Double(steps))
      try touch(.move, at: start + (end - start) * Double(step) / Double(steps))
    }
    if rest > 0 { try wait(rest) }
    try touch(.up, at: end)
  }

  private func touch(_ phase: TouchPhase, at point: Point) throws {
    try connection.call("touch", JSONObject(given: ["phase": phase.json, "point": point.json, "output": output?.json]))
  }

  private mutating func wait(_ seconds: Double) throws {
    if realTime == nil, (try? connection.call("advance", ["seconds": seconds.json])) != nil { return }
    let deadline = (realTime ?? monotonicTime()) + seconds
    realTime = deadline
    usleep(UInt32(max(deadline - monotonicTime(), 0) * Self.microsecondsPerSecond))
  }
}
