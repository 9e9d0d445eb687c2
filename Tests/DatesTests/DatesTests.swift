import Dates
import Testing
import Wire

func date(_ text: String) throws -> UnixTime { try JSON.string(text).asDate() }

@Suite struct DateTests {
  @Test(arguments: [
    ("1970-01-01T00:00:00Z", 0.0), ("2027-03-28T03:00:00+02:00", 1_806_195_600), ("1969-12-31t23:59:59.25z", -0.75),
    ("2028-02-29 12:00:00-05:30", 1_835_458_200),
  ])
  func readsRFC3339(text: String, seconds: Double) throws { #expect(try date(text) == seconds) }

  @Test(arguments: [
    JSON.string("2027-02-29T00:00:00Z"), "2027-03-28", "2027-03-28T09:00:00", "2027-03-28T25:00:00Z", "tomorrow", "",
    "2027-03-28T09:00:00Z\0", .number(1_806_195_600_000), true,
  ])
  func refusesWhatIsNoDate(json: JSON) { #expect(throws: RequestError.self) { try json.asDate() } }

  @Test(arguments: ["Mars/Olympus", "", "Europe", "/etc/localtime", "Europe/../UTC", "UTC+2", "+02:00", "zone.tab"])
  func refusesWhatIsNoZone(name: String) { #expect(throws: RequestError.self) { try TimeZone.named(name) } }

  @Test(arguments: [
    ("UTC", 0.0), ("Asia/Kathmandu", 20_700), ("Etc/GMT+5", -18_000), ("America/Port-au-Prince", -18_000),
  ])
  func knowsTheOffsetOfAZone(name: String, offset: Double) throws {
    #expect(try TimeZone.named(name).offset(at: date("2027-01-15T00:00:00Z")) == offset)
  }

  @Test func summerTimeGoesOnAfterTheZoneFilesLastEntry() throws {
    #expect(try TimeZone.named("Europe/Berlin").offset(at: date("2050-07-01T00:00:00Z")) == 7200)
  }
}

@Suite struct ClockFormatTests {
  @Test(arguments: [
    ("%H:%M:%S", "2027-03-27T10:20:31Z"), ("%H:%M", "2027-03-27T10:21:00Z"), ("%H", "2027-03-27T11:00:00Z"),
    ("%p", "2027-03-27T11:00:00Z"), ("%A", "2027-03-27T23:00:00Z"), ("%Z", "2027-03-28T01:00:00Z"),
  ])
  func nothingChangesBeforeTheNextChange(format: String, expected: String) throws {
    let clock = try ClockFormat(format, zone: .named("Europe/Berlin"))
    #expect(try clock.nextChange(after: date("2027-03-27T10:20:30.5Z")) == date(expected))
  }

  @Test(arguments: ["%Q", "100%", "%f", "%H\0"])
  func refusesWhatStrftimeLacks(format: String) {
    #expect(throws: RequestError.self) { try ClockFormat(format, zone: .system) }
  }
}

@Suite struct PeriodTests {
  /// The moments within three days of `start` at which the period opens or closes, by jumping and by trying each minute.
  func changes(of period: Period, from start: UnixTime) -> (jumped: [UnixTime], tried: [UnixTime]) {
    let end = start + 3 * Calendar.secondsPerDay
    let boundaries = sequence(first: start, next: period.nextBoundary).dropFirst().prefix { $0 <= end }
    func isChange(_ date: UnixTime) -> Bool { period.contains(date) != period.contains(date - 1) }
    return (boundaries.filter(isChange), stride(from: start + 60, through: end, by: 60).filter(isChange))
  }

  @Test(
    arguments: ["2027-03-26T12:00:00Z", "2027-10-29T12:00:00Z"],
    [(22.0, 3.0), (2.5, 5), (1, 2.5), (2.25, 2.75), (6, 6)])
  func noChangeIsMissedAroundSummerTime(start: String, hours: (Double, Double)) throws {
    let period = Period(
      from: .timeOfDay(hours.0 * 3600), until: .timeOfDay(hours.1 * 3600), days: [.sat, .sun],
      zone: try .named("Europe/Berlin"))
    let (jumped, tried) = changes(of: period, from: try date(start))
    #expect(jumped == tried && !tried.isEmpty)
  }

  @Test func hoursThatSpanMidnightBelongToTheDayOnWhichTheyOpen() throws {
    let period = Period(from: .timeOfDay(79_200), until: .timeOfDay(10_800), days: [.fri], zone: try .named("UTC"))
    let times = ["2027-01-01T01:00:00Z", "2027-01-01T23:00:00Z", "2027-01-02T01:00:00Z", "2027-01-02T23:00:00Z"]
    #expect(try times.map { period.contains(try date($0)) } == [false, true, true, false])
  }
}
