import CEvdev
import Layers
import Wire

extension Key {
  private static let longestName: Int = 64

  /// Reads the name that evdev gives a key or a button.
  init(json: JSON) throws {
    let name = try json.asString()
    let isPlausible = name.utf8.count <= Self.longestName && !name.utf8.contains(0)
    let code = isPlausible ? libevdev_event_code_from_name(UInt32(EV_KEY), name) : -1
    guard code >= 0, let canonical = Self.name(of: code) else {
      throw RequestError.unknown("key", name, among: (0...KEY_MAX).compactMap(Self.name), reason: .invalidValue)
    }
    self.init(code: Int(code), name: canonical)
  }

  private static func name(of code: Int32) -> String? {
    libevdev_event_code_get_name(UInt32(EV_KEY), UInt32(code)).map { String(cString: $0) }
  }
}

extension KeyInput {
  /// Each control character is a key of its own, which the render thread has to carry out.
  private static let mostControls: Int = 64

  static let schema: JSON = Schema.either(
    Schema.object(["text": Schema.string], ["text"]), Schema.object(["name": Schema.string], ["name"]))

  /// Reads `name` or `text`. An error never quotes the text, which may be a password.
  public init(_ fields: Fields) throws {
    try fields.atMostOne(of: "name", "text")
    if let key = try fields.optional("name", Key.init(json:)) {
      self = .key(key)
    } else if let text = try fields.optional("text", Self.text) {
      self = .text(text)
    } else {
      throw RequestError(.missingField, "give the \"name\" of a key, such as \"KEY_ENTER\", or \"text\" to type")
    }
  }

  var json: JSON {
    switch self {
    case .key(let key): ["name": .string(key.name)]
    case .text(let text): ["text": .string(text)]
    }
  }

  private static func text(_ json: JSON) throws -> String {
    guard let text = json.string else { throw RequestError(.wrongType, "expected a string") }
    guard text.utf8.count <= FieldText.mostBytes else {
      throw RequestError(.invalidValue, "at most \(FieldText.mostBytes) bytes can be typed at once")
    }
    guard text.utf8.count(where: { $0 < UInt8(ascii: " ") }) <= mostControls else {
      throw RequestError(.invalidValue, "at most \(mostControls) tabs and line breaks can be typed at once")
    }
    return text
  }
}
