/// Bounds on what parsing may cost. The names are those of `info.limits`.
public struct JSONLimits: Sendable {
  public var jsonDepth: Int
  /// A value takes up to 40 times more memory than its text, so the size of a message is not bound enough.
  public var jsonValues: Int

  public init(jsonDepth: Int = 512, jsonValues: Int = 8_000_000) {
    self.jsonDepth = jsonDepth
    self.jsonValues = jsonValues
  }
}

extension JSON {
  /// Parses strict JSON, as sent on the socket. Files go through `JSONFile`.
  public init(parsing bytes: UnsafeRawBufferPointer, limits: JSONLimits = JSONLimits()) throws(RequestError) {
    self = try ParsedMessage(parsing: bytes, limits: limits).json
  }

  public init(parsing bytes: [UInt8], limits: JSONLimits = JSONLimits()) throws {
    self = try bytes.withUnsafeBytes { try JSON(parsing: $0, limits: limits) }
  }

  public init(parsing text: String) throws { try self.init(parsing: Array(text.utf8)) }
}

/// Reads the structure of a document. After an error, `offset` is where the fault lies.
struct JSONParser {
  private static let fewestHashedKeys: Int = 24

  let bytes: UnsafeRawBufferPointer
  var offset: Int = 0
  /// Holds a string while its escapes are undone.
  var unescaped: [UInt8] = []
  var recentStrings: RecentStrings
  /// Where the document's own member `id` is written, if that is a number.
  private(set) var numericID: Range<Int>?
  private let relaxed: Bool
  private let limits: JSONLimits
  private var depth = 0
  private var valueCount = 0
  // Open lists and objects gather here, so that each is allocated once and at its exact size.
  private var items: [JSON] = []
  private var members: [JSONObject.Member] = []

  /// `relaxed` allows comments and trailing commas.
  init(_ bytes: UnsafeRawBufferPointer, relaxed: Bool, limits: JSONLimits) {
    self.bytes = bytes
    recentStrings = RecentStrings(documentSize: bytes.count)
    self.relaxed = relaxed
    self.limits = limits
  }

  /// Zero at the end, which is valid nowhere in JSON.
  @inline(__always) var current: UInt8 { offset < bytes.count ? bytes[offset] : 0 }

  @inline(__always) mutating func take(_ character: Unicode.Scalar) -> Bool {
    guard current == UInt8(ascii: character) else { return false }
    offset += 1
    return true
  }

  func expected(_ what: String) -> RequestError {
    guard offset < bytes.count else { return RequestError(.parseError, "expected \(what), but the text ends") }
    let found = String(decoding: bytes[offset...].prefix(4), as: UTF8.self).unicodeScalars.prefix(1)
    return RequestError(.parseError, "expected \(what), but found \(JSON.string(String(found)).text)")
  }

  mutating func document() throws(RequestError) -> JSON {
    let result = try value()
    try skipSpace()
    guard offset == bytes.count else { throw expected("nothing after the value") }
    return result
  }

  /// The offset of what `path` names in a valid document, or of the last of its steps that exists.
  mutating func find(_ path: [PathStep]) throws(RequestError) -> Int {
    try skipSpace()
    var found = offset
    for step in path {
      try skipSpace()
      let isObject = take("{")
      guard isObject || take("[") else { break }
      var index = 0
      while true {
        try skipSpace()
        if take("}") || take("]") { return found }
        let start = offset
        if step == (isObject ? .key(try key()) : .index(index)) {
          found = start
          break
        }
        _ = try value()
        try skipSpace()
        _ = take(",")
        index += 1
      }
    }
    return found
  }

  private mutating func value() throws(RequestError) -> JSON {
    try skipSpace()
    valueCount += 1
    guard valueCount <= limits.jsonValues else { throw .limit("jsonValues", limits.jsonValues, "the number of values") }
    switch current {
    case UInt8(ascii: "\""): return .string(try string())
    case UInt8(ascii: "0")...UInt8(ascii: "9"), UInt8(ascii: "-"): return .number(try number())
    case UInt8(ascii: "{"): return try object()
    case UInt8(ascii: "["): return try array()
    case UInt8(ascii: "t") where take(word: "true"): return .bool(true)
    case UInt8(ascii: "f") where take(word: "false"): return .bool(false)
    case UInt8(ascii: "n") where take(word: "null"): return .null
    default: throw expected("a value")
    }
  }

