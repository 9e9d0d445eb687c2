import Geometry
import Glibc
import Live
import Platform

/// A picture of pseudo-random samples in some format, and the colours that it stands for by the standards' formulas.
struct Pattern {
  let format: LiveFormat
  let width: Int
  let height: Int
  var encoding: YUVEncoding = YUVEncoding()
  /// Samples within `changed` are of another picture.
  var changed: PixelRect = .empty

  /// Luma, Cb and Cr, or premultiplied red, green, blue and alpha. Chroma is asked for by its own texels.
  func sample(_ channel: Int, _ x: Int, _ y: Int) -> Int {
    let step = format.isYUV && channel > 0 ? 2 : 1
    let isChanged = changed.contains(PixelRect(x: x * step, y: y * step, width: 1, height: 1))
    let noise = (x &* 73 &+ y &* 151 &+ channel &* 97 &+ (x &* y) % 31 &* 5 &+ (isChanged ? 128 : 0)) & 255
    return format.hasAlpha && channel < 3 ? noise * sample(3, x, y) / 255 : noise
  }

  /// The colour on black, at a point in the buffer's pixels.
  func color(at point: Point) -> SIMD3<Double> {
    func interpolated(_ channel: Int) -> Double {
      let plane = format.isYUV ? channel : 0
      let place = point / (plane == 0 ? 1 : 2) - Point(0.5, 0.5)
      let (lastX, lastY) = (format.side(width, inPlane: plane) - 1, format.side(height, inPlane: plane) - 1)
      let (x, y) = (place.x.clamped(0, Double(lastX)), place.y.clamped(0, Double(lastY)))
      func row(_ row: Int) -> Double {
        Double(sample(channel, Int(x), row)).mixed(
          with: Double(sample(channel, min(Int(x) + 1, lastX), row)), by: x - x.rounded(.down))
      }
      return row(Int(y)).mixed(with: row(min(Int(y) + 1, lastY)), by: y - y.rounded(.down))
    }
    guard format.isYUV else { return SIMD3(interpolated(0), interpolated(1), interpolated(2)) }
    let luma = encoding.isFullRange ? interpolated(0) : (interpolated(0) - 16) * 255 / 219
    let (cb, cr) = (interpolated(1) - 128, interpolated(2) - 128)
    let chroma: SIMD3<Double> =
      switch encoding.matrix {
      case .bt601: SIMD3(1.402 * cr, -0.344136 * cb - 0.714136 * cr, 1.772 * cb)
      case .bt709: SIMD3(1.5748 * cr, -0.187324 * cb - 0.468124 * cr, 1.8556 * cb)
      case .bt2020: SIMD3(1.4746 * cr, -0.164553 * cb - 0.571353 * cr, 1.8814 * cb)
      }
    let color = luma + chroma * (encoding.isFullRange ? 1 : 255.0 / 224)
    return SIMD3(color.x.clamped(0, 255), color.y.clamped(0, 255), color.z.clamped(0, 255))
  }

  /// Its rows are padded, each plane's differently. A sealed memfd stands for a dma-buf.
  func buffer(asDMABuf: Bool = false, onRelease: (@Sendable () -> Void)? = nil) throws -> LiveBuffer {
    var bytes: [UInt8] = []
    var layouts: [(offset: Int, stride: Int)] = []
    for plane in 0..<format.planeCount {
      let columns = format.side(width, inPlane: plane)
      let stride = (columns * format.bytesPerTexel(inPlane: plane) / 64 + 1 + plane) * 64
      layouts.append((bytes.count, stride))
      for y in 0..<format.side(height, inPlane: plane) {
        let start = bytes.count
        for x in 0..<columns { for channel in channels(inPlane: plane) { bytes.append(UInt8(sample(channel, x, y))) } }
        bytes += repeatElement(0x5a, count: start + stride - bytes.count)
      }
    }
    let memory = try asDMABuf ? LiveMemory(dmaBuf: sharedMemory(bytes)) : LiveMemory(byteCount: bytes.count)
    if !asDMABuf { memory.writableBytes.copyBytes(from: bytes) }
    return try LiveBuffer(
      format: format, width: width, height: height,
      planes: layouts.map { LiveBuffer.Plane(memory: memory, offset: $0.offset, stride: $0.stride) },
      encoding: encoding, onRelease: onRelease)
  }

  /// In the order of their bytes, which for RGB is that of the format's name backward.
  private func channels(inPlane plane: Int) -> [Int] {
    guard !format.isYUV else { return format == .nv12 && plane == 1 ? [1, 2] : [plane] }
    return "\(format)".prefix(4).reversed().map { Array("rgb").firstIndex(of: $0) ?? 3 }
  }
}
