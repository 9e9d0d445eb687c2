import CJPEG

extension DecodingFailure {
  /// The second bytes of the markers that begin a frame of a kind that libjpeg lacks.
  private static let losslessFrames: Set<Int32> = [0xc3, 0xc7, 0xcb, 0xcf]
  private static let hierarchicalFrames: Set<Int32> = [0xc5, 0xc6, 0xcd, 0xce]
  private static let jpegLSFrame: Int32 = 0xf7
  private static let restartMarkers: ClosedRange<Int32> = 0xd0...0xd7

  /// Says why libjpeg stopped.
  init(of jpeg: lamina_jpeg, isInHeader: Bool) {
    let code = J_MESSAGE_CODE(UInt32(jpeg.errors.msg_code))
    let marker = jpeg.info.unread_marker
    let scanEndsEarly = [JWRN_HIT_MARKER, JWRN_MUST_RESYNC].contains(code) && !Self.restartMarkers.contains(marker)
    if code == JERR_OUT_OF_MEMORY {
      self = .outOfMemory
    } else if jpeg.reached_end || scanEndsEarly {
      self = .truncated
    } else if let variant = Self.unsupportedVariant(of: jpeg.info, code: code) {
      self = .unreadable("it is \(variant), which is not supported; save it as a baseline or progressive JPEG")
    } else if code == JERR_IMAGE_TOO_BIG {
      self = .unreadable("a side has more than \(JPEG_MAX_DIMENSION) pixels")
    } else {
      self = isInHeader ? .damagedHeader : .damagedPixels
    }
  }

  private static func unsupportedVariant(of info: jpeg_decompress_struct, code: J_MESSAGE_CODE) -> String? {
    switch code {
    case JERR_BAD_PRECISION: "a \(info.data_precision)-bit JPEG"
    case JERR_SOF_UNSUPPORTED where losslessFrames.contains(info.unread_marker): "a lossless JPEG"
    case JERR_SOF_UNSUPPORTED where hierarchicalFrames.contains(info.unread_marker): "a hierarchical JPEG"
    case JERR_UNKNOWN_MARKER where info.unread_marker == jpegLSFrame: "a JPEG-LS image"
    case JERR_FRACT_SAMPLE_NOTIMPL: "a JPEG with fractional sampling ratios"
    case JERR_CONVERSION_NOTIMPL: "a JPEG with \(info.num_components) colour components"
    default: nil
    }
  }
}
