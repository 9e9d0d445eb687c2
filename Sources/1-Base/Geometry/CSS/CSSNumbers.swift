/// Reads a number and multiplies it by the factor of its unit. The unit `""` allows a bare number.
public func parseNumber(
  _ text: String, units: KeyValuePairs<String, Double> = ["": 1], expected: String = "a number"
) throws -> Double {
  var scanner = TextScanner(text.trimmed)
  if let value = scanner.readNumber() {
    let unit = scanner.read { _ in true }.lowercased()
    if let factor = units.first(where: { $0.key == unit })?.value {
      guard abs(value * factor) <= largestCSSNumber else { throw SyntaxError("\(text.excerpt) is too large") }
      // Dividing by 100 or 1000 is exact where multiplying by its rounded inverse is not.
      return factor < 1 ? value / (1 / factor) : value * factor
    }
  }
  throw SyntaxError("expected \(expected), but got \(text.excerpt)")
}

/// In radians, which is also the unit of a bare number.
public func parseAngle(_ text: String) throws -> Double {
  try parseNumber(
    text, units: ["": 1, "rad": 1, "deg": .pi / 180, "grad": .pi / 200, "turn": 2 * .pi],
    expected: "an angle such as 45deg, 0.5turn or 1.2rad")
}

/// In seconds, which is also the unit of a bare number.
public func parseTime(_ text: String) throws -> Double {
  try parseNumber(text, units: ["": 1, "s": 1, "ms": 0.001], expected: "a time such as 250ms or 1.5s")
}

let largestCSSNumber: Double = 1e15
