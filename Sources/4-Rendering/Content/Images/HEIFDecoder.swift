import Geometry

/// The primary image of a HEIF container, which a decoder process reads with libheif. It comes upright and in sRGB.
protocol HEIFDecoder: ImageDecoder {
  /// A file names at least one of them in its `ftyp` box.
  static var brands: [String] { get }
}

enum AVIFDecoder: HEIFDecoder {
  static let name: String = "AVIF"
  static let brands: [String] = ["avif", "avis"]
}

/// An AVIF file has the last two brands as well, so it must be tried first.
enum HEICDecoder: HEIFDecoder {
  static let name: String = "HEIC"
  static let brands: [String] = ["heic", "heix", "hevc", "hevx", "mif1", "msf1"]
}

private enum HEIFCost {
  static let baseBytes: Int = 16 << 20
  /// For the codec's planes, libheif's copy of them, its steps to RGBA, and a copy that is turned upright.
  static let bytesPerPixel: Int = 16
  static let bytesPerDeepPixel: Int = 32
  static let baseSeconds: Double = 5
  /// Ten times what a small board needs.
  static let secondsPerPixel: Double = 5e-6
}

extension HEIFDecoder {
  static func recognizes(_ bytes: [UInt8]) -> Bool {
    let longestBox = 256
    guard bytes.has("ftyp", at: 4), let size = bytes.number(at: 0, size: 4) else { return false }
    return stride(from: 8, to: min(size, longestBox), by: 4).contains { offset in
      brands.contains { bytes.has($0, at: offset) }
    }
  }

  static func header(of bytes: [UInt8]) throws(DecodingFailure) -> ImageHeader {
    let baseBytes = HEIFCost.baseBytes + 2 * bytes.count
    let request = DecoderRequest(.measureHEIF, seconds: HEIFCost.baseSeconds, memoryBytes: baseBytes)
    let reply = try DecoderProcess.run(request, on: bytes, giving: UInt8.self).reply
    // Larger sides are refused later, with a better message. These keep the products in range.
    let size = PixelRect(width: Int(reply.size.x.clamped(0, 0x1p24)), height: Int(reply.size.y.clamped(0, 0x1p24)))
    let bytesPerPixel = reply.bitsPerSample > UInt8.bitWidth ? HEIFCost.bytesPerDeepPixel : HEIFCost.bytesPerPixel
    return ImageHeader(
      width: size.width, height: size.height, hasAlpha: reply.hasAlpha, orientation: .upright,
      workingBytes: baseBytes + size.area * bytesPerPixel)
  }

  static func decode(_ bytes: [UInt8], header: ImageHeader, level: MipLevel, window: PixelRect)
    throws(DecodingFailure) -> Bitmap
  {
    let request = DecoderRequest(
      .decodeHEIF, seconds: HEIFCost.baseSeconds + HEIFCost.secondsPerPixel * Double(header.bounds.area),
      memoryBytes: header.workingBytes, window: window, of: level.bounds(of: header.bounds))
    return try DecoderProcess.pixels(for: request, of: bytes)
  }
}
