import Geometry

/// Lets libjpeg do as much of the shrinking as it can, and skip the rows and columns that are not wanted.
enum JPEGDecoder: ImageDecoder {
  static let name: String = "JPEG"

  private enum Marker {
    static let startOfScan: Int = 0xffda
    static let exif: Int = 0xffe1
    static let profile: Int = 0xffe2
    /// Those that a length follows.
    static let ofSegments: [ClosedRange<Int>] = [0xffc0...0xffcf, 0xffdb...0xfffe]
    static let size: Int = 2
  }

  /// In a segment of a profile it is followed by the part's number, and by the number of parts.
  private static let profileLabel: String = "ICC_PROFILE\0"
  private static let signature: [UInt8] = [0xff, 0xd8, 0xff]
  /// libjpeg shrinks to an eighth at most.
  private static let largestShift: Int = 3

  static func recognizes(_ bytes: [UInt8]) -> Bool { bytes.starts(with: signature) }

  static func header(of bytes: [UInt8]) throws(DecodingFailure) -> ImageHeader {
    try bytes.withUnsafeBufferPointer { file throws(DecodingFailure) in
      let reader = try JPEGReader(file)
      return ImageHeader(
        width: reader.width, height: reader.height, hasAlpha: false, orientation: orientation(of: bytes),
        workingBytes: reader.workingBytes, cropsCheaply: !reader.hasMultipleScans)
    }
  }

  static func decode(_ bytes: [UInt8], header: ImageHeader, level: MipLevel, window: PixelRect)
    throws(DecodingFailure) -> Bitmap
  {
    let shift = min(level.commonShift, largestShift)
    let divisor = Double(1 << shift)
    let size = Size(header.size.width / divisor, header.size.height / divisor)
    var filter = BoxFilter(from: size, to: level.bounds(of: header.bounds), window: window)
    try bytes.withUnsafeBufferPointer { file throws(DecodingFailure) in
      let reader = try JPEGReader(file)
      if reader.isCMYK { reader.inkConversion = .fromInks(colorSpace(of: bytes)) }
      try reader.readRows(of: filter.source, shift: shift) { filter.add($0) }
    }
    return filter.bitmap
  }

  static func colorSpace(of bytes: [UInt8]) -> ColorSpace? {
    let labelSize = profileLabel.utf8.count
    var parts: [Int: ArraySlice<UInt8>] = [:]
    forEachSegment(of: bytes) { marker, contents in
      guard marker == Marker.profile, contents.has(profileLabel, at: 0),
        let number = contents.number(at: labelSize, size: 1)
      else { return }
      parts[number] = contents.dropFirst(labelSize + 2)
    }
    guard (1...ColorSpace.mostProfileBytes).contains(parts.values.reduce(0) { $0 + $1.count }) else { return nil }
    return .profile(parts.sorted { $0.key < $1.key }.reduce(into: []) { $0 += $1.value })
  }

  private static func orientation(of bytes: [UInt8]) -> Orientation {
    var found: Orientation?
    forEachSegment(of: bytes) { marker, contents in
      if found == nil, marker == Marker.exif, contents.has("Exif", at: 0) { found = Orientation(exif: contents) }
    }
    return found ?? .upright
  }

  /// Walks the segments before the first scan. libjpeg could save them, but it would copy each, however many there are.
  private static func forEachSegment(of bytes: [UInt8], _ visit: (_ marker: Int, ArraySlice<UInt8>) -> Void) {
    var offset = Marker.size
    while let marker = bytes.number(at: offset, size: Marker.size), marker != Marker.startOfScan,
      let length = bytes.number(at: offset + Marker.size, size: 2)
    {
      guard Marker.ofSegments.contains(where: { $0.contains(marker) }) else {
        offset += 1
        continue
      }
      // The length counts its own two bytes.
      visit(marker, bytes.dropFirst(offset + Marker.size).prefix(length).dropFirst(2))
      offset += Marker.size + length
    }
  }
}
