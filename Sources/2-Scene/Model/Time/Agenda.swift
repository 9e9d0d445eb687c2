import Dates
import Layers

/// When the model next has to change by itself. Each moment may be too early, and is put right when it comes.
public struct Agenda: Sendable {
  /// Of the schedules.
  public internal(set) var nextBoundary: UnixTime = .infinity
  var pendingCount: Int = 0
  var lastSerial: Int = 0
  private var firstTime: Double = .infinity
  private var firstDate: UnixTime = .infinity

  /// When the first pending commit is due, on the daemon's clock.
  public func nextDueTime(epoch: UnixTime) -> Double { min(firstTime, firstDate - epoch) }

  mutating func note(_ pending: PendingCommit) {
    switch pending.due {
    case .time(let time, _): firstTime = min(firstTime, time)
    case .date(let date): firstDate = min(firstDate, date)
    }
  }

  mutating func forgetDueTimes() {
    firstTime = .infinity
    firstDate = .infinity
  }
}
