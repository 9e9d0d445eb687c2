import Geometry

/// Decodes row by row, and stops after the last row that is wanted.
enum PNGDecoder: ImageDecoder {
  static let name: String = "PNG"

  private static let signature: [UInt8] = [0x89] + "PNG".utf8

  static func recognizes(_ bytes: [UInt8]) -> Bool { bytes.starts(with: signature) }

  static func header(of bytes: [UInt8]) throws(DecodingFailure) -> ImageHeader {
    try PNGReader(bytes, readsEXIF: true).header
  }

  static func decode(_ bytes: [UInt8], header: ImageHeader, level: MipLevel, window: PixelRect)
    throws(DecodingFailure) -> Bitmap
  {
    var filter = BoxFilter(from: header.size, to: level.bounds(of: header.bounds), window: window)
    let source = filter.source
    let passes = try readersOfEachPass(of: bytes)
    let row = UnsafeMutableBufferPointer<UInt32>.allocate(capacity: header.width)
    row.initialize(repeating: 0)
    defer { row.deallocate() }
    let wanted = UnsafeMutableBufferPointer(rebasing: row[source.minX..<source.maxX])
    for pass in passes { try pass.skipRows(source.minY) }
    for _ in 0..<source.height {
      for pass in passes { try pass.readRow(into: row) }
      if header.hasAlpha {
        for x in wanted.indices { wanted[x] = wanted[x].premultiplied }
      }
      filter.add(UnsafeBufferPointer(wanted))
    }
    if source.maxY == header.height { try passes.last?.readEnd() }
    return filter.bitmap
  }

  static func colorSpace(of bytes: [UInt8]) -> ColorSpace? { PNGChunks(bytes).colorSpace }

  /// An interlaced file spreads each row over seven passes. With a reader at the start of each, rows are completed one
  /// by one, so the image is never held whole. The price is inflating the file about twice.
  private static func readersOfEachPass(of bytes: [UInt8]) throws(DecodingFailure) -> [PNGReader] {
    var readers: [PNGReader] = []
    repeat {
      let reader = try PNGReader(bytes, readsEXIF: false)
      try reader.start(atPass: readers.count)
      readers.append(reader)
    } while readers.count < readers[0].passCount
    return readers
  }
}
