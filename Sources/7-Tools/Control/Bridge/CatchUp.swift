import Platform

/// Tells when a new connection has had all its retained messages, which MQTT itself does not say.
///
/// The bridge publishes a marker to itself after it has subscribed, and the broker queues that behind them. A broker
/// whose queue is too short for them drops the marker too.
struct CatchUp {
  /// Seconds without a new topic, after the marker, for a broker that does not keep this order strictly.
  private static let settlingTime: Double = 0.3
  /// Seconds without a new topic after which the topics are used, although the marker has not come.
  private static let patience: Double = 5

  /// What the device last told the broker. Empty if the broker has lost that, and with it the other topics.
  var inventory: Inventory = Inventory()
  /// While this is true the daemon is left alone, or a group's scene could show for a moment in place of the device's.
  private(set) var isHolding: Bool = true
  private var hasMarker: Bool = false
  private var lastProgress: Double = monotonicTime()

  /// When `checkTime` is next needed.
  var deadline: Double? { isHolding ? lastProgress + (hasMarker ? Self.settlingTime : Self.patience) : nil }

  /// Whether a topic that has not come is known to be absent.
  var isComplete: Bool { hasMarker && !isHolding }

  mutating func checkTime() { isHolding = deadline.map { monotonicTime() < $0 } ?? false }

  mutating func noteNewTopic() { lastProgress = monotonicTime() }

  mutating func noteMarker() {
    hasMarker = true
    isHolding = true
    lastProgress = monotonicTime()
  }
}
