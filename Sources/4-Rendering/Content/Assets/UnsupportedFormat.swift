/// Recognises files that cannot be used, so that a refusal can say what was sent.
enum UnsupportedFormat {
  static let supportedImages: String = "an SVG, GIF, BMP, AVIF, HEIC, PNG, JPEG or WebP image"

  private static let signatures: [(start: [UInt8], name: String)] = [
    (Array("II*\0".utf8), "a TIFF image"),
    (Array("MM\0*".utf8), "a TIFF image"),
    (Array("II+\0".utf8), "a TIFF image"),
    (Array("MM\0+".utf8), "a TIFF image"),
    ([0xff, 0x0a], "a JPEG XL image"),
    (Array("\0\0\0\u{c}JXL ".utf8), "a JPEG XL image"),
    ([0xff, 0x4f, 0xff, 0x51], "a JPEG 2000 image"),
    (Array("\0\0\0\u{c}jP  ".utf8), "a JPEG 2000 image"),
    ([0, 0, 1, 0], "an ICO icon"),
    (Array("8BPS".utf8), "a Photoshop (PSD) image"),
    (Array("qoif".utf8), "a QOI image"),
    (Array("%PDF".utf8), "a PDF document"),
    (Array("%!PS".utf8), "a PostScript document"),
    (Array("PK\u{3}\u{4}".utf8), "a ZIP archive"),
    ([0x1f, 0x8b], "a gzip file"),
    ([0x1a, 0x45, 0xdf, 0xa3], "a WebM or Matroska video"),
  ]
  private static let bytesExamined: Int = 1024

  /// The end of a sentence that says what the file is not, as in ", but a GIF image". Empty for an unknown format.
  static func contrast(for bytes: [UInt8]) -> String {
    name(of: Array(bytes.prefix(bytesExamined))).map { ", but \($0)" } ?? ""
  }

  private static func name(of start: [UInt8]) -> String? {
    if start.has("ftyp", at: 4) { return "an MP4 or QuickTime video" }
    if let match = signatures.first(where: { start.starts(with: $0.start) }) { return match.name }
    if UploadedFont.recognizes(start) { return "a font" }
    if (1...7).contains(where: { start.has("P\($0)\n", at: 0) }) { return "a Netpbm (PPM) image" }
    return nameOfText(start)
  }

  private static func nameOfText(_ start: [UInt8]) -> String? {
    guard !start.contains(where: \.isControlCharacter) else { return nil }
    let text = String(decoding: start, as: UTF8.self).lowercased().utf8
    if text.includes("<html") || text.includes("<!doctype html") { return "an HTML page" }
    return "text"
  }
}

extension Collection<UInt8> {
  fileprivate func includes(_ text: String) -> Bool { indices.contains { self[$0...].starts(with: text.utf8) } }
}

extension UInt8 {
  /// Whether this byte of UTF-8 is a control character other than a tab or a line break.
  var isControlCharacter: Bool {
    self < UInt8(ascii: " ") && self != UInt8(ascii: "\t") && self != UInt8(ascii: "\n") && self != UInt8(ascii: "\r")
  }
}
