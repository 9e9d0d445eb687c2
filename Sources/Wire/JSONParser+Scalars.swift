extension JSONParser {
  /// Reads the string whose opening quote is current.
  mutating func string() throws(RequestError) -> String {
    let start = offset
    offset += 1
    var run = plainRun()
    let text: String?
    if take("\"") {
      let units = run.assumingMemoryBound(to: UInt8.self)
      // Validating costs several times as much as decoding, and ASCII is always valid.
      text =
        units.reduce(0, |) < 0x80 ? String(decoding: units, as: UTF8.self) : String(validating: units, as: UTF8.self)
    } else {
      unescaped = Array(run)
      while !take("\"") {
        guard take("\\") else { throw expected("the closing quote of the string") }
        unescaped += try escape().utf8
        run = plainRun()
        unescaped += run
      }
      text = String(validating: unescaped, as: UTF8.self)
    }
    guard let text else {
      offset = start
      throw RequestError(.parseError, "this string is not valid UTF-8")
    }
    return text
  }

  private mutating func plainRun() -> UnsafeRawBufferPointer {
    var end = offset
    while end < bytes.count {
      let byte = bytes[end]
      if byte == UInt8(ascii: "\"") || byte == UInt8(ascii: "\\") || byte < 0x20 { break }
      end += 1
    }
    defer { offset = end }
    return UnsafeRawBufferPointer(rebasing: bytes[offset..<end])
  }

  private mutating func escape() throws(RequestError) -> Unicode.Scalar {
    if take("u") { return try unicodeEscape() }
    let scalar: Unicode.Scalar =
      switch Unicode.Scalar(current) {
      case "\"", "\\", "/": Unicode.Scalar(current)
      case "n": "\n"
      case "r": "\r"
      case "t": "\t"
      case "b": "\u{8}"
      case "f": "\u{C}"
      default: throw expected("one of \" \\ / b f n r t u after a backslash")
      }
    offset += 1
    return scalar
  }

  private mutating func unicodeEscape() throws(RequestError) -> Unicode.Scalar {
    var code = try codeUnit()
    if (0xD800..<0xDC00).contains(code), take("\\"), take("u") {
      let low = try codeUnit()
      if (0xDC00..<0xE000).contains(low) { code = 0x10000 + (code - 0xD800) << 10 + (low - 0xDC00) }
    }
    guard let scalar = Unicode.Scalar(code) else {
      throw RequestError(.parseError, "\\u\(String(code, radix: 16)) is only half of a surrogate pair")
    }
    return scalar
  }

  private mutating func codeUnit() throws(RequestError) -> Int {
    var code = 0
    for _ in 0..<4 {
      guard let digit = Character(Unicode.Scalar(current)).hexDigitValue else { throw expected("four hex digits") }
      code = code * 16 + digit
      offset += 1
    }
    return code
  }

  mutating func number() throws(RequestError) -> Double {
    let start = offset
    let negative = take("-")
    var mantissa: UInt64 = 0
    let whole = take("0") ? 1 : try digits(into: &mantissa)
    let fraction = take(".") ? try digits(into: &mantissa) : 0
    if take("e") || take("E") {
      _ = take("+") || take("-")
      _ = try digits(into: &mantissa)
    } else if whole + fraction <= 15 {
      // Both sides are exact as doubles, so the one division rounds correctly.
      var scale = 1.0
      for _ in 0..<fraction { scale *= 10 }
      return (negative ? -Double(mantissa) : Double(mantissa)) / scale
    }
    let text = String(decoding: UnsafeRawBufferPointer(rebasing: bytes[start..<offset]), as: UTF8.self)
    guard let value = Double(text), value.isFinite else {
      offset = start
      throw RequestError(.parseError, "the number \(text.quoted) is too large")
    }
    return value
  }

  /// Returns how many digits there were. Past 19 of them the mantissa is meaningless.
  private mutating func digits(into mantissa: inout UInt64) throws(RequestError) -> Int {
    let start = offset
    while case let digit = current &- UInt8(ascii: "0"), digit < 10 {
      mantissa = mantissa &* 10 &+ UInt64(digit)
      offset += 1
    }
    guard offset > start else { throw expected("a digit") }
    return offset - start
  }
}
