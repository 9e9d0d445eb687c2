/// One `name(argument, argument)` of a CSS value.
public struct CSSFunction: Equatable, Sendable {
  /// In lower case, as are the arguments.
  public let name: String
  /// What stands between the commas, without the spaces around it.
  public let arguments: [String]

  /// No value needs more, and reading one must not take long.
  private static let longestText: Int = 65_536

  /// Reads any number of functions, with optional spaces between them.
  public static func list(in text: String) throws -> [CSSFunction] {
    guard text.utf8.count <= longestText else { throw SyntaxError("a CSS value may have at most \(longestText) bytes") }
    var scanner = TextScanner(text.lowercased())
    var functions: [CSSFunction] = []
    scanner.skipSpaces()
    while scanner.next != nil {
      let name = scanner.read { $0.isLetter || $0.isDigit || $0 == "-" }
      if name.isEmpty { throw scanner.expected("the name of a function") }
      guard scanner.skip("(") else { throw scanner.expected("\"(\" after \(name.excerpt)") }
      var arguments: [String] = []
      repeat { arguments.append(scanner.read { $0 != "," && $0 != ")" && $0 != "(" }.trimmed) } while scanner.skip(",")
      guard scanner.skip(")") else { throw scanner.expected("\")\"") }
      functions.append(CSSFunction(name: name, arguments: arguments == [""] ? [] : arguments))
      scanner.skipSpaces()
    }
    return functions
  }

  /// The parts of an argument that spaces separate, as in `0.25 75%`.
  public static func words(in argument: String) -> [String] {
    argument.unicodeScalars.split(whereSeparator: \.isSpace).map { String($0) }
  }

  public func requireArguments(_ counts: ClosedRange<Int>) throws {
    if counts.contains(arguments.count) { return }
    let wanted = counts.count == 1 ? "\(counts.lowerBound)" : "\(counts.lowerBound) to \(counts.upperBound)"
    throw SyntaxError(
      "\(name)() takes \(wanted) comma-separated value\(counts == 1...1 ? "" : "s"), but got \(arguments.count)")
  }
}
