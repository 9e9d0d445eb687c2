import LaminaClient
import Wire

extension Command {
  static let events: Command = Command(
    "events", "[EVENT...]", "print events as they happen (default: all but frame, of every scene)",
    options: [.count], example: "gesture --count 1 --json"
  ) { invocation in
    let count = try invocation.integer(.count, in: Option.countRange) ?? .max
    let names =
      invocation.operands.isEmpty ? EventList.kinds.filter { $0 != .frame }.map(\.rawValue) : invocation.operands
    let connection = try invocation.connect()
    try connection.call(
      "subscribe", ["events": names == ["all"] ? "all" : names.json, "scene": (invocation[.scene] ?? "*").json])
    var shown = 0
    while shown < count {
      guard let event = try connection.nextEvent(until: nil) else { continue }
      try invocation.show(EventList.json(for: event)) { EventList.line(for: event) }
      shown += 1
    }
  }
}

enum EventList {
  static let kinds: [Event.Kind] = [
    .presented, .completed, .animationStarted, .animationStopped, .frame, .output, .touch, .gesture, .scroll, .key,
    .contact, .rest, .settled, .focus, .text, .later, .visibility, .media, .surface,
  ]

  /// One flat object, like a line of the daemon's JSON log.
  static func json(for event: Event) -> JSON {
    .object(JSONObject([("event", event.kind.rawValue.json)] + (event.params.object?.members ?? [])))
  }

  static func line(for event: Event) -> String {
    let place = [event.scene, event.id].compactMap { $0?.printable }.joined(separator: "/")
    let words = [
      event.time?.fixed(3) ?? "", event.kind.rawValue, place,
      event.params.assignments(without: ["time", "scene", "id"]),
    ]
    return words.filter { !$0.isEmpty }.joined(separator: "  ")
  }
}
