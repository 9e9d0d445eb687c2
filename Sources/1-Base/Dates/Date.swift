internal import CGLib
import Wire

/// A moment on the wall clock, in seconds since the start of 1970 in UTC.
public typealias UnixTime = Double

public enum Calendar {
  public static let secondsPerMinute: Double = 60
  public static let secondsPerHour: Double = 3600
  public static let secondsPerDay: Double = 86_400
  /// The years 1 to 9999, less a few days at each end, so that every zone can show every date.
  public static let range: ClosedRange<UnixTime> = -62_134_000_000...253_401_000_000
}

extension JSON {
  private static let dateForm: String = "a date such as \"2027-03-28T09:30:00+02:00\", or Unix seconds"
  private static let microsecondsPerSecond: Double = 1e6

  /// RFC 3339 text, or Unix seconds.
  public func asDate() throws -> UnixTime {
    if let number {
      guard Calendar.range.contains(number) else {
        throw RequestError(.invalidValue, "\(text) is no date: it must be seconds since 1970, and not milliseconds")
      }
      return number
    }
    guard let string else { throw mismatch(Self.dateForm) }
    guard !string.contains("\0"), let date = g_date_time_new_from_iso8601(string.uppercased(), nil) else {
      throw RequestError(.invalidValue, mismatch(Self.dateForm).message + "; it needs a real day, a time and an offset")
    }
    defer { g_date_time_unref(date) }
    let fraction = Double(g_date_time_get_microsecond(date)) / Self.microsecondsPerSecond
    return try (Double(g_date_time_to_unix(date)) + fraction).checked(in: Calendar.range)
  }
}