  private mutating func take(word: String) -> Bool {
    guard bytes[offset...].starts(with: word.utf8) else { return false }
    offset += word.utf8.count
    return true
  }

  /// Enters a list or an object, and tells whether it has anything in it.
  private mutating func open(until closer: Unicode.Scalar) throws(RequestError) -> Bool {
    guard depth < limits.jsonDepth else { throw .limit("jsonDepth", limits.jsonDepth, "the nesting") }
    offset += 1
    try skipSpace()
    if take(closer) { return false }
    depth += 1
    return true
  }

  private mutating func hasMore(until closer: Unicode.Scalar) throws(RequestError) -> Bool {
    try skipSpace()
    if take(",") {
      try skipSpace()
      guard relaxed, take(closer) else { return true }
    } else if !take(closer) {
      throw expected("\",\" or \"\(closer)\"")
    }
    depth -= 1
    return false
  }

  private mutating func array() throws(RequestError) -> JSON {
    guard try open(until: "]") else { return .array([]) }
    let start = items.count
    repeat { items.append(try value()) } while try hasMore(until: "]")
    return .array(items.splitOff(from: start))
  }

  private mutating func object() throws(RequestError) -> JSON {
    guard try open(until: "}") else { return .object(JSONObject()) }
    let start = members.count
    var manyKeys: Set<String> = []
    repeat {
      let keyOffset = offset
      let key = try key()
      guard isNew(key, since: start, manyKeys: &manyKeys) else {
        offset = keyOffset
        throw RequestError(.parseError, "the key \(key.quoted) appears twice in one object")
      }
      members.append((key, depth == 1 && key == "id" ? try id() : try value()))
    } while try hasMore(until: "}")
    return .object(JSONObject(members.splitOff(from: start)))
  }

  private mutating func id() throws(RequestError) -> JSON {
    try skipSpace()
    let start = offset
    let id = try value()
    if id.number != nil { numericID = start..<offset }
    return id
  }

  /// Searching is quicker than hashing for a few keys, but quadratic for many.
  private func isNew(_ key: String, since start: Int, manyKeys: inout Set<String>) -> Bool {
    if members.count - start < Self.fewestHashedKeys {
      for index in start..<members.count where key.isSameKey(as: members[index].key) { return false }
      return true
    }
    if manyKeys.isEmpty { manyKeys = Set(members[start...].lazy.map(\.key)) }
    return manyKeys.insert(key).inserted
  }

  private mutating func key() throws(RequestError) -> String {
    guard current == UInt8(ascii: "\"") else { throw expected("a key in double quotes") }
    let key = try string()
    try skipSpace()
    guard take(":") else { throw expected("\":\" after the key") }
    return key
  }

  @inline(__always) private mutating func skipSpace() throws(RequestError) {
    while true {
      switch current {
      case 0x20, 0x0A, 0x0D, 0x09: offset += 1
      case UInt8(ascii: "/") where relaxed: try skipComment()
      default: return
      }
    }
  }

  private mutating func skipComment() throws(RequestError) {
    let start = offset
    if take(word: "//") {
      offset = bytes[offset...].firstIndex(of: 0x0A) ?? bytes.count
      return
    }
    guard take(word: "/*") else { throw expected("\"//\" or \"/*\" to start a comment") }
    while offset < bytes.count {
      if take(word: "*/") { return }
      offset += 1
    }
    offset = start
    throw RequestError(.parseError, "this comment has no closing \"*/\"")
  }
}

extension Array {
  fileprivate mutating func splitOff(from start: Int) -> [Element] {
    let length = count - start
    return [Element](unsafeUninitializedCapacity: length) { buffer, filled in
      for index in (0..<length).reversed() { buffer.initializeElement(at: index, to: removeLast()) }
      filled = length
    }
  }
}
