import Geometry
import Wire

extension TextSpec {
  /// The names that `fontWeight` takes beside numbers.
  public static let namedWeights: KeyValuePairs<String, Double> = [
    "ultraLight": 100, "thin": 200, "light": 300, "regular": 400, "normal": 400, "medium": 500, "semibold": 600,
    "bold": 700, "heavy": 800, "black": 900,
  ]
  public static let mostRuns: Int = 4096
  /// Each combination of font, weight and size loads a font, which takes milliseconds.
  public static let mostStyles: Int = 128
  public static let mostFeatures: Int = 64
  public static let longestFontName: Int = 256
}

extension JSON {
  /// The `string` of a text layer: text, or a list of texts and styled runs.
  public func asTextRuns() throws -> [TextRun] {
    guard string != nil || array != nil else { throw mismatch("a string or a list of styled runs") }
    try requireAtMost(TextSpec.mostRuns, array?.count ?? 1, "runs in a text")
    let runs = try array == nil ? [asTextRun()] : asList { try $0.asTextRun() }
    try requireAtMost(TextSpec.longestString, runs.reduce(0) { $0 + $1.string.utf8.count }, "bytes in a text")
    if runs.count > TextSpec.mostStyles {
      let styles = Set(runs.map { "\($0.font ?? "") \($0.fontWeight ?? 0) \($0.fontSize ?? 0)" })
      try requireAtMost(TextSpec.mostStyles, styles.count, "combinations of font, weight and size in a text")
    }
    return runs
  }

  public func asFontName() throws -> String {
    let name = try asString()
    try requireAtMost(TextSpec.longestFontName, name.utf8.count, "bytes in a font name")
    return name
  }

  /// A number as in CSS, or one of `TextSpec.namedWeights`.
  public func asFontWeight() throws -> Double {
    guard let string else { return try asNumber(in: 1...1000) }
    if let number = Double(string), number.isFinite { return try number.checked(in: 1...1000) }
    return TextSpec.namedWeights[try asChoice("font weight", among: TextSpec.namedWeights.map(\.key))].value
  }

  /// A list such as `["tnum", "-liga"]`, the same in one string with commas, or `{"tnum": true, "liga": false}`.
  public func asFontFeatures() throws -> [FontFeature] {
    let listed = string?.split(separator: ",", maxSplits: TextSpec.mostFeatures)
    try requireAtMost(TextSpec.mostFeatures, listed?.count ?? array?.count ?? object?.members.count ?? 0, "features")
    if let listed { return try listed.map { try FontFeature($0) } }
    guard let object else { return try asList { try FontFeature($0.asString()) } }
    return try object.sortedMembers.map { tag, setting in
      try at(.key(tag)) {
        try FontFeature("\(tag)=\(setting.bool.map { $0 ? 1 : 0 } ?? setting.asInteger(in: 0...65_535))")
      }
    }
  }

  /// A CSS colour, or `[r, g, b]` or `[r, g, b, a]` in 0…1.
  public func asColor() throws -> Color {
    if let string {
      do {
        return try Color(css: string)
      } catch let error as SyntaxError {
        guard string.utf8.count < 32, string.allSatisfy(\.isLetter) else {
          throw RequestError(.invalidValue, error.message)
        }
        throw RequestError.unknown("colour", string, among: Color.cssNames, reason: .invalidValue)
      }
    }
    guard let array, (3...4).contains(array.count) else { throw mismatch("a CSS colour, [r, g, b] or [r, g, b, a]") }
    let parts = try asList { try $0.asNumber(in: 0...1) }
    return Color(parts[0], parts[1], parts[2], parts.count == 4 ? parts[3] : 1)
  }

  public init(_ color: Color) { self.init(numbers: [color.red, color.green, color.blue, color.alpha]) }
  public init(_ features: [FontFeature]) { self.init(strings: features.map(\.description)) }

  /// What `asTextRuns` reads back as `runs`.
  public init(_ runs: [TextRun]) {
    if runs.isEmpty || runs == [TextRun(runs[0].string)] {
      self = .string(runs.first?.string ?? "")
    } else {
      self = .array(runs.map(\.json))
    }
  }

  private func asTextRun() throws -> TextRun {
    if let string { return TextRun(string) }
    let fields = try Fields(self, known: TextRun.fieldNames)
    try fields.atMostOne(of: "string", "text")
    var run = TextRun(try fields.required(fields.has("text") ? "text" : "string") { try $0.asString() })
    run.font = try fields.optional("font") { try $0.asFontName() }
    run.fontWeight = try fields.optional("fontWeight") { try $0.asFontWeight() }
    run.fontSize = try fields.optional("fontSize") { try $0.asNumber(in: 0...Self.largestMagnitude) }
    run.fontFeatures = try fields.optional("fontFeatures") { try $0.asFontFeatures() }
    run.foregroundColor = try fields.optional("foregroundColor") { try $0.asColor() }
    run.letterSpacing = try fields.optional("letterSpacing") { try $0.asNumber(in: -1000...1000) }
    run.italic = try fields.optional("italic") { try $0.asBool() }
    run.underline = try fields.optional("underline") { try $0.asBool() }
    run.strikethrough = try fields.optional("strikethrough") { try $0.asBool() }
    return run
  }
}

extension TextRun {
  /// `text` is another name for `string`.
  public static let fieldNames: [String] = [
    "string", "text", "font", "fontWeight", "fontSize", "fontFeatures", "foregroundColor", "letterSpacing", "italic",
    "underline", "strikethrough",
  ]

  fileprivate var json: JSON {
    var object: JSONObject = ["string": .string(string)]
    object["font"] = font.map(JSON.string)
    object["fontWeight"] = fontWeight.map(JSON.number)
    object["fontSize"] = fontSize.map(JSON.number)
    object["fontFeatures"] = fontFeatures.map { JSON($0) }
    object["foregroundColor"] = foregroundColor.map { JSON($0) }
    object["letterSpacing"] = letterSpacing.map(JSON.number)
    object["italic"] = italic.map(JSON.bool)
    object["underline"] = underline.map(JSON.bool)
    object["strikethrough"] = strikethrough.map(JSON.bool)
    return .object(object)
  }
}

private func requireAtMost(_ most: Int, _ count: Int, _ what: String) throws {
  if count > most { throw RequestError(.invalidValue, "there may be at most \(most) \(what)") }
}
