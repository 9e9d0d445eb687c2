import LaminaClient
import Wire

/// What is known about the machine, in the form that `doctor --json` prints.
struct Survey {
  var facts: JSONObject

  subscript(key: String) -> JSON { facts[key] ?? .null }

  var cards: [JSON] { self["cards"].items }
  /// The one that the daemon would use.
  var chosenCard: JSON? { cards.first { $0["path"] == self["card"]["path"] } }
  var isHeadless: Bool { self["config"]["backend"] == "headless" }
}

extension Survey {
  /// Drivers run only in a child process, so this works without GL, and survives their crashes.
  init(config: String, timeout: Double) throws {
    facts = ["system": SystemFacts.system, "devices": SystemFacts.devices, "backlights": SystemFacts.backlights]
    facts["configFile"] = config.json
    let probe = try Child(flags: ["--probe", "--config", config], timeLimit: timeout)
    probe.waitForEnd()
    take(probe.log, ending: probe.ending)
  }

  /// Takes in the lines that `laminad --probe` printed, among which may be a driver's own messages.
  mutating func take(_ lines: [JSON], ending: Child.Ending?) {
    for (key, value) in lines.flatMap({ $0.object?.members ?? [] }) { facts[key] = value }
    let step = facts["step"]
    facts["step"] = nil
    facts["messages"] = .array(lines.filter { $0.string != nil })
    guard let ending, ending != .exited(status: 0) else { return }
    facts["probeFailure"] = ["step": step ?? "start", "ending": ending.text.json]
  }
}

extension JSON {
  var items: [JSON] { array ?? [] }

  func list(_ key: String) -> [JSON] { self[key]?.items ?? [] }
  func texts(_ key: String) -> [String] { list(key).map(\.brief) }
  func isTrue(_ key: String) -> Bool { self[key] == true }

  /// The connectors with a monitor, if this describes a card.
  var monitors: [JSON] { list("connectors").filter { $0.isTrue("hasMonitor") } }
}
