extension JSONParser {
  /// Reads the string whose opening quote is current.
  mutating func string() throws(RequestError) -> String {
    let start = offset
    offset += 1
    var run = plainRun()
    let text: String?
    if take("\"") {
      text = recentStrings.string(of: run)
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
    } else if whole + fraction <= 19 {
      var scale: UInt64 = 1
      for _ in 0..<fraction { scale &*= 10 }
      let magnitude = Double(nearestTo: mantissa, over: scale)
      return negative ? -magnitude : magnitude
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

extension Double {
  /// Rounds once, as `strtod` does, in a fraction of its time.
  fileprivate init(nearestTo dividend: UInt64, over divisor: UInt64) {
    guard dividend >= 1 << 53 else {
      self = Double(dividend) / Double(divisor)
      return
    }
    let (up, down) = (dividend.leadingZeroBitCount, divisor.leadingZeroBitCount)
    let filled = dividend << up
    let (quotient, remainder) = (divisor << down).dividingFullWidth((filled >> 1, filled << 63))
    // The quotient has at least 63 bits. Its last one keeps a remainder from looking like a tie.
    let power = Double(sign: .plus, exponentBitPattern: UInt(1023 + down - up - 63), significandBitPattern: 0)
    self = Double(quotient | Swift.min(remainder, 1)) * power
  }
}
