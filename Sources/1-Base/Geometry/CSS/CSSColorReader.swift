/// Reads the colour functions of CSS, which may be nested in `color-mix()`.
struct CSSColorReader {
  /// How one component is written.
  private enum Syntax {
    case hue
    /// What the number 1 and 100% stand for, and the range to which the result is clamped.
    case number(one: Double = 1, full: Double, ClosedRange<Double> = -Double.infinity...Double.infinity)
  }

  private static let longestText: Int = 65_536
  private static let deepestMix: Int = 32
  private static let share: Syntax = .number(full: 1, 0...1)
  private static let percentage: Syntax = .number(one: 0.01, full: 1, 0...1)

  private var scanner: TextScanner

  /// `text` is in lower case.
  static func color(in text: String) throws -> CSSColorValue {
    guard text.utf8.count <= longestText else { throw SyntaxError("a CSS value may have at most \(longestText) bytes") }
    var reader = CSSColorReader(scanner: TextScanner(text))
    let color = try reader.readColor(named: reader.readWord(), depth: 0)
    reader.scanner.skipSpaces()
    guard reader.scanner.next == nil else { throw reader.scanner.expected("the end of the colour") }
    return color
  }

  /// `name` has just been read.
  private mutating func readColor(named name: String, depth: Int) throws -> CSSColorValue {
    guard !name.isEmpty else { throw scanner.expected("a colour") }
    guard scanner.skip("(") else {
      let color = try Color(cssWord: name)
      return CSSColorValue(space: .srgb, components: [color.red, color.green, color.blue], alpha: color.alpha)
    }
    let color = name == "color-mix" ? try readMix(depth: depth) : try readFunction(name)
    guard skip(")") else { throw scanner.expected("\")\"") }
    return color
  }

  private mutating func readFunction(_ name: String) throws -> CSSColorValue {
    let (space, syntax) = try readForm(of: name)
    var words = [readWord()]
    let hasCommas = skip(",")
    words.append(readWord())
    if hasCommas == skip(",") { words.append(readWord()) }
    let alpha = skip(hasCommas ? "," : "/") ? readWord() : "1"
    guard words.first != "from" else { throw SyntaxError("relative colours are not supported; use color-mix()") }
    guard !words.contains("calc"), alpha != "calc" else { throw SyntaxError("calc() is not supported in a colour") }
    guard words.count == 3, !words.contains(""), readWord().isEmpty else {
      throw SyntaxError("\(name)() takes three values and an optional alpha, as a, b, c, alpha or a b c / alpha")
    }
    return CSSColorValue(
      space: space, components: try zip(words, syntax).map(Self.component), alpha: try Self.component(alpha, Self.share)
    )
  }

  private mutating func readForm(of function: String) throws -> (CSSColorSpace, [Syntax]) {
    let labLightness = Syntax.number(full: 100, 0...100)
    switch function {
    case "rgb", "rgba": return (.srgb, Array(repeating: .number(one: 1.0 / 255, full: 1, 0...1), count: 3))
    case "hsl", "hsla": return (.hsl, [.hue, Self.percentage, Self.percentage])
    case "hwb": return (.hwb, [.hue, Self.percentage, Self.percentage])
    case "lab": return (.lab, [labLightness, .number(full: 125), .number(full: 125)])
    case "lch": return (.lch, [labLightness, .number(full: 150, 0...Double.infinity), .hue])
    case "oklab": return (.oklab, [Self.share, .number(full: 0.4), .number(full: 0.4)])
    case "oklch": return (.oklch, [Self.share, .number(full: 0.4, 0...Double.infinity), .hue])
    case "color":
      let space = try readSpace(among: CSSColorSpace.allCases.filter { $0.roles.contains(.red) })
      return (space, Array(repeating: .number(full: 1), count: 3))
    default:
      throw SyntaxError(
        "unknown colour function \(function.excerpt); expected rgb(), hsl(), hwb(), lab(), lch(), oklab(), oklch(), "
          + "color() or color-mix()")
    }
  }

