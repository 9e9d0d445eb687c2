import Wire

/// The wall clock as `strftime` text.
public struct ClockFormat: Sendable {
  /// In bytes.
  public static let longestFormat: Int = 256
  /// 20:48:48 UTC on Wednesday, 30 September 2026, whose names and numbers are as long as any.
  private static let wideDate: UnixTime = 1_790_801_328
  /// No field but the seconds and the minutes comes back to the same text within so many minutes.
  private static let strideMinutes: Double = 8 * 60
  /// Enough to reach the next day.
  private static let mostStrides: Int = 4

  private let format: String
  private let zone: TimeZone

  public init(_ format: String, zone: TimeZone) throws {
    guard format.utf8.count <= Self.longestFormat else {
      throw RequestError(.invalidValue, "a format may have at most \(Self.longestFormat) bytes")
    }
    self.format = format
    self.zone = zone
    // Unlike `strftime`, GLib has %f for the microseconds, and it drops a percent sign at the end.
    let isForeign = format.split(separator: "%%").contains { $0.contains("%f") || $0.hasSuffix("%") }
    guard !format.contains("\0"), !isForeign, zone.text(of: Self.wideDate, format: format) != nil else {
      throw RequestError(.invalidValue, "\(format.quoted) is no strftime format, such as \"%H:%M\" or \"%a %-d %b\"")
    }
  }

  /// A text of the usual length or more.
  public var sample: String { text(at: Self.wideDate - zone.offset(at: Self.wideDate)) }

  public func text(at date: UnixTime) -> String { zone.text(of: date, format: format) ?? "" }

  /// When the text next changes. If that is more than a day away, this is an earlier moment at which to ask again.
  public func nextChange(after date: UnixTime) -> UnixTime {
    guard date < Calendar.range.upperBound else { return .infinity }
    let present = text(at: date)
    let nextSecond = date.rounded(.down) + 1
    if text(at: nextSecond) != present { return nextSecond }
    func differs(atMinute minute: Double) -> Bool { text(at: minute * Calendar.secondsPerMinute) != present }
    var same = (date / Calendar.secondsPerMinute).rounded(.down)
    var different = same + 1
    for _ in 0..<Self.mostStrides where !differs(atMinute: different) {
      same = different
      different += Self.strideMinutes
    }
    while different - same > 1 {
      let middle = ((same + different) / 2).rounded(.down)
      if differs(atMinute: middle) { different = middle } else { same = middle }
    }
    return different * Calendar.secondsPerMinute
  }
}
