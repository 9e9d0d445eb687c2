import Wire

/// A moment on the wall clock: `"2027-03-28T09:30:00+02:00"`, or `.unix(seconds)`.
public struct WallDate: PropertyValue, Equatable, ExpressibleByStringInterpolation {
  public let json: JSON

  public init(json: JSON) { self.json = json }
  public init(stringLiteral text: String) { json = .string(text) }

  public static func unix(_ seconds: Double) -> WallDate { WallDate(json: seconds.json) }
}

/// What a key path with values of the type `V` follows: `.value(\.position.x, of: "knob").mapping([40, 440], to: [0, 400])`.
public struct Binding<V: PropertyValue>: Equatable, Sendable {
  private var fields: JSONObject

  private init(_ fields: KeyValuePairs<String, JSON?>) { self.fields = JSONObject(given: fields) }

  public var json: JSON { .object(fields) }

  /// A number that another layer shows, or by default the layer itself.
  public static func value(_ property: PropertyPath<Double>, of id: String? = nil) -> Binding {
    Binding(["id": id?.json, "keyPath": Properties.name(of: property).json])
  }

  public static func variable(_ variable: Variable<Double>, of id: String? = nil) -> Binding {
    value(\.[variable], of: id)
  }

  public static func secondsUntil(_ date: WallDate) -> Binding { Binding(["secondsUntil": date.json]) }
  public static func secondsUntil(_ date: Variable<WallDate>) -> Binding { Binding(["secondsUntil": date.json]) }

  /// `input` must rise. Between its numbers, the outputs are mixed linearly.
  public func mapping(_ input: [Double], to output: [V], clamp: Bool = true) -> Binding {
    with("input", input.json).with("output", output.json).with("clamp", clamp ? nil : false)
  }

  /// Rounds the number to a multiple of `step`.
  public func step(_ step: Double) -> Binding { with("step", step.json) }

  private func with(_ field: String, _ value: JSON?) -> Binding {
    var copy = self
    copy.fields[field] = value
    return copy
  }
}

extension Binding<String> {
  /// The wall clock as `strftime` text. `zone` is an IANA name.
  public static func clock(_ format: String, zone: String? = nil) -> Binding {
    Binding(["clock": format.json, "zone": zone?.json])
  }

  /// A number as text, by a format such as `"%.1f km/h"`.
  public static func number(_ number: Binding<Double>, format: String) -> Binding {
    var binding = Binding([:])
    binding.fields = number.json.object ?? [:]
    return binding.with("format", format.json)
  }
}

/// All the bindings of a layer: `Bindings().with(\.string, .clock("%H:%M"))`.
public struct Bindings: PropertyValue, Equatable {
  private var members: JSONObject = [:]

  public init() {}

  public init?(json: JSON) {
    guard let object = json.object else { return nil }
    members = object
  }

  public var json: JSON { .object(members) }

  public func with<V>(_ property: PropertyPath<V>, _ binding: Binding<V>) -> Bindings {
    var copy = self
    copy.members[Properties.name(of: property)] = binding.json
    return copy
  }
}

/// One entry of a layer's `schedule`.
public struct Period: PropertyValue, Equatable {
  public enum Weekday: String, PropertyValue { case mon, tue, wed, thu, fri, sat, sun }

  public let json: JSON

  public init(json: JSON) { self.json = json }

  /// `from` and `until` are times of day, such as `"06:00"`, or dates.
  public init(from: WallDate? = nil, until: WallDate? = nil, days: [Weekday]? = nil, zone: String? = nil) {
    json = .object(
      JSONObject(given: ["from": from?.json, "until": until?.json, "days": days?.json, "zone": zone?.json]))
  }
}

/// The periods in which a layer shows: `[Period(from: "06:00", until: "11:00")]`.
public struct Schedule: PropertyValue, Equatable, ExpressibleByArrayLiteral {
  public var periods: [Period]

  public init(_ periods: [Period]) { self.periods = periods }
  public init(arrayLiteral periods: Period...) { self.periods = periods }

  public init?(json: JSON) {
    guard let list = json.array ?? json.object.map({ [.object($0)] }) else { return nil }
    periods = list.map(Period.init(json:))
  }

  public var json: JSON { periods.json }
}

/// Why not all of a layer reaches a lit screen.
public enum VisibilityReason: String, PropertyValue {
  case shown, hidden, clipped, covered, outputOff, noOutput
}
