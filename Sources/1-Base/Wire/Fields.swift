/// Reads the members of an object, and refuses those that are not listed. A null member counts as absent.
public struct Fields: Sendable {
  public let object: JSONObject

  /// `what` names a member in errors: "field", "param".
  public init(_ json: JSON, _ what: String = "field", known: [String]) throws {
    object = try json.asObject()
    for (key, _) in object.members where !known.contains(where: key.isSameKey) {
      throw RequestError.unknown(what, key, among: known).within(.key(key))
    }
  }

  public func has(_ key: String) -> Bool { object[key]?.isNull == false }

  @inlinable public func optional<Value>(_ key: String, _ read: (JSON) throws -> Value) throws -> Value? {
    guard let json = object[key], !json.isNull else { return nil }
    return try at(.key(key)) { try read(json) }
  }

  @inlinable public func required<Value>(_ key: String, _ read: (JSON) throws -> Value) throws -> Value {
    guard let value = try optional(key, read) else {
      throw RequestError(.missingField, "\(key.quoted) is missing", path: [.key(key)])
    }
    return value
  }

  /// Refuses an object that has more than one of `keys`.
  public func atMostOne(of keys: String...) throws {
    let given = keys.filter(has)
    guard given.count > 1 else { return }
    let message = "\(given[0].quoted) and \(given[1].quoted) exclude each other; give only one"
    throw RequestError(.conflictingFields, message, path: [.key(given[1])])
  }
}

extension JSON {
  /// No number in a scene may be larger, so that sums and products of them stay finite.
  @inlinable public static var largestMagnitude: Double { 1e15 }

  /// The error for a value that is not `expected`.
  public func mismatch(_ expected: String) -> RequestError {
    RequestError(.wrongType, "expected \(expected), but got \(summary)")
  }

  private var summary: String {
    switch self {
    case .null: "null"
    case .bool(let value): "\(value)"
    case .number(let value): value.shortText
    case .string(let value): value.quoted
    case .array(let items): "a list of \(items.count)"
    case .object: "an object"
    }
  }

  public func asBool() throws -> Bool {
    guard let bool else { throw mismatch("true or false") }
    return bool
  }

  public func asString() throws -> String {
    guard let string else { throw mismatch("a string") }
    return string
  }

  public func asObject() throws -> JSONObject {
    guard let object else { throw mismatch("an object") }
    return object
  }

  public func asNumber(in range: ClosedRange<Double> = -largestMagnitude...largestMagnitude) throws -> Double {
    guard let number else { throw mismatch("a number") }
    return try number.checked(in: range)
  }

  public func asInteger(in range: ClosedRange<Int>) throws -> Int {
    guard let number, number == number.rounded() else { throw mismatch("a whole number") }
    _ = try number.checked(in: Double(range.lowerBound)...Double(range.upperBound))
    return Int(exactly: number) ?? range.upperBound
  }

  @inlinable public func asList<Item>(_ read: (JSON) throws -> Item) throws -> [Item] {
    guard let array else { throw mismatch("a list") }
    return try array.indices.map { index in try at(.index(index)) { try read(array[index]) } }
  }

  /// A list of exactly `count` numbers; `shape` shows it in errors, as `[x, y]`.
  public func asNumbers(count: Int, _ shape: String) throws -> [Double] {
    guard array?.count == count else { throw mismatch(shape) }
    return try asList { try $0.asNumber() }
  }

  /// The index of this string in `names`.
  public func asChoice(_ what: String, among names: [String]) throws -> Int {
    let name = try asString()
    guard let index = names.firstIndex(of: name) ?? names.firstIndex(where: { $0.lowercased() == name.lowercased() })
    else { throw RequestError.unknown(what, name, among: names, reason: .invalidValue) }
    return index
  }

  @inlinable public func asChoice<Choice: RawRepresentable<String> & CaseIterable>(_ what: String) throws -> Choice {
    let all = Array(Choice.allCases)
    return all[try asChoice(what, among: all.map(\.rawValue))]
  }
}

extension Double {
  /// The shortest text that reads back as this number, with no `.0`.
  public var shortText: String {
    if abs(self) < 1e15, let whole = Int(exactly: self) { String(whole) } else { description }
  }

  public func checked(in range: ClosedRange<Double>) throws -> Double {
    if range.contains(self) { return self }
    let bound =
      self < range.lowerBound ? "at least \(range.lowerBound.shortText)" : "at most \(range.upperBound.shortText)"
    throw RequestError(.invalidValue, "\(shortText) is out of range; it must be \(bound)")
  }
}
