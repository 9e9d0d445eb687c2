import Dates
import Layers
import Wire

extension Schedule {
  private static let forms: JSONObject = [
    "from": Schema.date, "until": Schema.date, "days": ["type": "array", "items": Schema.choice(Period.Weekday.self)],
    "zone": Schema.string,
  ]
  /// In characters. Anything longer is taken for a date.
  private static let longestTimeOfDay: Int = "24:00:00".count

  static let schema: JSON = Schema.either(
    Schema.objectWithVariables(forms), ["type": "array", "items": Schema.objectWithVariables(forms)])

  convenience init(json: JSON) throws {
    guard json.array?.count ?? 0 <= ValueKind.longestList else {
      throw RequestError(.limitExceeded, "a schedule may have at most \(ValueKind.longestList) periods")
    }
    self.init(try json.array == nil ? [Self.period(json)] : json.asList(Self.period), source: json)
  }

  private static func period(_ json: JSON) throws -> Period {
    let fields = try Fields(json, known: forms.members.map(\.key))
    let from = try fields.optional("from", bound)
    let until = try fields.optional("until", bound)
    if case .date(let start) = from, case .date(let end) = until, end <= start {
      throw RequestError(.invalidValue, "the date \"until\" must come after the date \"from\"", path: [.key("until")])
    }
    let days: [Period.Weekday]? = try fields.optional("days") { try $0.asList { try $0.asChoice("day") } }
    return Period(from: from, until: until, days: Set(days ?? Period.Weekday.allCases), zone: try fields.zone())
  }

  private static func bound(_ json: JSON) throws -> Period.Bound {
    guard let text = json.string, text.count <= longestTimeOfDay else { return .date(try json.asDate()) }
    let parts = text.split(separator: ":", omittingEmptySubsequences: false).map { UInt8($0).map(Double.init) ?? .nan }
    let seconds = zip(parts, [Calendar.secondsPerHour, Calendar.secondsPerMinute, 1]).reduce(0) { $0 + $1.0 * $1.1 }
    guard (2...3).contains(parts.count), seconds <= Calendar.secondsPerDay,
      parts.dropFirst().allSatisfy({ $0 < Calendar.secondsPerMinute })
    else {
      throw RequestError(.invalidValue, json.mismatch("a time from \"00:00\" to \"24:00\", or a date").message)
    }
    return .timeOfDay(seconds)
  }
}

extension Fields {
  func zone() throws -> TimeZone { try optional("zone") { try TimeZone.named($0.asString()) } ?? .system }
}
