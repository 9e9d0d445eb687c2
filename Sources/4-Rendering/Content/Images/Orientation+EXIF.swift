extension Orientation {
  private static let prefix: String = "Exif\0\0"
  private static let largestBlock: Int = 1 << 16
  /// An entry of a TIFF directory is a tag and a type of 2 bytes each, then a count and a value of 4 each.
  private static let entrySize: Int = 12
  private static let typeOffset: Int = 2
  private static let valueOffset: Int = 8
  private static let orientationTag: Int = 0x0112
  private static let longType: Int = 4

  /// Reads a block of EXIF data. One that is damaged, or has no orientation, counts as upright.
  init(exif: some Sequence<UInt8>) {
    let block = Array(exif.prefix(Self.largestBlock))
    let tiff = block.dropFirst(block.has(Self.prefix, at: 0) ? Self.prefix.utf8.count : 0)
    let isBigEndian = tiff.has("MM", at: 0)
    func short(at offset: Int) -> Int { tiff.number(at: offset, size: 2, isBigEndian: isBigEndian) ?? 0 }
    func long(at offset: Int) -> Int { tiff.number(at: offset, size: 4, isBigEndian: isBigEndian) ?? 0 }

    let directory = long(at: 4)
    let entries = (0..<short(at: directory)).lazy.map { directory + 2 + Self.entrySize * $0 }
    let code = entries.first { short(at: $0) == Self.orientationTag }.map { entry in
      let isLong = short(at: entry + Self.typeOffset) == Self.longType
      return isLong ? long(at: entry + Self.valueOffset) : short(at: entry + Self.valueOffset)
    }
    self = code.flatMap(Orientation.init(rawValue:)) ?? .upright
  }
}
