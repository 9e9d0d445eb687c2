import Wire

extension Command {
  static let complete: Command = Command(
    "complete", "[WORD...]", "list what may follow these words, for a shell's completion", example: "-- set ca"
  ) { invocation in
    for word in Completion.candidates(for: invocation.operands) { try Console.print(word.printable) }
  }
}

enum Completion {
  /// `words` is the command line up to the cursor. File names are left to the shell.
  static func candidates(for words: [String]) -> [String] {
    let typed = words.last ?? ""
    return choices(after: Array(words.dropLast()), typed: typed).filter { $0.hasPrefix(typed) }.sorted()
  }

  private static func choices(after words: [String], typed: String) -> [String] {
    if let before = try? Invocation(Array(words.dropLast())), let option = words.last.flatMap(before.option),
      let value = option.value
    {
      return option == .scene ? scenes(before) : option == .output ? outputs(before) : choices(of: value, before)
    }
    guard let invocation = try? Invocation(words) else { return [] }
    if typed.hasPrefix("-") { return invocation.knownOptions.map { "--\($0.name)" } }
    guard let command = invocation.command else { return Command.all.map(\.name) }
    guard let operand = command.operandName(at: invocation.operands.count) else { return [] }
    return command.name == "add" && operand == "ID" ? [] : choices(of: operand, invocation)
  }

  private static func choices(of placeholder: String, _ invocation: Invocation) -> [String] {
    switch placeholder {
    case "ID": layers(in: ask(invocation, "dump")?["layer"] ?? .null)
    case "KEYPATH": properties(invocation)
    case "PROPERTY=VALUE": (properties(invocation) + ["mask", "actions"]).map { $0 + "=" }
    case "EVENT": EventList.kinds.map(\.rawValue)
    case "KEY" where invocation.command?.name == "key": KeyChord.common
    case "OUTPUT": outputs(invocation)
    default: placeholder.contains("|") ? placeholder.split(separator: "|").map(String.init) : []
    }
  }

  private static func ask(_ invocation: Invocation, _ method: String, _ params: JSONObject = [:]) -> JSON? {
    try? invocation.call(method, params)
  }

  private static func layers(in layer: JSON) -> [String] {
    [layer["id"]?.string].compactMap { $0 } + layer.children.flatMap(layers)
  }

  private static func properties(_ invocation: Invocation) -> [String] {
    let known = ask(invocation, "get", ["id": .string(invocation.operand(0) ?? "root")])
    return (known ?? ask(invocation, "get", ["id": "root"]))?["model"]?.object?.members.map(\.key) ?? []
  }

  private static func scenes(_ invocation: Invocation) -> [String] { ask(invocation, "info")?.sceneNames ?? [] }

  private static func outputs(_ invocation: Invocation) -> [String] {
    ask(invocation, "info")?["outputs"]?.array?.compactMap { $0["name"]?.string } ?? []
  }
}
