import Dates
import Memory
import Wire

/// The present, on the daemon's clock and on the wall clock.
public struct Instant: Sendable {
  /// Dates are large numbers. With this much added, the time that was worked out for a date does reach that date.
  private static let roundingAllowance: Double = 1e-4

  /// Seconds since the daemon's time began. Setting the system's clock does not change it.
  public var time: Double
  /// What the wall clock read at time 0, going by what it reads now.
  public var epoch: UnixTime

  public init(time: Double = 0, epoch: UnixTime = 0) {
    self.time = time
    self.epoch = epoch
  }

  public var date: UnixTime { epoch + time + Self.roundingAllowance }
}

/// What the op `later` asks for.
public struct Later: Sendable {
  /// Saved state gives both for an `after`, and the earlier one counts, since the wall clock may be wrong at a start.
  public var after: Double?
  public var date: UnixTime?
  /// The params of the commit. They are decoded again when it is due, because its layers may have changed by then.
  public let params: JSON
  /// The same as decoded now, to check it.
  public let commit: Commit

  public init(after: Double?, date: UnixTime?, params: JSON, commit: Commit) {
    self.after = after
    self.date = date
    self.params = params
    self.commit = commit
  }
}

/// A commit that waits for its time.
public final class PendingCommit: Sendable {
  public enum Due: Sendable {
    /// On the daemon's clock, with the wait that the client asked for.
    case time(Double, after: Double)
    case date(UnixTime)
  }

  public let scene: String
  public let key: String
  public let params: JSON
  public let due: Due
  /// Orders those that are due at the same time.
  public let serial: Int
  private let memory: Reservation

  public init(_ later: Later, scene: String, key: String, serial: Int, now: Instant) throws {
    let bytes = Footprint.pendingCommit + key.utf8.count + later.params.footprint
    memory = try MemoryBudget.shared.reserve(bytes, .lasting, for: "the pending commit")
    self.scene = scene
    self.key = key
    self.serial = serial
    params = later.params
    let date = later.date ?? .infinity
    due = later.after.map { .time(min(now.time + $0, date - now.epoch), after: $0) } ?? .date(date)
  }

  /// When it is due on the daemon's clock.
  public func time(epoch: UnixTime) -> Double {
    switch due {
    case .time(let time, _): time
    case .date(let date): date - epoch
    }
  }

  /// The op that brings it back from saved state.
  public func savedOp(epoch: UnixTime) -> JSONObject {
    var op: JSONObject = ["op": "later", "key": .string(key)]
    switch due {
    case .date(let date): op["at"] = .number(date)
    case .time(let time, let after):
      op["at"] = .number(min(epoch + time, Calendar.range.upperBound))
      op["after"] = .number(after)
    }
    op["ops"] = params["ops"]
    op["animation"] = params["animation"]
    return op
  }
}
