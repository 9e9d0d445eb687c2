import Geometry

/// Windows and OS/2 bitmaps, row by row. One that is run-length encoded is first expanded to a byte a pixel.
enum BMPDecoder: ImageDecoder {
  static let name: String = "BMP"

  /// The codes that follow a run of no pixels. Any other is the length of a stretch that is not encoded.
  private enum Escape {
    static let endOfRow: Int = 0
    static let endOfImage: Int = 1
    static let jump: Int = 2
  }

  static func recognizes(_ bytes: [UInt8]) -> Bool { BMPLayout.recognizes(bytes) }

  static func header(of bytes: [UInt8]) throws(DecodingFailure) -> ImageHeader {
    let layout = try BMPLayout(bytes)
    return ImageHeader(
      width: layout.width, height: layout.height, hasAlpha: layout.alpha.mask != 0, orientation: .upright,
      workingBytes: layout.isEncoded ? layout.width * layout.height : 0, cropsCheaply: !layout.isEncoded)
  }

  static func colorSpace(of bytes: [UInt8]) -> ColorSpace? {
    (try? BMPLayout(bytes))?.profile.map { .profile(Array($0)) }
  }

  static func decode(_ bytes: [UInt8], header: ImageHeader, level: MipLevel, window: PixelRect)
    throws(DecodingFailure) -> Bitmap
  {
    var layout = try BMPLayout(bytes)
    let samples = layout.isEncoded ? try expandRuns(of: layout)[...] : layout.pixelData
    let bits = layout.isEncoded ? UInt8.bitWidth : layout.bitsPerPixel
    let rowBytes = layout.isEncoded ? layout.width : layout.rowBytes
    // Some programs declare an alpha channel and leave it empty.
    if layout.alpha.mask != 0, !hasAnyAlpha(layout) { layout.alpha = BMPLayout.Channel(mask: 0) }

    var filter = BoxFilter(from: header.size, to: level.bounds(of: header.bounds), window: window)
    let source = filter.source
    var row = [UInt32](repeating: 0, count: source.width)
    samples.withUnsafeBufferPointer { samples in
      for y in source.minY..<source.maxY {
        let start = (layout.isTopDown ? y : layout.height - 1 - y) * rowBytes
        for x in row.indices {
          row[x] = layout.pixel(for: sample(source.minX + x, ofRowAt: start, in: samples, bits: bits))
        }
        row.withUnsafeBufferPointer { filter.add($0) }
      }
    }
    return filter.bitmap
  }

  private static func sample(_ x: Int, ofRowAt start: Int, in samples: UnsafeBufferPointer<UInt8>, bits: Int) -> UInt32
  {
    let (byte, bit) = (x * bits).quotientAndRemainder(dividingBy: UInt8.bitWidth)
    var value = UInt32(samples[start + byte])
    guard bits >= UInt8.bitWidth else { return value >> (UInt8.bitWidth - bits - bit) & (1 << bits - 1) }
    for index in 1..<bits / UInt8.bitWidth {
      value |= UInt32(samples[start + byte + index]) << (UInt8.bitWidth * index)
    }
    return value
  }

  private static func hasAnyAlpha(_ layout: BMPLayout) -> Bool {
    layout.pixelData.withUnsafeBufferPointer { samples in
      (0..<layout.height).contains { y in
        (0..<layout.width).contains { x in
          sample(x, ofRowAt: y * layout.rowBytes, in: samples, bits: layout.bitsPerPixel) & layout.alpha.mask != 0
        }
      }
    }
  }

  /// The palette index of each pixel, in the order of the file. Pixels that the runs skip have the first colour.
  private static func expandRuns(of layout: BMPLayout) throws(DecodingFailure) -> [UInt8] {
    var indices = [UInt8](repeating: 0, count: layout.width * layout.height)
    var unread = layout.pixelData
    var x = 0
    var y = 0
    let pixelsPerByte = UInt8.bitWidth / layout.bitsPerPixel
    func nextByte() throws(DecodingFailure) -> Int {
      guard let byte = unread.popFirst() else { throw .truncated }
      return Int(byte)
    }
    /// At four bits a pixel, a run alternates between the two halves of its byte.
    func write(_ count: Int, from byte: Int) {
      for step in 0..<max(min(count, layout.width - x), 0) {
        let index = pixelsPerByte == 1 ? byte : step.isMultiple(of: 2) ? byte >> 4 : byte & 0xf
        indices[y * layout.width + x + step] = UInt8(index)
      }
      x += count
    }
    while y < layout.height {
      let count = try nextByte()
      let value = try nextByte()
      switch (count, value) {
      case (1..., _): write(count, from: value)
      case (_, Escape.endOfImage): return indices
      case (_, Escape.endOfRow):
        x = 0
        y += 1
      case (_, Escape.jump):
        x += try nextByte()
        y += try nextByte()
      default:
        let starts = stride(from: 0, to: value, by: pixelsPerByte)
        for start in starts { write(min(pixelsPerByte, value - start), from: try nextByte()) }
        if !starts.underestimatedCount.isMultiple(of: 2) { _ = try nextByte() }
      }
    }
    return indices
  }
}
