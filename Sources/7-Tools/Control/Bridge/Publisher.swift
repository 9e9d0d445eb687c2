import MQTT
import Wire

/// All that the bridge says: its messages to the broker, and its log.
final class Publisher {
  /// It bounds the memory of warnings that have been logged.
  private static let mostWarnings: Int = 100

  let topics: Topics
  private let client: MQTTClient
  private var isConnected: Bool = false
  /// What has been retained over the present connection.
  private var retained: [Topics.Outgoing: JSON] = [:]
  private var warnings: Set<String> = []

  init(client: MQTTClient, topics: Topics) {
    self.client = client
    self.topics = topics
  }

  func noteConnection(isUp: Bool) {
    isConnected = isUp
    retained = [:]
    if isUp { warnings = [] }
  }

  /// Returns why the message was dropped, if it was.
  @discardableResult
  func publish(_ payload: [UInt8], to topic: String, isRetained: Bool = false) -> MQTTError? {
    do {
      try client.publish(MQTTMessage(topic: topic, payload: payload, isRetained: isRetained))
      return nil
    } catch {
      if isConnected { warn("cannot publish to \(topic): \(error)") }
      return error
    }
  }

  func publish(_ json: JSON, to topic: String) { publish(Array(json.text.utf8), to: topic) }

  /// Publishes only a change. Returns false if that has to be tried again.
  func retain(_ json: JSON, as topic: Topics.Outgoing) -> Bool {
    guard json != retained[topic] else { return true }
    guard publish(Array(json.text.utf8), to: topics[topic], isRetained: true) == nil else { return false }
    retained[topic] = json
    return true
  }

  /// Tells the log and the broker about a bad message.
  func report(_ error: RequestError, about topic: String) {
    log("\(topic): \(error)")
    publish(["topic": topic.json, "error": error.json], to: topics[.error])
  }

  func log(_ message: String) { Console.note("laminactl: \(message)".printable) }

  /// Logs a lasting fault once for each connection.
  func warn(_ message: String) {
    if warnings.count >= Self.mostWarnings { warnings = [] }
    if warnings.insert(message).inserted { log(message) }
  }
}
