import Geometry

/// Lossy and lossless files, and the first frame of an animated one.
enum WebPDecoder: ImageDecoder {
  static let name: String = "WebP"

  /// libwebp decodes from the top for each strip, so strips are large.
  private static let stripPixels: Int = 8 << 20
  /// Upsampling of colour reads neighbouring pixels, and takes the edge of a crop for that of the image.
  private static let cropMargin: Int = 2

  static func recognizes(_ bytes: [UInt8]) -> Bool { bytes.has("RIFF", at: 0) && bytes.has("WEBP", at: 8) }

  static func header(of bytes: [UInt8]) throws(DecodingFailure) -> ImageHeader {
    try bytes.withUnsafeBufferPointer { file throws(DecodingFailure) in try WebPReader(file).header }
  }

  static func decode(_ bytes: [UInt8], header: ImageHeader, level: MipLevel) throws(DecodingFailure) -> Bitmap {
    try bytes.withUnsafeBufferPointer { file throws(DecodingFailure) in try WebPReader(file).read(level) }
  }

  static func decode(_ bytes: [UInt8], header: ImageHeader, level: MipLevel, window: PixelRect)
    throws(DecodingFailure) -> Bitmap
  {
    try decode(bytes, header: header, level: level, window: window, stripPixels: stripPixels)
  }

  /// libwebp scales a crop from the crop's own corner, which would leave seams. So a window is read at full size, in
  /// strips, and shrunk here.
  static func decode(_ bytes: [UInt8], header: ImageHeader, level: MipLevel, window: PixelRect, stripPixels: Int)
    throws(DecodingFailure) -> Bitmap
  {
    var filter = BoxFilter(from: header.size, to: level.bounds(of: header.bounds), window: window)
    let source = filter.source
    let stripHeight = max(stripPixels / source.width, 1)
    try bytes.withUnsafeBufferPointer { file throws(DecodingFailure) in
      let reader = try WebPReader(file)
      for top in stride(from: source.minY, to: source.maxY, by: stripHeight) {
        let strip = PixelRect(x: source.minX, y: top, width: source.width, height: stripHeight).intersection(source)
        let crop = crop(around: strip).intersection(header.bounds)
        filter.add(strip.relative(to: crop), of: try reader.read(crop))
      }
    }
    return filter.bitmap
  }

  static func bufferBytes(header: ImageHeader, level: MipLevel, window: PixelRect) -> Int {
    let width = min(window.width << level.shiftX, header.width)
    let height = min(window.height << level.shiftY, header.height, stripPixels / width + 1)
    return crop(around: PixelRect(width: width, height: height)).byteCount
  }

  static func colorSpace(of bytes: [UInt8]) -> ColorSpace? {
    bytes.withUnsafeBufferPointer { (try? WebPReader($0))?.colorSpace }
  }

  /// A lossy file stores colour for pairs of rows and columns, so a crop must start at even coordinates.
  private static func crop(around strip: PixelRect) -> PixelRect {
    var crop = strip.outset(by: cropMargin)
    crop.minX &= ~1
    crop.minY &= ~1
    return crop
  }
}
