import Platform

/// An MQTT 5 client that keeps connecting to its broker, on a thread of its own, for as long as the process runs.
/// The broker keeps no session for it, so each connection gets the retained messages and no other old ones.
public final class MQTTClient: Sendable {
  /// Seconds between attempts to connect. The pause doubles, until a connection outlasts the longest.
  private static let firstPause: Double = 0.25
  private static let longestPause: Double = 10
  /// While the events that nobody has taken are larger than this, nothing more is read from the broker.
  private static let mostInboxBytes: Int = 8 << 20
  private static let fullInboxPause: Double = 0.01

  private struct Inbox {
    var events: ArraySlice<MQTTEvent> = []
    var bytes: Int = 0
  }

  private let inbox: Lock<Inbox> = Lock(Inbox())
  private let wakeup: Wakeup
  /// Nil while there is no connection.
  private let session: Lock<Session?> = Lock(nil)

  public init(_ options: MQTTOptions) throws {
    let library: LibMosquitto
    do {
      library = try LibMosquitto()
    } catch {
      throw MQTTError("MQTT needs the package libmosquitto1 (\(error.reason))")
    }
    wakeup = try Wakeup()
    _ = try NamedThread(name: "mqtt") { [self] in keepConnecting(with: library, options) }
  }

  /// Readable while `nextEvent` may have something.
  public var descriptor: Int32 { wakeup.descriptor }

  public func nextEvent() -> MQTTEvent? {
    inbox.withLock { inbox in
      guard let event = inbox.events.first else {
        wakeup.clear()
        return nil
      }
      // The slice would keep the payload alive until all later events have been taken too.
      inbox.events[inbox.events.startIndex] = .connected
      inbox.events.removeFirst()
      inbox.bytes -= event.footprint
      return event
    }
  }

  /// Queues a message, and never blocks. Nothing is kept for a later connection.
  public func publish(_ message: MQTTMessage) throws(MQTTError) {
    guard let current = session.withLock({ $0 }) else { throw MQTTError("the broker is away") }
    try current.publish(message)
  }

  private func keepConnecting(with library: LibMosquitto, _ options: MQTTOptions) {
    var pause = Self.firstPause
    while true {
      var connectionTime = Double.infinity
      let reason = Session(library: library, options: options) { [self] current, event in
        if case .connected = event {
          connectionTime = monotonicTime()
          session.withLock { $0 = current }
        }
        deliver(event)
      }.run()
      session.withLock { $0 = nil }
      deliver(.disconnected(reason: reason))
      if monotonicTime() - connectionTime > Self.longestPause { pause = Self.firstPause }
      // At random, so that a fleet does not come back all at once.
      sleep(seconds: .random(in: pause / 2...pause))
      pause = min(2 * pause, Self.longestPause)
    }
  }

  private func deliver(_ event: MQTTEvent) {
    inbox.withLock { inbox in
      inbox.events.append(event)
      inbox.bytes += event.footprint
      wakeup.signal()
    }
    while inbox.withLock({ $0.bytes > Self.mostInboxBytes }) { sleep(seconds: Self.fullInboxPause) }
  }
}

extension MQTTEvent {
  /// About how many bytes of memory it takes.
  fileprivate var footprint: Int {
    let overhead = 256
    guard case .message(let message) = self else { return overhead }
    return overhead + message.topic.utf8.count + message.payload.count
  }
}
