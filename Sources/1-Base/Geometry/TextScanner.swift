/// A cursor over the bytes of SVG path data or a CSS value.
struct TextScanner {
  private let bytes: [UInt8]
  private(set) var offset: Int = 0

  init(_ text: String) {
    bytes = Array(text.utf8)
  }

  /// The next byte, which is not consumed.
  var next: Unicode.Scalar? { offset < bytes.count ? Unicode.Scalar(bytes[offset]) : nil }

  mutating func skip(_ wanted: Unicode.Scalar) -> Bool {
    guard next == wanted else { return false }
    offset += 1
    return true
  }

  @discardableResult mutating func skip(while matches: (Unicode.Scalar) -> Bool) -> Bool {
    let start = offset
    while let next, matches(next) { offset += 1 }
    return offset > start
  }

  mutating func skipSpaces() { skip(while: \.isSpace) }

  mutating func read(while matches: (Unicode.Scalar) -> Bool) -> String {
    let start = offset
    skip(while: matches)
    return text(from: start)
  }

  /// The longest number that starts here: `1.5.5` and `1-2` each hold two, and `1em` has no exponent.
  mutating func readNumber() -> Double? {
    let start = offset
    _ = skip("+") || skip("-")
    let hasWholePart = skip(while: \.isDigit)
    let hasFraction = skip(".") && skip(while: \.isDigit)
    guard hasWholePart || hasFraction else {
      offset = start
      return nil
    }
    let beforeExponent = offset
    if skip("e") || skip("E") {
      _ = skip("+") || skip("-")
      if !skip(while: \.isDigit) { offset = beforeExponent }
    }
    return Double(text(from: start))
  }

  /// The error for finding something other than `what` here.
  func expected(_ what: String) -> SyntaxError {
    let rest = String(decoding: bytes[offset...].prefix(100), as: UTF8.self)
    return SyntaxError("expected \(what) at offset \(offset), but got \(rest.isEmpty ? "the end" : rest.excerpt)")
  }

  private func text(from start: Int) -> String { String(decoding: bytes[start..<offset], as: UTF8.self) }
}

extension Unicode.Scalar {
  var isSpace: Bool { self == " " || (9...13).contains(value) }
  var isDigit: Bool { (48...57).contains(value) }
  var isLetter: Bool { (97...122).contains(value | 32) }
}

extension String {
  /// The beginning, in quotes, for a message.
  var excerpt: String {
    "\"\(String(unicodeScalars.prefix(24)))\(unicodeScalars.dropFirst(24).isEmpty ? "" : "…")\""
  }

  var trimmed: String {
    if utf8.first ?? 0 > 0x20, utf8.last ?? 0 > 0x20 { return self }
    guard let first = utf8.firstIndex(where: { !Unicode.Scalar($0).isSpace }),
      let last = utf8.lastIndex(where: { !Unicode.Scalar($0).isSpace })
    else { return "" }
    return String(decoding: utf8[first...last], as: UTF8.self)
  }
}
