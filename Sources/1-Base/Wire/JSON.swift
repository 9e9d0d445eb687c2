/// A JSON value.
public enum JSON: Hashable, Sendable {
  case null
  case bool(Bool)
  case number(Double)
  case string(String)
  case array([JSON])
  case object(JSONObject)

  public var bool: Bool? { if case .bool(let value) = self { value } else { nil } }
  public var number: Double? { if case .number(let value) = self { value } else { nil } }
  public var string: String? { if case .string(let value) = self { value } else { nil } }
  public var array: [JSON]? { if case .array(let value) = self { value } else { nil } }
  public var object: JSONObject? { if case .object(let value) = self { value } else { nil } }
  public var integer: Int? { number.flatMap { Int(exactly: $0) } }
  public var isNull: Bool { if case .null = self { true } else { false } }

  public subscript(key: String) -> JSON? { object?[key] }

  /// About how many bytes of memory the value takes.
  public var footprint: Int {
    let allocation = 48
    switch self {
    case .string(let text): return allocation + text.utf8.count
    case .array(let items): return items.reduce(allocation) { $0 + MemoryLayout<JSON>.stride + $1.footprint }
    case .object(let object):
      return object.members.reduce(allocation) {
        $0 + MemoryLayout<JSONObject.Member>.stride + $1.key.utf8.count + $1.value.footprint
      }
    default: return 0
    }
  }

  public init(_ value: Int) { self = .number(Double(value)) }
  public init(numbers: some Sequence<Double>) { self = .array(numbers.map(JSON.number)) }
  public init(strings: some Sequence<String>) { self = .array(strings.map(JSON.string)) }
}

/// An object that keeps its members in the order they were written. Equality ignores that order.
public struct JSONObject: Hashable, Sendable {
  public typealias Member = (key: String, value: JSON)

  /// Keys are unique. Appending here is the fast way to build a large object.
  public var members: [Member]

  public init(_ members: [Member] = []) {
    self.members = members
  }

  public var sortedMembers: [Member] { members.sorted { $0.key < $1.key } }

  public subscript(key: String) -> JSON? {
    get {
      for index in members.indices where key.isSameKey(as: members[index].key) { return members[index].value }
      return nil
    }
    set {
      switch (members.firstIndex { key.isSameKey(as: $0.key) }, newValue) {
      case (let index?, let value?): members[index].value = value
      case (let index?, nil): members.remove(at: index)
      case (nil, let value?): members.append((key, value))
      case (nil, nil): break
      }
    }
  }

  public static func == (a: JSONObject, b: JSONObject) -> Bool {
    a.members.count == b.members.count && a.sortedMembers.elementsEqual(b.sortedMembers, by: ==)
  }

  public func hash(into hasher: inout Hasher) {
    for (key, value) in sortedMembers {
      hasher.combine(key)
      hasher.combine(value)
    }
  }
}

extension JSONObject: ExpressibleByDictionaryLiteral {
  public init(dictionaryLiteral elements: (String, JSON)...) { self.init(elements) }
}

extension JSON: ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral, ExpressibleByFloatLiteral,
  ExpressibleByStringInterpolation, ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
  public init(booleanLiteral value: Bool) { self = .bool(value) }
  public init(integerLiteral value: Int) { self.init(value) }
  public init(floatLiteral value: Double) { self = .number(value) }
  public init(stringLiteral value: String) { self = .string(value) }
  public init(arrayLiteral elements: JSON...) { self = .array(elements) }
  public init(dictionaryLiteral elements: (String, JSON)...) { self = .object(JSONObject(elements)) }
}

extension String {
  /// Most keys differ in length, which is far quicker to see than that they differ.
  @inline(__always) func isSameKey(as other: String) -> Bool { utf8.count == other.utf8.count && self == other }
}
