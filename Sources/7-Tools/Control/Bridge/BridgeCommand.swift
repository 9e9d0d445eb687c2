import Glibc
import Wire

extension Command {
  static let bridge: Command = Command(
    "bridge", "", "join the daemon to an MQTT broker, as one device of a fleet",
    options: [.bridgeConfig, .broker, .device, .group], example: "--broker mqtts://mqtt.example.org --group lobby"
  ) { invocation in
    let settings = try BridgeSettings(invocation)
    // A write to a broker that has gone must fail, and not end the process.
    signal(SIGPIPE, SIG_IGN)
    try Bridge(settings, socket: invocation[.socket]).run()
  }
}

extension BridgeSettings {
  /// The options override the file.
  init(_ invocation: Invocation) throws {
    guard invocation.has(.bridgeConfig) || invocation.has(.broker) else {
      throw Failure.usage("give --config FILE, or --broker URL")
    }
    let path = invocation[.bridgeConfig]
    let file = try path.map { try JSONFile(path: $0) }
    let groups = invocation.all(.group)
    let overrides = JSONObject(given: [
      "broker": invocation[.broker]?.json, "device": invocation[.device]?.json,
      "groups": groups.isEmpty ? nil : groups.json,
    ])
    do {
      var members = try file?.json.asObject() ?? [:]
      for (key, value) in overrides.members { members[key] = value }
      try self.init(.object(members), folder: path?.folder ?? "")
    } catch let error as RequestError {
      let isAboutOption = overrides.members.contains { error.path.first == .key($0.key) }
      guard let file, !isAboutOption else { throw Failure.usage(error.description) }
      throw file.locate(error)
    }
  }
}

extension Option {
  fileprivate static let bridgeConfig: Option = Option("config", "FILE", "the bridge's settings, with any credentials")
  fileprivate static let broker: Option = Option("broker", "URL", "mqtts://HOST[:PORT], or mqtt:// without TLS")
  fileprivate static let device: Option = Option("device", "NAME", "this device's name (default: the host name)")
  fileprivate static let group: Option = Option("group", "NAME", "a group that it belongs to; may be repeated")
}
