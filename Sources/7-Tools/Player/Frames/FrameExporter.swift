import CGStreamer
import Glibc
import Platform
import PlayerProtocol

/// Describes decoded frames to the daemon. One that is not in shared memory, or not in a format of the protocol, is
/// converted first.
final class FrameExporter {
  private let allocator: SharedAllocator
  private var converter: FrameConverter?

  init(allocator: SharedAllocator) { self.allocator = allocator }

  /// `owner` keeps the frame's memory from being written again.
  func export(_ sample: Sample, containerColors: String?) throws -> (frame: SharedFrame, owner: Sample) {
    var info = GstVideoInfo()
    guard gst_video_info_from_caps(&info, sample.caps) != 0 else { throw DecodingError("its frames have no format") }
    let colors = FrameColors(of: sample, height: info.height, container: containerColors)
    if info.isYUV { colors.apply(to: &info.colorimetry) }

    var owner = sample
    var shared = try Self.describe(sample.buffer, info)
    if shared == nil {
      let converter =
        try converter.flatMap { $0.accepts(info) ? $0 : nil } ?? FrameConverter(from: info, allocator: allocator)
      self.converter = converter
      owner = try converter.convert(sample)
      shared = try Self.describe(owner.buffer, converter.output)
    }
    guard var frame = shared else { throw DecodingError("its frames cannot be shared") }
    frame.matrix = colors.matrix
    frame.isFullRange = colors.isFullRange
    let aspect = Double(info.par_n) / Double(info.par_d)
    frame.pixelAspect = SharedFrame.pixelAspects.contains(aspect) ? aspect : 1
    return (frame, owner)
  }

  /// Nil if the daemon could not read the buffer as it is.
  private static func describe(_ buffer: UnsafeMutablePointer<GstBuffer>, _ info: GstVideoInfo) throws -> SharedFrame? {
    guard let format = info.sharedFormat else { return nil }
    // A decoder that pads its frames says so in a meta.
    let meta = gst_buffer_get_video_meta(buffer)?.pointee
    let offsets = withUnsafeBytes(of: meta?.offset ?? info.offset) { Array($0.bindMemory(to: gsize.self)) }
    let strides = withUnsafeBytes(of: meta?.stride ?? info.stride) { Array($0.bindMemory(to: gint.self)) }
    var frame = SharedFrame(format: format, width: Int(info.width), height: Int(info.height), planes: [])
    for plane in 0..<Int(info.finfo.pointee.n_planes) {
      var index: guint = 0
      var count: guint = 0
      var skip: gsize = 0
      guard gst_buffer_find_memory(buffer, offsets[plane], 1, &index, &count, &skip) != 0, strides[plane] > 0,
        let memory = gst_buffer_peek_memory(buffer, index)
      else { return nil }
      frame.isDMABuf = gst_is_dmabuf_memory(memory) != 0
      guard frame.isDMABuf || SharedAllocator.owns(memory) else { return nil }
      let copy = try systemCall("share a frame") { fcntl(gst_fd_memory_get_fd(memory), F_DUPFD_CLOEXEC, 0) }
      let offset = Int(memory.pointee.offset + skip)
      frame.planes.append(
        SharedFrame.Plane(memory: FileDescriptor(owning: copy), offset: offset, stride: Int(strides[plane])))
    }
    return frame
  }
}

extension GstVideoInfo {
  var isYUV: Bool { finfo.pointee.flags.rawValue & GST_VIDEO_FORMAT_FLAG_YUV.rawValue != 0 }
  var hasAlpha: Bool { finfo.pointee.flags.rawValue & GST_VIDEO_FORMAT_FLAG_ALPHA.rawValue != 0 }

  fileprivate var sharedFormat: SharedFrame.Format? {
    switch finfo.pointee.format {
    case GST_VIDEO_FORMAT_I420: .i420
    case GST_VIDEO_FORMAT_NV12: .nv12
    case GST_VIDEO_FORMAT_BGRx: .bgrx
    case GST_VIDEO_FORMAT_BGRA: flags.rawValue & GST_VIDEO_FLAG_PREMULTIPLIED_ALPHA.rawValue != 0 ? .bgra : nil
    default: nil
    }
  }
}
