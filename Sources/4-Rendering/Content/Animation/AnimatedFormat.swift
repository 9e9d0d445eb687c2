import Geometry

/// Reads the frames of one format of animated image.
protocol AnimatedFormat: SendableMetatype {
  static var name: String { get }

  static func recognizes(_ bytes: [UInt8]) -> Bool

  /// Finds up to `limit` frames, and at least one, without decoding them.
  static func frames(of bytes: [UInt8], limit: Int) throws(DecodingFailure) -> FrameList

  /// The pixels of the frame's own rectangle.
  static func decode(_ frame: StoredFrame, of bytes: [UInt8]) throws(DecodingFailure) -> Bitmap

  static func colorSpace(of bytes: [UInt8]) -> ColorSpace?
}

struct FrameList: Sendable {
  var canvas: PixelRect
  var orientation: Orientation = .upright
  /// How often the file asks to be played. Nil is for ever.
  var plays: Int?
  var frames: [StoredFrame] = []
}

/// A frame as the file has it: a change to what the frames before it have left on the canvas.
struct StoredFrame: Sendable {
  /// What becomes of its rectangle before the next frame is drawn.
  enum Disposal { case keep, clear, restore }

  /// It may reach outside the canvas.
  var rect: PixelRect
  var seconds: Double
  var hasAlpha: Bool
  /// Whether the canvas shows through its translucent pixels, or they replace it.
  var blends: Bool
  var disposal: Disposal
  /// Where its pixels are in the file.
  var data: Range<Int>
  /// In a GIF, the entry of the palette that is transparent.
  var transparentIndex: Int?
}

/// The first frame of an animated file, as a still image.
enum FirstFrameDecoder<Format: AnimatedFormat>: ImageDecoder {
  static var name: String { Format.name }

  static func recognizes(_ bytes: [UInt8]) -> Bool { Format.recognizes(bytes) }

  static func colorSpace(of bytes: [UInt8]) -> ColorSpace? { Format.colorSpace(of: bytes) }

  static func header(of bytes: [UInt8]) throws(DecodingFailure) -> ImageHeader {
    let list = try Format.frames(of: bytes, limit: 1)
    let first = list.frames[0]
    let fillsCanvas = first.rect == list.canvas
    // A side of a PNG may have 31 bits, and is refused only later.
    let frameBytes = min(list.canvas.area, Int(Int32.max)) * Bitmap.bytesPerPixel
    return ImageHeader(
      width: list.canvas.width, height: list.canvas.height, hasAlpha: first.hasAlpha || !fillsCanvas,
      orientation: list.orientation, workingBytes: fillsCanvas ? frameBytes : 2 * frameBytes)
  }

  static func decode(_ bytes: [UInt8], header: ImageHeader, level: MipLevel, window: PixelRect)
    throws(DecodingFailure) -> Bitmap
  {
    let first = try Format.frames(of: bytes, limit: 1).frames[0]
    var canvas = try Format.decode(first, of: bytes)
    if first.rect != header.bounds {
      let patch = exchange(&canvas, with: Bitmap(width: header.width, height: header.height))
      canvas.draw(patch, at: first.rect, blending: false)
    }
    var filter = BoxFilter(from: header.size, to: level.bounds(of: header.bounds), window: window)
    filter.add(filter.source, of: canvas)
    return filter.bitmap
  }
}