  private mutating func readSpace(among spaces: [CSSColorSpace]) throws -> CSSColorSpace {
    let name = readWord()
    guard let space = CSSColorSpace(name: name), spaces.contains(space) else {
      let names = spaces.map(\.rawValue).joined(separator: ", ")
      throw SyntaxError("unknown colour space \(name.excerpt); expected one of \(names)")
    }
    return space
  }

  private static func component(_ word: String, _ syntax: Syntax) throws -> Double? {
    guard word != "none" else { return nil }
    guard case .number(let one, let full, let range) = syntax else {
      return try parseNumber(
        word, units: ["": 1, "deg": 1, "rad": 180 / .pi, "grad": 0.9, "turn": 360],
        expected: "a hue such as 120, 120deg or 0.5turn")
    }
    let value = try parseNumber(word, units: ["": one, "%": full / 100], expected: "a number or a percentage")
    return value.clamped(range.lowerBound, range.upperBound)
  }

  // MARK: Mixes

  private mutating func readMix(depth: Int) throws -> CSSColorValue {
    guard depth < Self.deepestMix else {
      throw SyntaxError("color-mix() may be nested \(Self.deepestMix) deep at most")
    }
    let (space, arc) = try readMethod()
    let first = try readPart(depth: depth + 1)
    guard skip(",") else { throw scanner.expected("\",\" and a second colour") }
    let second = try readPart(depth: depth + 1)
    let firstShare = first.share ?? second.share.map { 1 - $0 } ?? 0.5
    let total = firstShare + (second.share ?? 1 - firstShare)
    var mix = first.color.mixed(with: second.color, by: total > 0 ? 1 - firstShare / total : 0.5, in: space, along: arc)
    // What the shares leave over is transparent.
    if total < 1 { mix.alpha = (mix.alpha ?? 1) * total }
    return mix
  }

  /// As in `in oklch longer hue,`. It may be left out.
  private mutating func readMethod() throws -> (CSSColorSpace, CSSColorValue.HueArc) {
    var ahead = self
    guard ahead.readWord() == "in" else { return (.oklab, .shorter) }
    self = ahead
    let space = try readSpace(among: CSSColorSpace.allCases)
    if skip(",") { return (space, .shorter) }
    guard space.roles.contains(.hue) else { throw scanner.expected("\",\"") }
    guard let arc = CSSColorValue.HueArc(rawValue: readWord()), readWord() == "hue", skip(",") else {
      throw SyntaxError("after \(space.rawValue), expected a comma, or shorter, longer, increasing or decreasing hue")
    }
    return (space, arc)
  }

  /// A colour, with its percentage before or after it.
  private mutating func readPart(depth: Int) throws -> (color: CSSColorValue, share: Double?) {
    let first = readWord()
    let startsWithShare = first.hasSuffix("%")
    let color = try readColor(named: startsWithShare ? readWord() : first, depth: depth)
    let word = startsWithShare ? first : readWord()
    guard !word.isEmpty else { return (color, nil) }
    let share = try parseNumber(word, units: ["%": 0.01], expected: "a percentage")
    guard (0...1).contains(share) else { throw SyntaxError("expected 0% to 100%, but got \(word.excerpt)") }
    return (color, share)
  }

  // MARK: Tokens

  /// Empty if punctuation comes next. Minified CSS has no space after a percent sign, so that ends a word too.
  private mutating func readWord() -> String {
    scanner.skipSpaces()
    let word = scanner.read { !$0.isSpace && !"(),/%".unicodeScalars.contains($0) }
    return scanner.skip("%") ? word + "%" : word
  }

  private mutating func skip(_ punctuation: Unicode.Scalar) -> Bool {
    scanner.skipSpaces()
    return scanner.skip(punctuation)
  }
}
