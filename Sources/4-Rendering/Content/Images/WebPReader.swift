import CWebP
import Geometry

/// The first frame of a WebP file, through libwebp. In an animation it may fill only a part of the canvas.
final class WebPReader {
  /// "RIFF" and the size of what follows.
  private static let riffHeaderSize: Int = 8
  private static let durationsPerSecond: Double = 1000
  private static let losslessFormat: Int32 = 2
  /// For a row of macroblocks with its filter cache, or for the rows that are being transformed and scaled.
  private static let bytesPerColumn: Int = 128
  private static let tableBytes: Int = 256 << 10
  /// Lossless data can refer to any earlier pixel, so libwebp holds them all, beside the data of its transforms.
  private static let bytesPerLosslessPixel: Double = 4.5
  /// The alpha of a lossy file is lossless data, which is then copied to a plane of its own.
  private static let bytesPerAlphaPixel: Double = bytesPerLosslessPixel + 1

  private let container: OpaquePointer
  private var frame: WebPIterator = WebPIterator()

  /// `file` must outlive the reader.
  init(_ file: UnsafeBufferPointer<UInt8>) throws(DecodingFailure) {
    guard let size = file.number(at: 4, size: 4, isBigEndian: false), Self.riffHeaderSize + size <= file.count else {
      throw .truncated
    }
    var data = WebPData(bytes: file.baseAddress, size: file.count)
    guard let container = WebPDemux(&data) else { throw .unreadable("its chunks are damaged") }
    self.container = container
    guard WebPDemuxGetFrame(container, 1, &frame) != 0 else { throw .damagedPixels }
  }

  deinit { WebPDemuxDelete(container) }

  var header: ImageHeader {
    var exif = WebPChunkIterator()
    WebPDemuxGetChunk(container, "EXIF", 1, &exif)
    let isAnimated = WebPDemuxGetI(container, WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG.rawValue != 0
    return ImageHeader(
      width: canvas.width, height: canvas.height, hasAlpha: frame.has_alpha != 0 || isAnimated,
      orientation: Orientation(exif: UnsafeBufferPointer(start: exif.chunk.bytes, count: exif.chunk.size)),
      workingBytes: workingBytes)
  }

  var colorSpace: ColorSpace? {
    var profile = WebPChunkIterator()
    guard WebPDemuxGetChunk(container, "ICCP", 1, &profile) != 0, profile.chunk.size <= ColorSpace.mostProfileBytes
    else { return nil }
    return .profile(Array(UnsafeBufferPointer(start: profile.chunk.bytes, count: profile.chunk.size)))
  }

  /// Moves on from the first frame, so it must be the reader's last use.
  func frames(in file: UnsafeBufferPointer<UInt8>, limit: Int) -> FrameList {
    let loops = Int(WebPDemuxGetI(container, WEBP_FF_LOOP_COUNT))
    var list = FrameList(canvas: canvas, orientation: header.orientation, plays: loops == 0 ? nil : loops)
    repeat {
      let start = frame.fragment.bytes - file.baseAddress!
      list.frames.append(
        StoredFrame(
          rect: frameRect, seconds: Double(frame.duration) / Self.durationsPerSecond, hasAlpha: frame.has_alpha != 0,
          blends: frame.blend_method == WEBP_MUX_BLEND,
          disposal: frame.dispose_method == WEBP_MUX_DISPOSE_BACKGROUND ? .clear : .keep,
          data: start..<start + frame.fragment.size))
    } while list.frames.count < limit && WebPDemuxNextFrame(&frame) != 0
    return list
  }

  /// The whole canvas, shrunk by libwebp.
  func read(_ level: MipLevel) throws(DecodingFailure) -> Bitmap {
    let size = level.bounds(of: frameRect)
    var options = WebPDecoderOptions()
    options.use_scaling = level == MipLevel(shift: 0) ? 0 : 1
    options.scaled_width = Int32(size.width)
    options.scaled_height = Int32(size.height)
    let corner = (x: frameRect.minX >> level.shiftX, y: frameRect.minY >> level.shiftY)
    return try Self.decode(frame.fragment, options, at: corner, in: level.bounds(of: canvas))
  }

  /// A part of the canvas at full size.
  func read(_ crop: PixelRect) throws(DecodingFailure) -> Bitmap {
    let drawn = crop.intersection(frameRect)
    guard !drawn.isEmpty else { return Bitmap(width: crop.width, height: crop.height) }
    var options = WebPDecoderOptions()
    options.use_cropping = 1
    options.crop_left = Int32(drawn.minX - frameRect.minX)
    options.crop_top = Int32(drawn.minY - frameRect.minY)
    options.crop_width = Int32(drawn.width)
    options.crop_height = Int32(drawn.height)
    return try Self.decode(frame.fragment, options, at: (drawn.minX - crop.minX, drawn.minY - crop.minY), in: crop)
  }

  private var canvas: PixelRect {
    PixelRect(
      width: Int(WebPDemuxGetI(container, WEBP_FF_CANVAS_WIDTH)),
      height: Int(WebPDemuxGetI(container, WEBP_FF_CANVAS_HEIGHT)))
  }

  private var frameRect: PixelRect {
    PixelRect(x: Int(frame.x_offset), y: Int(frame.y_offset), width: Int(frame.width), height: Int(frame.height))
  }

  private var workingBytes: Int {
    var features = WebPBitstreamFeatures()
    WebPGetFeatures(frame.fragment.bytes, frame.fragment.size, &features)
    let bytesPerLossyPixel = frame.has_alpha != 0 ? Self.bytesPerAlphaPixel : 0
    let bytesPerPixel = features.format == Self.losslessFormat ? Self.bytesPerLosslessPixel : bytesPerLossyPixel
    return Self.tableBytes + frameRect.width * Self.bytesPerColumn + Int(Double(frameRect.area) * bytesPerPixel)
  }

  /// A bitmap of the size of `bounds`, with the decoded frame at `corner`.
  static func decode(
    _ frame: WebPData, _ options: WebPDecoderOptions = WebPDecoderOptions(), at corner: (x: Int, y: Int),
    in bounds: PixelRect
  )
    throws(DecodingFailure) -> Bitmap
  {
    var bitmap = Bitmap(width: bounds.width, height: bounds.height)
    let stride = bounds.width * Bitmap.bytesPerPixel
    let start = corner.y * stride + corner.x * Bitmap.bytesPerPixel
    var config = WebPDecoderConfig()
    guard start < bitmap.byteCount, WebPInitDecoderConfig(&config) != 0 else { throw .damagedPixels }
    config.options = options
    config.output.colorspace = MODE_bgrA
    config.output.is_external_memory = 1
    let status = bitmap.pixels.withUnsafeMutableBytes { pixels in
      config.output.u.RGBA = WebPRGBABuffer(
        rgba: (pixels.baseAddress! + start).assumingMemoryBound(to: UInt8.self), stride: Int32(stride),
        size: pixels.count - start)
      return WebPDecode(frame.bytes, frame.size, &config)
    }
    switch status {
    case VP8_STATUS_OK: return bitmap
    case VP8_STATUS_OUT_OF_MEMORY: throw .outOfMemory
    case VP8_STATUS_NOT_ENOUGH_DATA: throw .truncated
    default: throw .damagedPixels
    }
  }
}
