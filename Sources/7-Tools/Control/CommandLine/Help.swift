enum Help {
  static var overview: String {
    let commands = Command.groups.flatMap {
      [["\n\($0.title):"]] + $0.commands.map { ["  \($0.synopsis)", $0.summary] }
    }
    let statuses = ExitStatus.allCases.map { ["  \($0.rawValue)", $0.meaning] }
    return """
      Usage: laminactl [OPTION]... COMMAND [ARGUMENT]...
      Change, inspect and measure what laminad shows.
      \(Table(rows: commands).text)

      Options:
      \(describe(Option.global))

      \(values)

      Exit status:
      \(Table(rows: statuses).text)
      """
  }

  static func text(for command: Command) -> String {
    let parts: [String?] = [
      "Usage: laminactl \(command.synopsis) [OPTION]...\n\(command.summary.prefix(1).uppercased())"
        + "\(command.summary.dropFirst()).",
      "Options:\n" + describe(command.options + Option.global.filter { $0 != .version }),
      command.operands.contains("=") ? values : nil,
      command.example.map { "Example:\n  laminactl \(command.name) \($0)" },
    ]
    return parts.compactMap { $0 }.joined(separator: "\n\n")
  }

  private static let values: String =
    "A VALUE is JSON, a list such as 10,20 or red,blue, or else a string. null restores the default."

  private static func describe(_ options: [Option]) -> String {
    let rows = options.map { option in
      let letter = option.letter.map { "-\($0)," } ?? "   "
      return ["  \(letter) --\(option.name)\(option.value.map { " \($0)" } ?? "")", option.help]
    }
    return Table(rows: rows).text
  }
}
