extension JSON {
  // Each covers the parsed value, the growth of the parser's lists, and the typed value that it is decoded into.
  private static let bytesPerElement: Int = 80
  private static let bytesPerKey: Int = 80
  private static let bytesPerContainer: Int = 200
  /// A string with escapes is gathered in a growing list before it is copied.
  private static let copiesOfEscapedString: Int = 4

  /// An estimate of the memory that it takes to parse and decode a text. It allocates nothing and checks nothing.
  public static func readingCost(of text: UnsafeRawBufferPointer) -> Int {
    var cost = 0
    var offset = 0
    while offset < text.count {
      switch Unicode.Scalar(text[offset]) {
      case ",": cost += bytesPerElement
      case ":": cost += bytesPerKey
      case "[", "{": cost += bytesPerContainer
      case "\"":
        let (end, hasEscapes) = endOfString(in: text, from: offset + 1)
        cost += (end - offset) * (hasEscapes ? copiesOfEscapedString : 1)
        offset = end
      default: cost += 1
      }
      offset += 1
    }
    return cost
  }

  private static func endOfString(in text: UnsafeRawBufferPointer, from start: Int) -> (end: Int, hasEscapes: Bool) {
    let quote = UInt8(ascii: "\"")
    let backslash = UInt8(ascii: "\\")
    let firstQuote = text.firstOffset(of: quote, from: start) ?? text.count
    guard var end = UnsafeRawBufferPointer(rebasing: text[..<firstQuote]).firstOffset(of: backslash, from: start)
    else { return (firstQuote, false) }
    while end < text.count, text[end] != quote { end += text[end] == backslash ? 2 : 1 }
    return (min(end, text.count), true)
  }
}
