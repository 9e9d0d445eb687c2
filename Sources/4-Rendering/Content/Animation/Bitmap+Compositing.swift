import Geometry

extension Bitmap {
  /// `rect` has the size of `patch`, and may reach outside.
  mutating func draw(_ patch: Bitmap, at rect: PixelRect, blending: Bool) {
    guard case let visible = rect.intersection(bounds), !visible.isEmpty else { return }
    let width = width
    pixels.withUnsafeMutableBufferPointer { target in
      patch.pixels.withUnsafeBufferPointer { source in
        for y in visible.minY..<visible.maxY {
          let from = source.baseAddress! + (y - rect.minY) * patch.width + visible.minX - rect.minX
          let to = target.baseAddress! + y * width + visible.minX
          guard blending else {
            to.update(from: from, count: visible.width)
            continue
          }
          for x in 0..<visible.width where from[x] != 0 { to[x] = from[x].over(to[x]) }
        }
      }
    }
  }

  /// Makes the part of `rect` that lies inside transparent.
  mutating func clear(_ rect: PixelRect) {
    guard case let visible = rect.intersection(bounds), !visible.isEmpty else { return }
    let width = width
    pixels.withUnsafeMutableBufferPointer { pixels in
      for y in visible.minY..<visible.maxY {
        (pixels.baseAddress! + y * width + visible.minX).update(repeating: 0, count: visible.width)
      }
    }
  }
}
