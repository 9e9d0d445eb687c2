internal import CGLib
import Platform
import Wire

/// A zone of the IANA database, or the zone of the system.
public final class TimeZone: Sendable {
  /// Lets GLib's zone, which never changes, pass between threads.
  private final class Rules: @unchecked Sendable {
    let zone: OpaquePointer

    init(_ zone: OpaquePointer) { self.zone = zone }
    deinit { g_time_zone_unref(zone) }
  }

  public static let system: TimeZone = TimeZone(rulesOfSystem())
  /// The database has about 600 names, so this needs no limit.
  private static let known: Lock<[String: TimeZone]> = Lock([:])
  private static let longestName: Int = 64

  private let rules: Lock<Rules>

  private init(_ rules: Rules) { self.rules = Lock(rules) }

  /// The first use of a name reads its file.
  public static func named(_ name: String) throws -> TimeZone {
    if let zone = known.withLock({ $0[name] }) { return zone }
    guard isWellFormed(name), let found = g_time_zone_new_identifier(name) else {
      throw RequestError(.invalidValue, "unknown zone \(name.quoted); give an IANA name such as \"Europe/Berlin\"")
    }
    let zone = TimeZone(Rules(found))
    known.withLock { $0[name] = zone }
    return zone
  }

  public static func reloadSystemZone() {
    let rules = rulesOfSystem()
    system.rules.withLock { $0 = rules }
  }

  /// How many seconds the zone's clocks are ahead of UTC.
  public func offset(at date: UnixTime) -> Double {
    withZone { zone in
      Double(
        g_time_zone_get_offset(zone, g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, Self.second(of: date))))
    }
  }

  /// Nil if `strftime` has no such format.
  func text(of date: UnixTime, format: String) -> String? {
    guard let universal = g_date_time_new_from_unix_utc(Self.second(of: date)) else { return nil }
    defer { g_date_time_unref(universal) }
    guard let local = withZone({ g_date_time_to_timezone(universal, $0) }) else { return nil }
    defer { g_date_time_unref(local) }
    guard let text = g_date_time_format(local, format) else { return nil }
    defer { g_free(text) }
    return String(cString: text)
  }

  private func withZone<Result>(_ body: (OpaquePointer) -> Result) -> Result {
    let rules = rules.withLock { $0 }
    return withExtendedLifetime(rules) { body(rules.zone) }
  }

  private static func second(of date: UnixTime) -> gint64 {
    gint64(min(max(date, Calendar.range.lowerBound), Calendar.range.upperBound).rounded(.down))
  }

  private static func rulesOfSystem() -> Rules {
    Rules(g_time_zone_new_identifier(g_getenv("TZ")) ?? g_time_zone_new_utc())
  }

  /// GLib would also open any path, and take POSIX rules such as `UTC+2`, whose sign is the opposite of what it seems.
  private static func isWellFormed(_ name: String) -> Bool {
    guard name.utf8.count <= longestName, name.first?.isUppercase == true else { return false }
    let mayHaveDigits = name.hasPrefix("Etc/GMT")
    return name.allSatisfy { character in
      guard character.isASCII else { return false }
      return character.isLetter || "/_-".contains(character)
        || (mayHaveDigits && (character.isNumber || character == "+"))
    } && !name.split(separator: "/", omittingEmptySubsequences: false).contains("")
  }
}
