import Geometry
import Platform

/// Reads one format of image file. Levels and windows are as stored, before the orientation is applied.
protocol ImageDecoder: SendableMetatype {
  static var name: String { get }

  static func recognizes(_ bytes: [UInt8]) -> Bool
  /// Cheap, and allocates nothing by the size that the file claims.
  static func header(of bytes: [UInt8]) throws(DecodingFailure) -> ImageHeader
  /// A whole level. It reads all of the file, so it finds a fault anywhere in it.
  static func decode(_ bytes: [UInt8], header: ImageHeader, level: MipLevel) throws(DecodingFailure) -> Bitmap
  /// A window that lies inside a level. A pixel is the same in every window that holds it.
  static func decode(_ bytes: [UInt8], header: ImageHeader, level: MipLevel, window: PixelRect)
    throws(DecodingFailure) -> Bitmap
  /// What decoding a window takes beyond its result and the header's `workingBytes`.
  static func bufferBytes(header: ImageHeader, level: MipLevel, window: PixelRect) -> Int

  /// That of the decoded pixels. Nil is sRGB.
  static func colorSpace(of bytes: [UInt8]) -> ColorSpace?
}

extension ImageDecoder {
  static func decode(_ bytes: [UInt8], header: ImageHeader, level: MipLevel) throws(DecodingFailure) -> Bitmap {
    try decode(bytes, header: header, level: level, window: level.bounds(of: header.bounds))
  }

  /// The whole image at 1/2^`shift` of its size.
  static func decode(_ bytes: [UInt8], header: ImageHeader, shift: Int) throws(DecodingFailure) -> Bitmap {
    try decode(bytes, header: header, level: MipLevel(shift: shift))
  }

  static func bufferBytes(header: ImageHeader, level: MipLevel, window: PixelRect) -> Int { 0 }

  static func colorSpace(of bytes: [UInt8]) -> ColorSpace? { nil }
}

struct ImageHeader: Sendable {
  /// As stored, before the orientation is applied.
  var width: Int
  var height: Int
  var hasAlpha: Bool
  var orientation: Orientation
  /// An estimate of what the library allocates to decode any part of the image.
  var workingBytes: Int
  /// Whether the library passes over the pixels outside a window much faster than it decodes them.
  var cropsCheaply: Bool = false

  var size: Size { Size(Double(width), Double(height)) }
  var bounds: PixelRect { PixelRect(width: width, height: height) }
}

enum DecodingFailure: Error {
  case outOfMemory
  /// With the cause, as a clause about the file.
  case unreadable(String)
  /// With the Debian package of an optional library.
  case missingPackage(String)
  // The ways in which a decoder process fails.
  case noProcess(SystemError)
  case tooSlow(seconds: Double)
  /// With the bytes that it was allowed, since a library that runs out of them usually crashes.
  case crashed(Int)

  static let truncated: DecodingFailure = .unreadable("it is truncated")
  static let damagedHeader: DecodingFailure = .unreadable("its header is damaged")
  static let damagedPixels: DecodingFailure = .unreadable("its pixel data is damaged")
}
