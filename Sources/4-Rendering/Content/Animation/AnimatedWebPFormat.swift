import CWebP
import Geometry

enum AnimatedWebPFormat: AnimatedFormat {
  static let name: String = WebPDecoder.name

  /// In the `VP8X` chunk, which comes first if there is one.
  private static let flagsOffset: Int = 20

  static func recognizes(_ bytes: [UInt8]) -> Bool {
    guard WebPDecoder.recognizes(bytes), bytes.has("VP8X", at: 12) else { return false }
    return (bytes.number(at: flagsOffset, size: 1) ?? 0) & Int(ANIMATION_FLAG.rawValue) != 0
  }

  static func colorSpace(of bytes: [UInt8]) -> ColorSpace? { WebPDecoder.colorSpace(of: bytes) }

  static func frames(of bytes: [UInt8], limit: Int) throws(DecodingFailure) -> FrameList {
    try bytes.withUnsafeBufferPointer { file throws(DecodingFailure) in
      try WebPReader(file).frames(in: file, limit: limit)
    }
  }

  static func decode(_ frame: StoredFrame, of bytes: [UInt8]) throws(DecodingFailure) -> Bitmap {
    try bytes[frame.data].withUnsafeBufferPointer { data throws(DecodingFailure) in
      try WebPReader.decode(WebPData(bytes: data.baseAddress, size: data.count), at: (0, 0), in: frame.rect)
    }
  }
}
