import Wire

/// One line of the log. Its message and values may hold text from clients; `event` and the field names never do.
struct LogRecord: Sendable {
  enum Level: String, Sendable {
    case error, warning, info

    /// As in syslog.
    var priority: Int {
      switch self {
      case .error: 3
      case .warning: 4
      case .info: 6
      }
    }
  }

  var level: Level
  var event: String
  var message: String
  var fields: JSONObject = [:]

  var textLine: String { "\(level.rawValue): \(message.printable)" }

  var jsonLine: String {
    let isFrame = event == "frame"
    let prose: [JSONObject.Member] = isFrame ? [] : [("level", .string(level.rawValue)), ("message", .string(message))]
    return JSON.object(JSONObject([("event", .string(event))] + prose + fields.members)).text.printable
  }

  /// `renderMs` becomes `LAMINA_RENDER_MS`.
  var journalFields: [String] {
    let own = ["MESSAGE=\(message.printable)", "PRIORITY=\(level.priority)", "LAMINA_EVENT=\(event)"]
    return own
      + fields.members.map { name, value in
        let upper = name.map { $0.isUppercase ? "_\($0)" : $0.uppercased() }.joined()
        return "LAMINA_\(upper)=\((value.string ?? value.text).printable)"
      }
  }
}
