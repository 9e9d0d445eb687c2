import Platform
import Wire

/// The command line of `laminad`.
struct Arguments {
  enum Action: String, CaseIterable {
    case run, check, probe, help, version
  }

  static let systemConfig: String = "/etc/lamina/lamina.conf"

  private(set) var action: Action = .run
  private(set) var configPath: String?
  private var given: [(option: Option, value: OptionValue)] = []

  /// Bad values are found here too, so that they count as a misuse of the command.
  init(_ words: [String]) throws {
    var rest = words[...]
    while let word = rest.popFirst() {
      let parts = (word == "-h" ? "--help" : word).split(separator: "=", maxSplits: 1, omittingEmptySubsequences: false)
      let flag = String(parts[0])
      let action = Action.allCases.dropFirst().first { "--\($0)" == flag }
      let option = Option.all.first { "--\($0.name)" == flag }
      if let action {
        guard parts.count == 1 else { throw Failure("\(flag) takes no value") }
        self.action = action
      } else if option != nil || flag == "--config" {
        let value = parts.count == 2 ? String(parts[1]) : rest.first?.hasPrefix("--") == false ? rest.popFirst() : nil
        guard let value, !value.isEmpty else { throw Failure("\(flag) needs a value: \(option?.shape ?? "FILE")") }
        if let option { given.append((option, OptionValue(text: value))) } else { configPath = value }
      } else {
        guard word.hasPrefix("-") else { throw Failure("unexpected \(word.quoted); a scene file comes after --scene") }
        let names = Option.all.map(\.name) + ["config"] + Action.allCases.dropFirst().map(\.rawValue)
        throw RequestError.unknown("flag", flag, among: names.map { "--\($0)" })
      }
    }
    _ = try overriding(Settings())
    if action == .check, words.count == 1 { configPath = Self.systemConfig }
  }

  /// Reads the configuration file, if there is one, and lets the flags win.
  func settings() throws -> Settings {
    let configured = try configPath.map { try Settings(config: SourceText(path: $0, byteLimit: 1 << 20)) }
    var settings = try overriding(configured ?? Settings())
    if settings.renderer == nil, let name = environmentVariable("LAMINA_RENDERER"), !name.isEmpty {
      do {
        settings.renderer = try OptionValue(text: name).choice("renderer") as Settings.Renderer
      } catch {
        throw Failure("$LAMINA_RENDERER: \(error)")
      }
    }
    return settings
  }

  private func overriding(_ settings: Settings) throws -> Settings {
    var settings = settings
    for list in given.compactMap(\.option.list) { settings[keyPath: list] = [] }
    for (option, value) in given {
      do {
        try option.apply(&settings, value)
      } catch {
        throw Failure("--\(option.name): \(error)")
      }
    }
    return settings
  }

  static var help: String {
    let rows =
      [("--config FILE", "settings, such as \(systemConfig); flags win")]
      + Option.all.map { ("--\($0.name) \($0.shape)", $0.help) } + [
        ("--check", "validate the configuration and the scenes, then exit"),
        ("--probe", "describe the cards and drivers for laminactl doctor, then exit"),
        ("--version", "print the version"),
        ("--help", "print this"),
      ]
    let width = rows.map(\.0.count).max() ?? 0
    return """
      Usage: laminad [FLAG]...

      Shows animated layer trees on a display, as clients describe them over a Unix socket.

      \(rows.map { "  \($0)\(String(repeating: " ", count: width - $0.count))  \($1)" }.joined(separator: "\n"))

      The socket is --socket, else the one that systemd passes, else $LAMINA_SOCKET, else
      \(SocketPath.system) for root and $XDG_RUNTIME_DIR/lamina.sock for others.
      The renderer is --renderer, else $LAMINA_RENDERER, else auto.
      """
  }
}
