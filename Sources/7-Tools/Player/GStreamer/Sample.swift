import CGStreamer

/// A reference to a `GstSample`: one video frame, or a stretch of sound.
final class Sample: @unchecked Sendable {
  let raw: OpaquePointer

  init(owning raw: OpaquePointer) { self.raw = raw }

  deinit { gst_sample_unref(raw) }

  var buffer: UnsafeMutablePointer<GstBuffer> { gst_sample_get_buffer(raw) }
  var caps: UnsafeMutablePointer<GstCaps>? { gst_sample_get_caps(raw) }
  var duration: Double? { buffer.pointee.duration.seconds }

  /// In seconds of the stream's own time, which a seek does not change.
  var time: Double? {
    guard let segment = gst_sample_get_segment(raw), segment.pointee.format == GST_FORMAT_TIME,
      buffer.pointee.pts != .none
    else { return nil }
    var time: guint64 = 0
    let sign = gst_segment_to_stream_time_full(segment, GST_FORMAT_TIME, buffer.pointee.pts, &time)
    return sign == 0 ? nil : time.seconds.map { $0 * Double(sign) }
  }
}

extension GstClockTime {
  static let none: GstClockTime = .max
  private static let perSecond: Double = 1e9

  init(seconds: Double) { self.init((Swift.max(seconds, 0) * Self.perSecond).rounded()) }

  var seconds: Double? { self == .none ? nil : Double(self) / Self.perSecond }
}

extension UnsafeMutablePointer<GstCaps> {
  /// Such as "video/x-raw".
  var mediaType: String {
    gst_caps_get_size(self) > 0 ? String(cString: gst_structure_get_name(gst_caps_get_structure(self, 0))) : ""
  }

  func string(_ field: String) -> String? {
    guard gst_caps_get_size(self) > 0 else { return nil }
    return gst_structure_get_string(gst_caps_get_structure(self, 0), field).map { String(cString: $0) }
  }
}
