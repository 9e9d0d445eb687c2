import Memory
import Wire

/// What can be told about an SVG file without parsing it.
enum SVGText {
  /// Editors put long comments and entities before the root.
  private static let bytesExamined: Int = 32 << 10
  private static let mostUnpackedBytes: Int = 64 << 20
  private static let utf8Mark: [UInt8] = [0xef, 0xbb, 0xbf]
  private static let utf16Marks: [[UInt8]] = [[0xff, 0xfe], [0xfe, 0xff]]
  private static let mostReferencesNamed: Int = 8
  private static let longestReference: Int = 200
  private static let features: [(signs: [String], warning: String)] = [
    (["<animate", "<set ", "@keyframes"], "its animations are not played"),
    (["<script"], "its scripts are not run"),
    (["<foreignObject"], "the HTML in its foreignObject is not drawn"),
    (["@font-face"], "its own fonts are not loaded, and installed ones stand in"),
    (["@import"], "the style sheets that it imports are not loaded"),
  ]

  /// Plain or compressed with gzip.
  static func recognizes(_ bytes: [UInt8]) -> Bool {
    var start = bytes[...].isGzip ? bytes[...].inflated(limit: bytesExamined).bytes : Array(bytes.prefix(bytesExamined))
    if utf16Marks.contains(where: start.starts(with:)) { start = start.dropFirst(2).filter { $0 != 0 } }
    guard withoutPreamble(start).first == UInt8(ascii: "<"),
      let root = (start.offsets(of: "<svg") + start.offsets(of: ":svg ")).min()
    else { return false }
    return !["<html", "<HTML", "<!DOCTYPE html", "<!doctype html"].flatMap { start.offsets(of: $0) }.contains {
      $0 < root
    }
  }

  /// The XML of a file, with a reservation if that is a copy.
  static func unpack(_ bytes: [UInt8], name: String, budget: MemoryBudget) throws(RequestError)
    -> (text: [UInt8], memory: Reservation?)
  {
    let subject = "the image \(name.quoted)"
    guard bytes[...].isGzip else {
      // XML allows nothing before its declaration, but templates often leave a blank line there.
      guard case let text = withoutPreamble(bytes), text.startIndex > 0 else { return (bytes, nil) }
      return (Array(text), try budget.reserve(text.count, .lasting, for: subject))
    }
    // A gzip file ends with its unpacked size. The array that grows to it may be twice as large.
    let size = min(bytes.number(at: max(bytes.count - 4, 0), size: 4, isBigEndian: false) ?? 0, mostUnpackedBytes)
    let memory = try budget.reserve(2 * size, .lasting, for: subject)
    let (text, isComplete) = bytes[...].inflated(limit: size)
    guard text.count <= mostUnpackedBytes else {
      throw .badAsset(name, "it unpacks to more than \(mostUnpackedBytes >> 20) MiB")
    }
    guard isComplete else { throw .badAsset(name, "its gzip data is truncated or damaged") }
    return (Array(withoutPreamble(text)), memory)
  }

  /// What the file uses that is not drawn, as clauses about it.
  static func omissions(in text: [UInt8]) -> [String] {
    var outside: [String] = []
    for offset in text.offsets(of: "href=") + text.offsets(of: "url(") where outside.count < mostReferencesNamed {
      if let target = outsideTarget(at: offset, in: text), !outside.contains(target) { outside.append(target) }
    }
    return outside.map { "\($0.quoted) is outside the file, and is left out" }
      + features.filter { $0.signs.contains { !text.offsets(of: $0, limit: 1).isEmpty } }.map(\.warning)
  }

  /// Nil for a fragment, a `data:` URL and the target of a hyperlink.
  private static func outsideTarget(at offset: Int, in text: [UInt8]) -> String? {
    let quotes = Array("\"' ".utf8)
    var value = text[offset...].prefix(longestReference).drop { !"=(".utf8.contains($0) }.dropFirst()
    value = value.drop(while: quotes.contains)
    if value.has("&quot;", at: 0) { value = value.dropFirst("&quot;".utf8.count) }
    value = value.prefix { !"\"')<>".utf8.contains($0) }
    guard !value.isEmpty, !value.has("#", at: 0), !value.has("data:", at: 0) else { return nil }
    let tagStart = text[..<offset].suffix(longestReference).lastIndex(of: UInt8(ascii: "<"))
    let isHyperlink = text.has("href", at: offset) && tagStart.map { text.has("<a ", at: $0) } == true
    return isHyperlink ? nil : String(decoding: value, as: UTF8.self)
  }

  /// Without a byte order mark and white space.
  private static func withoutPreamble(_ bytes: [UInt8]) -> ArraySlice<UInt8> {
    bytes.dropFirst(bytes.starts(with: utf8Mark) ? utf8Mark.count : 0).drop { " \t\r\n".utf8.contains($0) }
  }
}
