import Wire

/// A parsed command line. Options may come anywhere before `--`.
struct Invocation {
  private(set) var command: Command?
  private(set) var operands: [String] = []
  private var given: [String: [String]] = [:]

  init(_ arguments: [String]) throws {
    var rest = arguments[...]
    var takesOptions = true
    while let word = rest.popFirst() {
      if takesOptions, word == "--" {
        takesOptions = false
      } else if takesOptions, Self.isOption(word) {
        try readOption(word, rest: &rest)
      } else if command != nil {
        operands.append(word)
      } else if word == "help" {
        given[Option.help.name] = [""]
      } else {
        command = Command.all.first { $0.name == word }
        if command == nil { throw Self.unknown("command", word, among: Command.all.map(\.name)) }
      }
    }
  }

  var knownOptions: [Option] { (command?.options ?? []) + Option.global }

  func checkOperands(of command: Command) throws {
    let usage = "usage: laminactl \(command.synopsis)"
    if operands.count < command.requiredOperands, let name = command.operandName(at: operands.count) {
      throw Failure.usage("\(name) is missing; \(usage)")
    }
    if let extra = operands.indices.first(where: { command.operandName(at: $0) == nil }) {
      throw Failure.usage("\(operands[extra].quoted) is one word too many; \(usage)")
    }
  }

  func has(_ option: Option) -> Bool { given[option.name] != nil }
  func all(_ option: Option) -> [String] { given[option.name] ?? [] }
  subscript(option: Option) -> String? { all(option).last }

  func operand(_ index: Int) -> String? { operands.dropFirst(index).first }

  /// Reads an option's value as the protocol would, so that errors are worded alike.
  func value<Value>(_ option: Option, _ read: (JSON) throws -> Value) throws -> Value? {
    try self[option].map { text in try Self.read(text, as: "--\(option.name)", read) }
  }

  func operand<Value>(_ index: Int, _ read: (JSON) throws -> Value) throws -> Value {
    try Self.read(operands[index], as: command?.operandName(at: index) ?? "", read)
  }

  func number(_ option: Option, in range: ClosedRange<Double>) throws -> Double? {
    try value(option) { try $0.asNumber(in: range) }
  }

  func integer(_ option: Option, in range: ClosedRange<Int>) throws -> Int? {
    try value(option) { try $0.asInteger(in: range) }
  }

  private static func read<Value>(_ text: String, as name: String, _ read: (JSON) throws -> Value) throws -> Value {
    do {
      return try read(JSON(word: text))
    } catch let error as RequestError {
      throw Failure.usage("\(name): \(error.message)")
    }
  }

  /// A lone dash and a negative number are operands.
  static func isOption(_ word: String) -> Bool {
    word.hasPrefix("-") && word.dropFirst().first.map { !$0.isNumber && $0 != "." } == true
  }

  private mutating func readOption(_ word: String, rest: inout ArraySlice<String>) throws {
    let parts = word.split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false).map(String.init)
    guard let option = option(spelled: parts[0]) else {
      throw Self.unknown("option", parts[0], among: knownOptions.map { "--\($0.name)" })
    }
    if option.value == nil, parts.count == 2 { throw Failure.usage("\(parts[0]) takes no value") }
    guard let value = option.value == nil ? "" : parts.dropFirst().first ?? rest.popFirst() else {
      throw Failure.usage("\(parts[0]) needs a value: \(parts[0]) \(option.value ?? "")")
    }
    given[option.name, default: []].append(value)
  }

  func option(spelled word: String) -> Option? {
    knownOptions.first { word == "--\($0.name)" || word == $0.letter.map { "-\($0)" } }
  }

  private static func unknown(_ what: String, _ word: String, among known: [String]) -> Failure {
    let message = RequestError.unknown(what, word, among: known).message
    return .usage(message.contains(";") ? message : "\(message); see laminactl --help")
  }
}
