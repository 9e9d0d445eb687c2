import Geometry
import Glibc

/// An image halved `shiftX` times across and `shiftY` times down. Its pixels cover the image exactly.
struct MipLevel: Hashable, Sendable {
  /// Reduces the longest side that an image may have to one pixel.
  private static let largestShift: Double = 16

  let shiftX: Int
  let shiftY: Int

  /// How often both axes have been halved.
  var commonShift: Int { min(shiftX, shiftY) }
  var transposed: MipLevel { MipLevel(shiftX: shiftY, shiftY: shiftX) }

  func bounds(of image: PixelRect) -> PixelRect {
    PixelRect(width: image.width.reduced(by: shiftX), height: image.height.reduced(by: shiftY))
  }
}

extension MipLevel {
  init(shift: Int) {
    self.init(shiftX: shift, shiftY: shift)
  }

  init(nearest scale: Point) {
    func shift(_ scale: Double) -> Int { Int(nearest: (-log2(scale)).clamped(0, Self.largestShift)) }
    self.init(shiftX: shift(scale.x), shiftY: shift(scale.y))
  }

  /// The largest level of `image` that keeps its proportions and has at most `pixels` pixels.
  init(of image: PixelRect, within pixels: Int) {
    var shift = 0
    while MipLevel(shift: shift).bounds(of: image).area > pixels { shift += 1 }
    self.init(shift: shift)
  }
}

extension Int {
  /// Halved `shift` times, rounding up.
  func reduced(by shift: Int) -> Int { (self + (1 << shift) - 1) >> shift }
}
