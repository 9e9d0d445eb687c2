import Platform
import Wire

/// Logs what clients can provoke, at a rate that leaves room in the log for everything else.
final class ClientWarnings {
  private static let burst = 100
  private static let seconds = 10.0
  private static let longestMessage = 1000

  private let log: Log
  private var windowStart = -Double.infinity
  private var count = 0

  init(log: Log) { self.log = log }

  func warn(_ event: String, _ message: String, about client: Connection? = nil, _ fields: JSONObject = [:]) {
    let now = monotonicTime()
    if now - windowStart >= Self.seconds {
      windowStart = now
      count = 0
    }
    count += 1
    if count <= Self.burst {
      var fields = fields
      fields["client"] = client.map { JSON($0.number) }
      let text = String(message.unicodeScalars.prefix(Self.longestMessage))
      log.warning(event, client.map { "client \($0.number): \(text)" } ?? text, fields)
    } else if count == Self.burst + 1 {
      log.warning("dropped", "clients cause too many warnings; more are left out for up to \(Self.seconds.brief) s")
    }
  }
}
