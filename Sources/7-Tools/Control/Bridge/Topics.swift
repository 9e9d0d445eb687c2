import MQTT
import Wire

/// What a retained topic describes. A device and its groups each have a topic for the same subject.
enum Subject: Hashable {
  case asset(String)
  case scene(String)
  case variable(String, scene: String)

  /// Nil for an asset.
  var scene: String? {
    switch self {
    case .asset: nil
    case .scene(let scene), .variable(_, let scene): scene
    }
  }
}

/// The names of one device's topics.
struct Topics {
  /// The last level of the topics that the device publishes.
  enum Outgoing: String {
    case status, inventory, sync, reply, error, frames, events
  }

  private static let longestTopic: Int = 1024
  private static let requestLevel: String = "request"

  let prefix: String
  let device: String
  let groups: [String]

  subscript(topic: Outgoing) -> String { "\(prefix)/devices/\(device)/\(topic.rawValue)" }

  /// Where the topics that the device follows begin, in their order of precedence.
  private var roots: [String] { ["\(prefix)/devices/\(device)/"] + groups.map { "\(prefix)/groups/\($0)/" } }

  var subscriptions: [MQTTSubscription] {
    let content = ["assets", "variables", "scenes"].flatMap { kind in roots.map { "\($0)\(kind)/#" } }
    let others = [self[.inventory], self[.sync]] + roots.map { $0 + Self.requestLevel }
    return others.map { MQTTSubscription($0, keepsRetainFlag: false) }
      + content.map { MQTTSubscription($0, keepsRetainFlag: true) }
  }

  func isRequest(_ topic: String) -> Bool { roots.contains { topic == $0 + Self.requestLevel } }

  /// The lowest rank wins.
  func rank(of topic: String) -> Int { roots.firstIndex { topic.utf8.starts(with: $0.utf8) } ?? .max }

  /// For a topic of any device or group.
  func subject(of topic: String) throws -> Subject {
    guard topic.utf8.count <= Self.longestTopic else {
      throw RequestError(.limitExceeded, "a topic may have at most \(Self.longestTopic) bytes")
    }
    // After the prefix come "devices" or "groups", and a name.
    let levels = topic.utf8.dropFirst(prefix.utf8.count + 1)
      .split(separator: UInt8(ascii: "/"), omittingEmptySubsequences: false)
      .dropFirst(2).map { String(decoding: $0, as: UTF8.self) }
    let names = Array(levels.dropFirst())
    switch (levels.first, names.contains("") ? 0 : names.count) {
    case ("assets", 1...): return .asset(names.joined(separator: "/"))
    case ("scenes", 1): return .scene(names[0])
    case ("variables", 2): return .variable(names[1], scene: names[0])
    default:
      throw RequestError(.invalidValue, "the topic must end in scenes/SCENE, variables/SCENE/NAME or assets/NAME")
    }
  }
}
