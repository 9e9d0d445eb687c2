import Wire

enum EventName: String, CaseIterable, Sendable {
  case presented, completed, animationStarted, animationStopped, frame, output, touch, gesture, scroll, key, contact,
    rest
  case settled, focus, text, later, visibility, media, surface
}

/// The events that a client has asked for.
struct Subscription {
  private static let longestSceneName: Int = 1024

  private let events: Set<EventName>
  /// Nil for a name that no scene can have, which is not worth its memory.
  private let scene: String?

  /// Nil for an empty list, which ends a subscription.
  init?(_ fields: Fields, scene: String) throws {
    self.scene = scene.utf8.count <= Self.longestSceneName ? scene : nil
    events = try fields.required("events") { json in
      if json == "all" { return Set(EventName.allCases) }
      guard json.array != nil else { throw json.mismatch("a list of event names, or \"all\"") }
      return Set(try json.asList { try $0.asChoice("event") })
    }
    if events.isEmpty { return nil }
  }

  var wantsAnimations: Bool { !events.isDisjoint(with: [.animationStarted, .animationStopped]) }

  /// An event of no scene reaches every subscriber to its name.
  func wants(_ event: EventName, of scene: String?) -> Bool {
    events.contains(event) && (scene == nil || self.scene == "*" || self.scene == scene)
  }
}
