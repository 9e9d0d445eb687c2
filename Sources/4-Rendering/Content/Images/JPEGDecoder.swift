import Geometry

/// Lets libjpeg do as much of the shrinking as it can, and skip the rows and columns that are not wanted.
enum JPEGDecoder: ImageDecoder {
  static let name: String = "JPEG"

  private enum Marker {
    static let startOfScan: Int = 0xffda
    static let exif: Int = 0xffe1
    /// Those that a length follows.
    static let ofSegments: [ClosedRange<Int>] = [0xffc0...0xffcf, 0xffdb...0xfffe]
    static let size: Int = 2
  }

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
      try JPEGReader(file).readRows(of: filter.source, shift: shift) { filter.add($0) }
    }
    return filter.bitmap
  }

  /// Walks the segments before the first scan. libjpeg could save them, but it would copy each, however many there are.
  private static func orientation(of bytes: [UInt8]) -> Orientation {
    var offset = Marker.size
    while let marker = bytes.number(at: offset, size: Marker.size), marker != Marker.startOfScan,
      let length = bytes.number(at: offset + Marker.size, size: 2)
    {
      guard Marker.ofSegments.contains(where: { $0.contains(marker) }) else {
        offset += 1
        continue
      }
      // The length counts its own two bytes.
      let contents = bytes.dropFirst(offset + Marker.size).prefix(length).dropFirst(2)
      if marker == Marker.exif, contents.has("Exif", at: 0) { return Orientation(exif: contents) }
      offset += Marker.size + length
    }
    return .upright
  }
}
