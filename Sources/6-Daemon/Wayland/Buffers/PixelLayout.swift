import Geometry
import Live

/// Where the planes of a picture lie in shared memory, from its first byte.
struct PixelLayout: Equatable {
  struct Plane: Equatable {
    let offset: Int
    let stride: Int
  }

  private static let gstreamerRowAlignment: Int = 4

  let format: LiveFormat
  let bounds: PixelRect
  private(set) var planes: [Plane] = []
  private(set) var byteCount: Int = 0

  /// Nil if the numbers make no sense, or the picture does not fit `room` bytes.
  ///
  /// `wl_shm` gives only the first plane. The others follow it with no gap, at the same or half the stride. GStreamer
  /// pads them, and has a pool for each buffer, so a pool of exactly the padded size is taken to be laid out its way.
  init?(format: LiveFormat, width: Int, height: Int, stride: Int, within room: Int) {
    let sides = 1...LiveBuffer.longestSide
    let texel = format.bytesPerTexel(inPlane: 0)
    guard sides.contains(width), sides.contains(height), (width * texel...LiveBuffer.longestStride).contains(stride),
      stride.isMultiple(of: texel)
    else { return nil }
    self.format = format
    bounds = PixelRect(width: width, height: height)
    let chromaStride = format == .i420 ? (stride + 1) / 2 : stride.aligned(to: 2)
    arrange(stride: stride, lumaRows: height.aligned(to: 2), chromaStride.aligned(to: Self.gstreamerRowAlignment))
    if byteCount != room { arrange(stride: stride, lumaRows: height, chromaStride) }
    guard byteCount <= room else { return nil }
  }

  private mutating func arrange(stride: Int, lumaRows: Int, _ chromaStride: Int) {
    planes = [Plane(offset: 0, stride: stride)]
    byteCount = stride * lumaRows
    for index in 1..<format.planeCount {
      planes.append(Plane(offset: byteCount, stride: chromaStride))
      byteCount += chromaStride * format.side(bounds.height, inPlane: index)
    }
  }
}

extension Int {
  fileprivate func aligned(to step: Int) -> Int { (self + step - 1) / step * step }
}
