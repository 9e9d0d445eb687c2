import Content
import Geometry

extension Bitmap {
  init(width: Int, height: Int, pixel: (Int, Int) -> UInt32) {
    self.init(width: width, height: height, pixels: (0..<width * height).map { pixel($0 % width, $0 / width) })
  }

  /// The area that is covered, in pixels.
  var ink: Double { pixels.reduce(0) { $0 + Double($1 >> 24) } / 255 }

  /// The largest difference in any channel from the same pixels of a bitmap that holds this one at `x`, `y`.
  func difference(from other: Bitmap, x: Int = 0, y: Int = 0) -> Int {
    pixels.indices.map { distance(pixels[$0], other[x + $0 % width, y + $0 / width]) }.max() ?? 0
  }
}

func distance(_ a: UInt32, _ b: UInt32) -> Int {
  [0, 8, 16, 24].map { abs(Int(a >> $0 & 0xff) - Int(b >> $0 & 0xff)) }.max() ?? 0
}

extension Drawing {
  func whole(scale: Double = 1) -> Bitmap {
    rasterize(scale: Point(scale, scale), pixels: PixelRect(covering: extent.scaled(x: scale, y: scale)))
  }
}
