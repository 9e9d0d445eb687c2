import Geometry
import Live

/// Where the planes of a picture lie in shared memory, from its first byte.
struct PixelLayout: Equatable {
  struct Plane: Equatable {
    let offset: Int
    let stride: Int
  }

  let format: LiveFormat
  let bounds: PixelRect
  private(set) var planes: [Plane] = []
  private(set) var byteCount: Int = 0

  /// Nil if the numbers make no sense. `wl_shm` describes only the first plane, and by convention the others follow it
  /// with no gap and with a stride in proportion to their rows.
  init?(format: LiveFormat, width: Int, height: Int, stride: Int) {
    let sides = 1...LiveBuffer.longestSide
    let texel = format.bytesPerTexel(inPlane: 0)
    guard sides.contains(width), sides.contains(height), (width * texel...LiveBuffer.longestStride).contains(stride),
      stride.isMultiple(of: texel)
    else { return nil }
    self.format = format
    bounds = PixelRect(width: width, height: height)
    for index in 0..<format.planeCount {
      let planeStride = format.side(stride / texel, inPlane: index) * format.bytesPerTexel(inPlane: index)
      planes.append(Plane(offset: byteCount, stride: planeStride))
      byteCount += planeStride * format.side(height, inPlane: index)
    }
  }
}
