import CWebP

/// Lossy and lossless files, and the first frame of an animated one.
enum WebPDecoder: ImageDecoder {
  static let name: String = "WebP"

  static func recognizes(_ bytes: [UInt8]) -> Bool { bytes.has("RIFF", at: 0) && bytes.has("WEBP", at: 8) }

  static func header(of bytes: [UInt8]) throws(DecodingFailure) -> ImageHeader {
    try withContainer(bytes) { container in
      var chunk = WebPChunkIterator()
      WebPDemuxGetChunk(container, "EXIF", 1, &chunk)
      let flags = WebPDemuxGetI(container, WEBP_FF_FORMAT_FLAGS)
      var frame = WebPIterator()
      WebPDemuxGetFrame(container, 1, &frame)
      return ImageHeader(
        width: Int(WebPDemuxGetI(container, WEBP_FF_CANVAS_WIDTH)),
        height: Int(WebPDemuxGetI(container, WEBP_FF_CANVAS_HEIGHT)),
        hasAlpha: frame.has_alpha != 0 || flags & ANIMATION_FLAG.rawValue != 0,
        orientation: Orientation(exif: UnsafeBufferPointer(start: chunk.chunk.bytes, count: chunk.chunk.size)))
    }
  }

  static func decode(_ bytes: [UInt8], header: ImageHeader, shift: Int) throws(DecodingFailure) -> Bitmap {
    var bitmap = Bitmap(width: header.width.reduced(by: shift), height: header.height.reduced(by: shift))
    let stride = bitmap.width * 4
    let status = try withContainer(bytes) { container in
      var frame = WebPIterator()
      var config = WebPDecoderConfig()
      guard WebPDemuxGetFrame(container, 1, &frame) != 0, WebPInitDecoderConfig(&config) != 0 else {
        return VP8_STATUS_BITSTREAM_ERROR
      }
      // An animation's frame may fill only a part of the canvas.
      let start = (Int(frame.y_offset) >> shift) * stride + (Int(frame.x_offset) >> shift) * 4
      config.options.use_scaling = shift > 0 ? 1 : 0
      config.options.scaled_width = Int32(Int(frame.width).reduced(by: shift))
      config.options.scaled_height = Int32(Int(frame.height).reduced(by: shift))
      config.output.colorspace = MODE_bgrA
      config.output.is_external_memory = 1
      return bitmap.pixels.withUnsafeMutableBytes { pixels in
        guard start < pixels.count else { return VP8_STATUS_BITSTREAM_ERROR }
        config.output.u.RGBA = WebPRGBABuffer(
          rgba: (pixels.baseAddress! + start).assumingMemoryBound(to: UInt8.self), stride: Int32(stride),
          size: pixels.count - start)
        return WebPDecode(frame.fragment.bytes, frame.fragment.size, &config)
      }
    }
    switch status {
    case VP8_STATUS_OK: return bitmap
    case VP8_STATUS_OUT_OF_MEMORY: throw .outOfMemory
    case VP8_STATUS_NOT_ENOUGH_DATA: throw .truncated
    default: throw DecodingFailure("its pixel data is damaged")
    }
  }

  private static func withContainer<Result>(
    _ bytes: [UInt8], _ body: (OpaquePointer) -> Result
  ) throws(DecodingFailure) -> Result {
    guard let size = bytes.number(at: 4, size: 4, isBigEndian: false), size + 8 <= bytes.count else { throw .truncated }
    let result: Result? = bytes.withUnsafeBufferPointer { bytes in
      var data = WebPData(bytes: bytes.baseAddress, size: bytes.count)
      guard let container = WebPDemux(&data) else { return nil }
      defer { WebPDemuxDelete(container) }
      return body(container)
    }
    guard let result else { throw DecodingFailure("its chunks are damaged") }
    return result
  }
}
