import CGStreamer

/// Copies frames of one layout into shared memory, in the nearest format that the daemon can show.
final class FrameConverter {
  private static let bytesPerPixel: Int = 4

  private(set) var output: GstVideoInfo = GstVideoInfo()
  private var input: GstVideoInfo
  private let converter: OpaquePointer?
  private let pool: UnsafeMutablePointer<GstBufferPool>?

  init(from info: GstVideoInfo, allocator: SharedAllocator) throws {
    input = info
    let yuv = info.finfo.pointee.format == GST_VIDEO_FORMAT_NV12 ? GST_VIDEO_FORMAT_NV12 : GST_VIDEO_FORMAT_I420
    let format = info.hasAlpha ? GST_VIDEO_FORMAT_BGRA : info.isYUV ? yuv : GST_VIDEO_FORMAT_BGRx
    gst_video_info_set_interlaced_format(&output, format, info.interlace_mode, guint(info.width), guint(info.height))
    // The converter refuses to change these.
    output.fps_n = info.fps_n
    output.fps_d = info.fps_d
    if output.isYUV {
      output.colorimetry = info.colorimetry
      output.chroma_site = info.chroma_site
    }
    converter = gst_video_converter_new(&input, &output, nil)
    let caps = gst_video_info_to_caps(&output)
    defer { gst_caps_unref(caps) }
    pool = allocator.makePool(for: caps, frameSize: output.size)
    if output.hasAlpha { output.flags = GST_VIDEO_FLAG_PREMULTIPLIED_ALPHA }
    guard converter != nil, gst_buffer_pool_set_active(pool, 1) != 0 else {
      throw DecodingError("frames in the format \(String(cString: info.finfo.pointee.name)) cannot be converted")
    }
  }

  deinit {
    if let converter { gst_video_converter_free(converter) }
    gst_buffer_pool_set_active(pool, 0)
    gst_object_unref(pool)
  }

  func accepts(_ info: GstVideoInfo) -> Bool {
    withUnsafePointer(to: info) { gst_video_info_is_equal($0, &input) != 0 }
  }

  func convert(_ sample: Sample) throws -> Sample {
    var buffer: UnsafeMutablePointer<GstBuffer>?
    guard gst_buffer_pool_acquire_buffer(pool, &buffer, nil) == GST_FLOW_OK else {
      throw DecodingError("there is no memory for a frame")
    }
    defer { gst_buffer_unref(buffer) }
    try withFrame(of: sample.buffer, input, GST_MAP_READ) { source in
      try withFrame(of: buffer, output, GST_MAP_WRITE) { target in
        gst_video_converter_frame(converter, &source, &target)
        guard output.hasAlpha, let pixels = target.data.0 else { return }
        Self.premultiply(pixels, pixelCount: Int(output.size) / Self.bytesPerPixel)
      }
    }
    return Sample(owning: gst_sample_new(buffer, nil, nil, nil))
  }

  private func withFrame(
    of buffer: UnsafeMutablePointer<GstBuffer>?, _ info: GstVideoInfo, _ access: GstMapFlags,
    _ body: (inout GstVideoFrame) throws -> Void
  ) throws {
    var frame = GstVideoFrame()
    var info = info
    guard gst_video_frame_map(&frame, &info, buffer, access) != 0 else { throw DecodingError("a frame cannot be read") }
    defer { gst_video_frame_unmap(&frame) }
    try body(&frame)
  }

  /// GStreamer's converter has no such step. Red and blue are scaled in one multiplication, and so is green.
  private static func premultiply(_ start: gpointer, pixelCount: Int) {
    func scaled(_ pair: UInt32, by alpha: UInt32) -> UInt32 {
      let product = (pair & 0x00FF_00FF) &* alpha &+ 0x0080_0080
      return (product &+ (product &>> 8 & 0x00FF_00FF)) &>> 8 & 0x00FF_00FF
    }
    let pixels = start.assumingMemoryBound(to: UInt32.self)
    for index in 0..<pixelCount {
      let pixel = pixels[index]
      let alpha = pixel &>> 24
      pixels[index] = alpha &<< 24 | scaled(pixel, by: alpha) | scaled(pixel &>> 8 & 0xFF, by: alpha) &<< 8
    }
  }
}
