import CPango
import Geometry

/// The memory in which cairo's coverage becomes a bitmap. It is used again once the last bitmap has been let go.
struct CoverageBuffer {
  /// Multiplying an alpha by this gives premultiplied white.
  private static let oneInEachChannel: UInt32 = 0x0101_0101

  private var alphas: [UInt8] = []
  private var pixels: [UInt32] = []

  /// White, with the alpha of what `body` covers.
  mutating func draw(scale: Point, window: PixelRect, _ body: (Canvas) -> Void) -> Bitmap {
    guard !window.isEmpty else { return Bitmap(width: window.width, height: window.height) }
    let width = window.width
    // cairo needs each row to start at a multiple of four bytes.
    let stride = (width + 3) & ~3
    alphas.reset(count: stride * window.height)
    alphas.withUnsafeMutableBytes {
      Canvas.with($0, CAIRO_FORMAT_A8, stride: stride, scale: scale, window: window, draw: body)
    }
    pixels.reset(count: window.area)
    alphas.withUnsafeBufferPointer { alphas in
      pixels.withUnsafeMutableBufferPointer { pixels in
        for y in 0..<window.height {
          let source = alphas.baseAddress! + y * stride
          let target = pixels.baseAddress! + y * width
          for x in 0..<width { target[x] = UInt32(source[x]) &* Self.oneInEachChannel }
        }
      }
    }
    return Bitmap(width: width, height: window.height, pixels: pixels)
  }
}

extension Array where Element: BinaryInteger {
  /// Makes it `count` zeros, in the same storage if they fit.
  fileprivate mutating func reset(count: Int) {
    removeAll(keepingCapacity: true)
    append(contentsOf: repeatElement(0, count: count))
  }
}
