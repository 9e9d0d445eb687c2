import Geometry
import Live

/// How the shader makes a colour of a live buffer's texels: `offset`, plus each column times one of four samples.
///
/// For RGB the samples are a texel's channels. For YUV they are luma, Cb, and Cr twice, since an uploaded plane of NV12
/// has that in alpha and an imported one in green.
struct LiveConversion {
  private(set) var columns: InlineArray<4, SIMD4<Float>> = InlineArray(repeating: .zero)
  private(set) var offset: SIMD4<Float> = .zero
  /// From the texture coordinates of luma to those of chroma, which covers a pixel more where a side is odd.
  private(set) var chromaScale: SIMD2<Float> = .one

  init() {}

  init(_ buffer: LiveBuffer, window: PixelRect, isImported: Bool, isOpaque: Bool) {
    guard buffer.format.isYUV else {
      // The driver knows the order of what it imports.
      let samples = isImported ? SIMD4(0, 1, 2, 3) : buffer.format.channelBytes
      for channel in 0..<(isOpaque ? 3 : 4) { columns[samples[channel]][channel] = 1 }
      offset.w = isOpaque ? 1 : 0
      return
    }
    let encoding = buffer.encoding
    let (cb, cr) = encoding.chromaGains
    columns[0] = SIMD4(SIMD3(repeating: encoding.lumaGain), 0)
    columns[1] = SIMD4(cb, 0)
    columns[buffer.format == .nv12 && !isImported ? 3 : 2] = SIMD4(cr, 0)
    offset = SIMD4(encoding.offsets / Float(UInt8.max), 1)
    let chroma = buffer.format.texels(window, inPlane: 1)
    chromaScale = SIMD2(Float(window.width) / Float(2 * chroma.width), Float(window.height) / Float(2 * chroma.height))
  }
}
