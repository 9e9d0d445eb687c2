import Geometry

enum GIFFormat: AnimatedFormat {
  static let name: String = "GIF"

  static func recognizes(_ bytes: [UInt8]) -> Bool { bytes.has("GIF87a", at: 0) || bytes.has("GIF89a", at: 0) }

  static func frames(of bytes: [UInt8], limit: Int) throws(DecodingFailure) -> FrameList {
    try GIFReader(bytes).readFrames(limit: limit)
  }

  static func decode(_ frame: StoredFrame, of bytes: [UInt8]) throws(DecodingFailure) -> Bitmap {
    try GIFReader(bytes).readPixels(of: frame)
  }

  static func colorSpace(of bytes: [UInt8]) -> ColorSpace? { nil }
}
