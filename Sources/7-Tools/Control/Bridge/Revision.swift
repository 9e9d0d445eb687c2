import Wire

/// One message of a retained topic, and what the daemon has made of it.
final class Revision {
  let topic: String
  let payload: [UInt8]
  /// Nil for an asset.
  private let file: JSONFile?
  /// About how many bytes of memory it takes.
  let cost: Int

  /// Whether a daemon has ever taken it.
  var wasAccepted: Bool = false
  /// Why the daemon did not take it at the last attempt.
  var refusal: RequestError?

  /// Refuses a message that would take more than `room` bytes, before it is parsed.
  init(topic: String, payload: [UInt8], subject: Subject, room: Int) throws {
    self.topic = topic
    self.payload = payload
    let text = subject.scene == nil ? nil : SourceText(name: "message", bytes: payload)
    cost = payload.count + (text.map { $0.bytes.count + $0.readingCost } ?? 0)
    guard cost <= room else { throw RequestError.bridgeMemory }
    do {
      file = try text.map { text throws(SourceError) in try JSONFile(text) }
    } catch {
      let hint = if case .variable = subject { "; a variable's value is JSON, so text needs quotes" } else { "" }
      throw RequestError(.parseError, "\(error.message) (line \(error.line ?? 1), column \(error.column ?? 1))\(hint)")
    }
    if json.isNull, file != nil {
      throw RequestError(.invalidValue, "null is no value; an empty message clears the topic")
    }
  }

  var json: JSON { file?.json ?? .null }
}

extension SourceText {
  var readingCost: Int { bytes.withUnsafeBytes(JSON.readingCost) }
}

extension RequestError {
  static let bridgeMemory: RequestError = RequestError(
    .limitExceeded, "the message does not fit into the bridge's memory, which the setting memoryMiB limits")
}
