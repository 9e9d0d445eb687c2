/// One entry of a layer's `schedule`.
public struct Period: Sendable {
  public enum Bound: Sendable {
    /// Seconds since midnight, on the zone's clocks.
    case timeOfDay(Double)
    case date(UnixTime)
  }

  public enum Weekday: String, CaseIterable, Sendable { case mon, tue, wed, thu, fri, sat, sun }

  /// 1970 began on a Thursday.
  private static let firstWeekday: Double = 3

  private var start: UnixTime = -.infinity
  private var end: UnixTime = .infinity
  private var opening: Double = 0
  private var closing: Double = Calendar.secondsPerDay
  /// The days on which the hours open. Hours that span midnight last into the next day.
  private let days: Set<Weekday>
  private let zone: TimeZone

  public init(from: Bound?, until: Bound?, days: Set<Weekday>, zone: TimeZone) {
    self.days = days
    self.zone = zone
    switch from {
    case .timeOfDay(let seconds): opening = seconds
    case .date(let date): start = date
    case nil: break
    }
    switch until {
    case .timeOfDay(let seconds): closing = seconds
    case .date(let date): end = date
    case nil: break
    }
  }

  public func contains(_ date: UnixTime) -> Bool {
    guard date >= start, date < end else { return false }
    let (day, time) = Self.split(date + zone.offset(at: date))
    guard closing <= opening else { return time >= opening && time < closing && opens(on: day) }
    return (time >= opening && opens(on: day)) || (time < closing && opens(on: day - 1))
  }

  /// The next moment at which `contains` may change.
  public func nextBoundary(after date: UnixTime) -> UnixTime {
    guard date < end, date < Calendar.range.upperBound else { return .infinity }
    guard date >= start else { return start }
    let isAllDay = opening == 0 && closing == Calendar.secondsPerDay
    guard !isAllDay || days.count < Weekday.allCases.count else { return end }
    let second = date.rounded(.down)
    let time = Self.split(second + zone.offset(at: second)).time
    let wait = [opening, closing].map { $0 > time ? $0 - time : $0 - time + Calendar.secondsPerDay }.min() ?? 0
    return min(end, firstChangeOfOffset(after: second, by: second + wait))
  }

  /// Summer time moves the clocks, and with them every boundary. Returns `limit` if they do not move before it.
  private func firstChangeOfOffset(after date: UnixTime, by limit: UnixTime) -> UnixTime {
    let offset = zone.offset(at: date)
    guard zone.offset(at: limit) != offset else { return limit }
    var same = date
    var different = limit
    while different - same > 1 {
      let middle = ((same + different) / 2).rounded(.down)
      if zone.offset(at: middle) == offset { same = middle } else { different = middle }
    }
    return different
  }

  private func opens(on day: Double) -> Bool {
    let week = Double(Weekday.allCases.count)
    let weeks = ((day + Self.firstWeekday) / week).rounded(.down)
    return days.contains(Weekday.allCases[Int(day + Self.firstWeekday - weeks * week)])
  }

  private static func split(_ local: Double) -> (day: Double, time: Double) {
    let day = (local / Calendar.secondsPerDay).rounded(.down)
    return (day, local - day * Calendar.secondsPerDay)
  }
}
