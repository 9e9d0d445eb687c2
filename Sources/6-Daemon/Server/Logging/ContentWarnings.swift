import Layers
import Wire

/// Logs once what each file uses that is not drawn.
final class ContentWarnings {
  /// When so many are known they are all forgotten, so that a stream of new files takes no more memory.
  private static let mostKnown: Int = 4096

  private let log: ClientWarnings
  private var known: Set<Int> = []

  init(log: Log) { self.log = ClientWarnings(log: log) }

  func note(_ warnings: [ContentWarning]) {
    for warning in warnings {
      if known.count >= Self.mostKnown { known.removeAll() }
      if known.insert(warning.hashValue).inserted {
        log.warn("content", warning.text, ["asset": .string(warning.name)])
      }
    }
  }
}
