import Engine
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
  /// The records that wait to be written.
  private let backlog = Atomic(0)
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

  func write(_ record: LogRecord) { enqueue(count: 1) { Self.emit(record, as: $0) } }

  /// JSON has no prose for a frame, so none is made, and its lines go out in one write.
  func write(frames: [FrameRecord]) {
    guard !frames.isEmpty else { return }
    enqueue(count: frames.count) { format in
      guard format != .json else {
        let lines = frames.map { LogRecord(level: .info, event: "frame", message: "", fields: $0.fields).jsonLine }
        return StandardStream.error.write(line: lines.joined(separator: "\n"))
      }
      for frame in frames { Self.emit(frame.logRecord, as: format) }
    }
  }

  /// Has `count` records written by `emit`, or drops them if too many are waiting.
  private func enqueue(count: Int, _ emit: @escaping @Sendable (Format) -> Void) {
    guard backlog.load(ordering: .relaxed) < Self.backlogLimit else {
      dropped.add(count, ordering: .relaxed)
      return
    }
    backlog.add(count, ordering: .relaxed)
    let format = format.withLock { $0 }
    queue.run { [self] in
      emit(format)
      backlog.subtract(count, ordering: .relaxed)
      guard case let lost = dropped.exchange(0, ordering: .relaxed), lost > 0 else { return }
      let message = "\(lost) log records were dropped because the log is read too slowly"
      Self.emit(.init(level: .warning, event: "dropped", message: message, fields: ["count": JSON(lost)]), as: format)
    }
  }

  /// Gives the last records a moment to get out before the process ends.
  func flush() { queue.drain(within: 2) }

  private static func emit(_ record: LogRecord, as format: Format) {
    if format == .auto, Systemd.ownsStandardError, Systemd.sendToJournal(record.journalFields) { return }
    StandardStream.error.write(line: format == .json ? record.jsonLine : record.textLine)
  }
}
