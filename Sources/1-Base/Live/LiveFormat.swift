import Platform

/// How a buffer holds its pixels. The raw values are DRM's four-character codes.
///
/// An RGB name lists the channels of a little-endian 32-bit word from its highest byte, as DRM and Wayland do. So
/// `xrgb8888` has the bytes blue, green, red and one that is ignored, which GStreamer calls BGRx. Alpha is premultiplied.
public enum LiveFormat: UInt32, CaseIterable, Sendable {
  case xrgb8888 = 0x3432_5258
  case argb8888 = 0x3432_5241
  case xbgr8888 = 0x3432_4258
  case abgr8888 = 0x3432_4241
  case rgbx8888 = 0x3432_5852
  case rgba8888 = 0x3432_4152
  case bgrx8888 = 0x3432_5842
  case bgra8888 = 0x3432_4142
  /// A plane of luma, and one of Cb and Cr in turn at half the width and height.
  case nv12 = 0x3231_564E
  /// Planes of luma, Cb and Cr. The last two have half the width and height.
  case i420 = 0x3231_5559

  public var isYUV: Bool { self == .nv12 || self == .i420 }
  public var hasAlpha: Bool { self == .argb8888 || self == .abgr8888 || self == .rgba8888 || self == .bgra8888 }
  public var planeCount: Int { self == .i420 ? 3 : self == .nv12 ? 2 : 1 }

  /// Which byte of an RGB pixel holds red, green, blue and alpha.
  public var channelBytes: SIMD4<Int> {
    switch self {
    case .xrgb8888, .argb8888: SIMD4(2, 1, 0, 3)
    case .xbgr8888, .abgr8888, .nv12, .i420: SIMD4(0, 1, 2, 3)
    case .rgbx8888, .rgba8888: SIMD4(3, 2, 1, 0)
    case .bgrx8888, .bgra8888: SIMD4(1, 2, 3, 0)
    }
  }

  public func bytesPerTexel(inPlane plane: Int) -> Int { !isYUV ? 4 : self == .nv12 && plane == 1 ? 2 : 1 }

  /// The width or the height of a plane, for that of the picture.
  public func side(_ pixels: Int, inPlane plane: Int) -> Int { plane == 0 ? pixels : (pixels + 1) / 2 }
}

/// How luma and chroma stand for red, green and blue.
public struct YUVEncoding: Hashable, Sendable {
  public enum Matrix: Sendable { case bt601, bt709, bt2020 }

  public var matrix: Matrix
  /// Otherwise luma runs from 16 to 235, and chroma from 16 to 240.
  public var isFullRange: Bool

  public init(_ matrix: Matrix = .bt709, isFullRange: Bool = false) {
    self.matrix = matrix
    self.isFullRange = isFullRange
  }

  /// The red, green and blue for a luma and a chroma of 0, in levels.
  public var offsets: SIMD3<Float> {
    let (black, grey): (Float, Float) = (isFullRange ? 0 : 16, 128)
    return -((chromaGains.cb + chromaGains.cr) * grey + black * lumaGain)
  }

  /// What one level of luma adds to each of red, green and blue.
  public var lumaGain: Float { isFullRange ? 1 : 255 / 219 }

  /// What one level of Cb and of Cr adds to red, green and blue.
  public var chromaGains: (cb: SIMD3<Float>, cr: SIMD3<Float>) {
    let (red, blue): (Float, Float) =
      switch matrix {
      case .bt601: (0.299, 0.114)
      case .bt709: (0.2126, 0.0722)
      case .bt2020: (0.2627, 0.0593)
      }
    let green = 1 - red - blue
    let range: Float = isFullRange ? 1 : 255 / 224
    return (SIMD3(0, -blue / green, 1) * (2 * (1 - blue) * range), SIMD3(1, -red / green, 0) * (2 * (1 - red) * range))
  }
}

/// The layouts of dma-bufs that the renderer can show.
public enum DMAFormats {
  public static let linearModifier: UInt64 = 0
  /// The driver knows the layout by itself.
  public static let implicitModifier: UInt64 = 0x00FF_FFFF_FFFF_FFFF

  private static let imported: Lock<[LiveFormat: [UInt64]]> = Lock([:])

  /// Every format can be shown with the linear modifier. The others are those that the GPU imports, which are known
  /// before the first frame.
  public static func modifiers(for format: LiveFormat) -> [UInt64] {
    [linearModifier] + imported.withLock { $0[format] ?? [] }.filter { $0 != linearModifier }
  }

  /// For the renderer.
  public static func announce(_ modifiers: [LiveFormat: [UInt64]]) { imported.withLock { $0 = modifiers } }
}
