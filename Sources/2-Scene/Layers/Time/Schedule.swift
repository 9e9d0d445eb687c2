import Dates
import Wire

/// A layer's `schedule`: the periods in which it shows.
public final class Schedule: Equatable, Sendable {
  /// As the client wrote it.
  public let source: JSON
  private let periods: [Period]

  public init(_ periods: [Period], source: JSON) {
    self.periods = periods
    self.source = source
  }

  public var footprint: Int { source.footprint + periods.count * Footprint.object }

  public func contains(_ date: UnixTime) -> Bool { periods.contains { $0.contains(date) } }

  /// The next moment at which `contains` may change.
  public func nextBoundary(after date: UnixTime) -> UnixTime {
    periods.reduce(.infinity) { min($0, $1.nextBoundary(after: date)) }
  }

  public static func == (a: Schedule, b: Schedule) -> Bool { a === b || a.source == b.source }
}

extension LayerValues {
  public var schedule: Schedule? { if case .schedule(let schedule) = self[object: .schedule] { schedule } else { nil } }
}
