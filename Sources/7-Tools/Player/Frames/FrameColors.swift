import CGStreamer
import PlayerProtocol

/// How the luma and chroma of a frame stand for colours.
struct FrameColors {
  /// Pictures of more lines are taken to be BT.709 unless they say otherwise, as other players do.
  private static let mostStandardDefinitionLines: gint = 576

  let matrix: SharedFrame.Matrix
  let isFullRange: Bool

  /// What the stream itself declares comes first, and then what its container does.
  init(of sample: Sample, height: gint, container: String?) {
    let declared = [sample.caps?.string("colorimetry"), container].compactMap { $0.flatMap(Self.parse) }
    isFullRange = declared.first { $0.range != GST_VIDEO_COLOR_RANGE_UNKNOWN }?.range == GST_VIDEO_COLOR_RANGE_0_255
    let fallback: SharedFrame.Matrix = height > Self.mostStandardDefinitionLines ? .bt709 : .bt601
    matrix = declared.lazy.compactMap { Self.matrix($0.matrix) }.first ?? fallback
  }

  /// For the events that reach a parser. GStreamer 1.22 reads every MP4's colour box as limited range, and lets that
  /// override the video stream. This takes such a claim out of a caps event, and returns it.
  static func removeLimitedColorimetry(_ probe: UnsafeMutablePointer<GstPadProbeInfo>) -> String? {
    let event = probe.pointee.data.assumingMemoryBound(to: GstEvent.self)
    guard event.pointee.type == GST_EVENT_CAPS else { return nil }
    var caps: UnsafeMutablePointer<GstCaps>?
    gst_event_parse_caps(event, &caps)
    guard let text = caps?.string("colorimetry"), parse(text)?.range == GST_VIDEO_COLOR_RANGE_16_235 else { return nil }
    let copy: UnsafeMutablePointer<GstCaps> = cast(gst_mini_object_copy(cast(caps!)))
    defer { gst_caps_unref(copy) }
    gst_structure_remove_field(gst_caps_get_structure(copy, 0), "colorimetry")
    probe.pointee.data = gpointer(gst_event_new_caps(copy))
    gst_event_unref(event)
    return text
  }

  private static func parse(_ text: String) -> GstVideoColorimetry? {
    var colorimetry = GstVideoColorimetry()
    return gst_video_colorimetry_from_string(&colorimetry, text) != 0 ? colorimetry : nil
  }

  private static func matrix(_ matrix: GstVideoColorMatrix) -> SharedFrame.Matrix? {
    switch matrix {
    case GST_VIDEO_COLOR_MATRIX_BT601, GST_VIDEO_COLOR_MATRIX_FCC: .bt601
    case GST_VIDEO_COLOR_MATRIX_BT709, GST_VIDEO_COLOR_MATRIX_SMPTE240M: .bt709
    case GST_VIDEO_COLOR_MATRIX_BT2020: .bt2020
    default: nil
    }
  }

  /// Fills in what `colorimetry` leaves open, for a conversion.
  func apply(to colorimetry: inout GstVideoColorimetry) {
    colorimetry.range = isFullRange ? GST_VIDEO_COLOR_RANGE_0_255 : GST_VIDEO_COLOR_RANGE_16_235
    colorimetry.matrix =
      switch matrix {
      case .bt601: GST_VIDEO_COLOR_MATRIX_BT601
      case .bt709: GST_VIDEO_COLOR_MATRIX_BT709
      case .bt2020: GST_VIDEO_COLOR_MATRIX_BT2020
      }
  }
}
