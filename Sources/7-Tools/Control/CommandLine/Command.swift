/// `--name`, `--name VALUE` or `--name=VALUE`.
struct Option: Equatable, Sendable {
  let name: String
  /// What the help calls its value; nil for a switch.
  let value: String?
  let help: String
  let letter: Character?

  init(_ name: String, letter: Character? = nil, _ help: String) { self.init(name, nil, letter: letter, help) }

  init(_ name: String, _ value: String?, letter: Character? = nil, _ help: String) {
    self.name = name
    self.value = value
    self.letter = letter
    self.help = help
  }

  static let socket: Option = Option(
    "socket", "PATH", "the daemon's socket (default: $LAMINA_SOCKET, yours, the system's)")
  static let scene: Option = Option("scene", "NAME", letter: "s", "the scene (default: main)")
  static let json: Option = Option("json", letter: "j", "print JSON, for scripts")
  static let help: Option = Option("help", letter: "h", "explain laminactl, or one command")
  static let version: Option = Option("version", "print the version")
  static let global: [Option] = [.socket, .scene, .json, .help, .version]

  static let output: Option = Option("output", "NAME", "the output (default: the first)")
  static let count: Option = Option("count", "N", letter: "n", "end after N")
  /// Large enough for any run, and exact as a JSON number.
  static let countRange: ClosedRange<Int> = 1...1 << 50

  static func outputFile(_ help: String) -> Option { Option("out", "FILE", letter: "o", help) }
}

/// One command of `laminactl`. Parsing, help and completion are all derived from these declarations.
struct Command: Sendable {
  let name: String
  /// Such as `ID [KEYPATH]`. Brackets mark what is optional, and dots what may repeat.
  let operands: String
  let summary: String
  let options: [Option]
  let example: String?
  let run: @Sendable (Invocation) throws -> Void

  init(
    _ name: String, _ operands: String, _ summary: String, options: [Option] = [], example: String? = nil,
    run: @escaping @Sendable (Invocation) throws -> Void
  ) {
    self.name = name
    self.operands = operands
    self.summary = summary
    self.options = options
    self.example = example
    self.run = run
  }

  static let groups: [(title: String, commands: [Command])] = [
    ("Scene files", [.apply, .check, .render, .dump, .importLottie, .schema]),
    (
      "Layers",
      [.add, .set, .animate, .stop, .move, .remove, .splice, .reveal, .focus, .control, .behave, .commit, .asset]
    ),
    ("Queries", [.get, .tree, .hit, .visibility, .measure, .info, .windows, .events]),
    ("The screen", [.snapshot, .view, .touch, .swipe, .key, .type, .output, .doctor]),
    ("Frame timings", [.stats, .top, .trace, .report]),
    ("Anything else", [.bridge, .call, .complete]),
  ]
  static let all: [Command] = groups.flatMap(\.commands)

  var synopsis: String { operands.isEmpty ? name : "\(name) \(operands)" }

  /// The name of the operand at `index`, without brackets and dots; nil if there is no room for one.
  func operandName(at index: Int) -> String? {
    let words = operands.split(separator: " ")
    guard let word = index < words.count ? words[index] : words.last, index < words.count || word.contains(".")
    else { return nil }
    return String(word.filter { !"[].".contains($0) })
  }

  var requiredOperands: Int { operands.split(separator: " ").count { !$0.hasPrefix("[") } }
}
