/// Events waiting for the render loop. Once it has grown to its working size it no longer allocates.
final class EventQueue {
  private var events: [DisplayEvent] = []

  func send(_ event: DisplayEvent) { events.append(event) }
  func next() -> DisplayEvent? { events.isEmpty ? nil : events.removeFirst() }

  /// Replaces a lost GL context and reports how that went. Returns whether there is a context again.
  func replace(context replace: () throws(DisplayError) -> Void) -> Bool {
    do {
      try replace()
    } catch {
      send(.failed("the GL context was lost, and making a new one failed: \(error)"))
      return false
    }
    send(.log(.warning, "the GL context was lost; drawing everything again with a new one"))
    send(.contextReplaced)
    return true
  }
}
