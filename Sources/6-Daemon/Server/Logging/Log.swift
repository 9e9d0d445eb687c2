import Platform
import Synchronization
import Wire

/// The daemon's log. Any thread may write to it, and none waits: a journal or a pipe can block for minutes.
final class Log: Sendable {
  enum Format: String, CaseIterable, Sendable {
    case auto, text, json
  }

  private static let backlogLimit = 16384

  private let queue: SerialQueue
  private let format: Lock<Format>
  private let dropped = Atomic(0)

  init(format: Format) throws {
    self.format = Lock(format)
    queue = try SerialQueue(name: "lamina-log")
  }

  func use(_ format: Format) { self.format.withLock { $0 = format } }

  func info(_ event: String, _ message: String, _ fields: JSONObject = [:]) {
    write(LogRecord(level: .info, event: event, message: message, fields: fields))
  }

  func warning(_ event: String, _ message: String, _ fields: JSONObject = [:]) {
    write(LogRecord(level: .warning, event: event, message: message, fields: fields))
  }

  func error(_ event: String, _ message: String, _ fields: JSONObject = [:]) {
    write(LogRecord(level: .error, event: event, message: message, fields: fields))
  }

  func write(_ record: LogRecord) {
    guard queue.backlog < Self.backlogLimit else {
      dropped.add(1, ordering: .relaxed)
      return
    }
    let format = format.withLock { $0 }
    queue.run { [self] in
      Self.emit(record, as: format)
      guard case let count = dropped.exchange(0, ordering: .relaxed), count > 0 else { return }
      let message = "\(count) log records were dropped because the log is read too slowly"
      Self.emit(.init(level: .warning, event: "dropped", message: message, fields: ["count": JSON(count)]), as: format)
    }
  }

  /// Gives the last records a moment to get out before the process ends.
  func flush() { queue.drain(within: 2) }

  private static func emit(_ record: LogRecord, as format: Format) {
    if format == .auto, Systemd.ownsStandardError, Systemd.sendToJournal(record.journalFields) { return }
    StandardStream.error.write(line: format == .json ? record.jsonLine : record.textLine)
  }
}
