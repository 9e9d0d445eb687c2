import Typography

extension TextSpec {
  /// A run takes about as long to lay out as this many bytes of text.
  private static let bytesLikeRun: Int = 20
  private static let mostLightBytes: Int = 10_000
  /// For pango's glyphs and attributes, and for the marks that are made of them.
  private static let bytesPerTextByte: Int = 384
  /// For a line or a run, each of which has an item and a glyph string of its own.
  private static let bytesPerItem: Int = 640
  /// For the set of fonts that pango matches to a style.
  private static let bytesPerStyle: Int = 64 << 10
  /// For the shape of a character beyond ASCII, which may not be cached yet.
  private static let bytesPerOutline: Int = 4 << 10
  private static let bytesPerEmoji: Int = 64 << 10

  var workload: Workload {
    let passes = minimumScaleFactor < 1 ? Self.bisections : 1
    return passes * (byteCount + runs.count * Self.bytesLikeRun) > Self.mostLightBytes ? .heavy : .light
  }

  /// An estimate of the most memory that laying the text out holds at once.
  var bytesToLayOut: Int {
    // In a narrow space, every character may get a line of its own.
    let lines = wrapped ? byteCount : runs.reduce(0) { $0 + $1.string.utf8.count(where: { $0 == UInt8(ascii: "\n") }) }
    return byteCount * Self.bytesPerTextByte + (lines + runs.count) * Self.bytesPerItem
      + min(runs.count, Self.mostStyles) * Self.bytesPerStyle + shapeBytes
  }

  private var shapeBytes: Int {
    let characters = Set(runs.lazy.flatMap(\.string.unicodeScalars).filter { !$0.isASCII })
    let detailedEmoji = min(characters.count(where: \.properties.isEmoji), MarkCollector.mostDetailedImages)
    return characters.count * Self.bytesPerOutline + detailedEmoji * Self.bytesPerEmoji
  }

  private var byteCount: Int { runs.reduce(0) { $0 + $1.string.utf8.count } }
}
