import Display
import Geometry
import Wire

extension Settings {
  /// Reads `lamina.conf`. Its relative paths start from its own folder.
  init(config source: SourceText) throws {
    self.init()
    let folder = source.name.lastIndex(of: "/").map { String(source.name[...$0]) } ?? ""
    var firstLines: [[String]: Int] = [:]
    var line = 0
    do {
      for block in try INIFile(source).sections {
        line = block.line
        let section = try Section(title: block.title)
        if case .output(let name) = section {
          display.settings.outputs.merge([name: OutputSettings()]) { old, _ in old }
        }
        for entry in block.entries {
          line = entry.line
          let key = try section.key(spelled: entry.key)
          if let first = firstLines.updateValue(line, forKey: ["\(section)", key]), !section.repeats(key) {
            throw Failure("\(key.quoted) is already set on line \(first)")
          }
          if entry.value.isEmpty { continue }
          try at(.key(key)) { try set(key, in: section, to: OptionValue(text: entry.value, folder: folder)) }
        }
      }
    } catch let error where !(error is SourceError) {
      throw SourceError(file: source.name, line: line, message: "\(error)")
    }
  }

  private mutating func set(_ key: String, in section: Section, to value: OptionValue) throws {
    switch section {
    case .daemon:
      for option in Option.all where option.name == key { try option.apply(&self, value) }
    case .limits:
      for limit in DaemonLimits.all where limit.name == key {
        let isDefault = value.text.lowercased() == "auto"
        limits[keyPath: limit.path] = isDefault ? DaemonLimits()[keyPath: limit.path] : try value.count(in: limit.range)
      }
    case .output(let name):
      try display.settings.outputs[name]?.set(key, to: value)
    }
  }
}

private enum Section {
  case daemon, limits
  case output(String)

  init(title: String) throws {
    let word = title.prefix { !$0.isWhitespace }
    let name = title.dropFirst(word.count).trimmed.unquoted
    switch (word.lowercased(), name.isEmpty) {
    case ("daemon", true): self = .daemon
    case ("limits", true): self = .limits
    case ("output", false): self = .output(name.uppercased())
    case ("output", true): throw Failure("this section needs an output's name, as in [output HDMI-A-1]")
    default: throw RequestError.unknown("section", title, among: ["daemon", "limits", "output NAME"])
    }
  }

  private var keys: [String] {
    switch self {
    case .daemon: Option.all.map(\.name)
    case .limits: DaemonLimits.all.map(\.name)
    case .output: ["mode", "scale", "rotation", "viewport", "backlight"]
    }
  }

  func repeats(_ key: String) -> Bool { Option.all.contains { $0.name == key && $0.list != nil } }

  /// `log-format`, `log_format` and `LogFormat` are the same key.
  func key(spelled typed: String) throws -> String {
    func plain(_ text: String) -> String { text.lowercased().filter { !"-_ ".contains($0) } }
    guard let key = keys.first(where: { plain($0) == plain(typed) }) else {
      throw RequestError.unknown("key", typed, among: keys)
    }
    return key
  }
}

extension OutputSettings {
  fileprivate mutating func set(_ key: String, to value: OptionValue) throws {
    switch key {
    case "mode":
      guard let choice = ModeChoice(value.text) else {
        throw value.mismatch("current, preferred, off, or a size such as 1920x1080 or 1920x1080@60")
      }
      mode = choice
    case "scale": scale = try value.number(in: 0.25...16)
    case "rotation": rotation = try value.rotation()
    case "viewport": viewport = try value.viewport()
    default: backlight = value.text
    }
  }
}

extension OptionValue {
  /// No wall has more tiles on a side.
  private static let mostTiles: Double = 256
  /// Thirds that were rounded up still count as inside.
  private static let roundingSlack: Double = 0.01

  /// Four numbers or fractions, such as `1/3 0 1/3 1`.
  fileprivate func viewport() throws -> Rect {
    let numbers: [Double] = text.split { $0.isWhitespace || $0 == "," }.map { word in
      let terms = word.split(separator: "/", maxSplits: 1, omittingEmptySubsequences: false).map { Double($0) ?? .nan }
      return terms.count == 2 ? terms[0] / terms[1] : terms[0]
    }
    guard numbers.count == 4, numbers.allSatisfy((0...1).contains) else {
      throw mismatch("X Y W H as four numbers from 0 to 1, such as 0.5 0 0.5 1 or 1/3 0 1/3 1")
    }
    let part = Rect(origin: Point(numbers[0], numbers[1]), size: Size(numbers[2], numbers[3]))
    guard min(part.width, part.height) >= 1 / Self.mostTiles, max(part.maxX, part.maxY) <= 1 + Self.roundingSlack else {
      throw mismatch("a rectangle X Y W H inside the unit square, with sides of at least 1/\(Int(Self.mostTiles))")
    }
    return part
  }
}
