import Wire

public enum Axis: String, PropertyValue {
  case x, y, both
}

/// A gesture with settings: `GestureRule(.pan, edge: .left, includesSublayers: true)`.
public struct GestureRule: PropertyValue, Equatable {
  public let json: JSON

  public init(json: JSON) { self.json = json }

  public init(
    _ type: Gesture, taps: Int? = nil, fingers: Int? = nil, duration: Double? = nil, movement: Double? = nil,
    axis: Axis? = nil, edge: Edge? = nil, includesSublayers: Bool? = nil
  ) {
    json = .object(
      JSONObject(given: [
        "type": type.json, "taps": taps?.json, "fingers": fingers?.json, "duration": duration?.json,
        "movement": movement?.json, "axis": axis?.json, "edge": edge?.json,
        "includesSublayers": includesSublayers?.json,
      ]))
  }
}

/// What a layer's `sendsKey` types.
public enum KeyInput: PropertyValue, Equatable {
  case text(String)
  /// A key by its evdev name, such as `KEY_BACKSPACE`.
  case name(String)

  public init?(json: JSON) {
    guard let input = json["text"]?.string.map(Self.text) ?? json["name"]?.string.map(Self.name) else { return nil }
    self = input
  }

  public var json: JSON {
    switch self {
    case .text(let text): ["text": text.json]
    case .name(let name): ["name": name.json]
    }
  }
}

extension PropertyList {
  /// Sets `gestures` to a list with settings.
  public func recognizing(_ rules: GestureRule...) -> Self { with("gestures", rules.json) }

  /// Sets `draggable` for a layer that moves along one axis. `limits` and `stops` are positions on that axis.
  public func dragging(
    along axis: Axis, limits: ClosedRange<Double>? = nil, stops: [Double]? = nil, edge: Edge? = nil,
    exclusive: Bool? = nil, includesSublayers: Bool? = nil, toggles: Bool? = nil
  ) -> Self {
    let rule = JSONObject(given: [
      "axis": axis.json, "limits": limits.map { [$0.lowerBound, $0.upperBound].json }, "stops": stops?.json,
      "edge": edge?.json, "exclusive": exclusive?.json, "includesSublayers": includesSublayers?.json,
      "toggles": toggles?.json,
    ])
    return with("draggable", .object(rule))
  }
}

extension Client {
  /// Simulates a key by its evdev name. Without `down`, it goes down and up again.
  public func key(_ name: String, down: Bool? = nil) async throws {
    try await call("key", JSONObject(given: ["name": name.json, "down": down?.json]))
  }

  /// Types text, whatever the keyboard layout.
  public func type(_ text: String) async throws { try await call("key", ["text": text.json]) }
}
