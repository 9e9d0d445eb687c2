import Geometry

/// Premultiplied pixels as 0xAARRGGBB, which is BGRA in memory. Row 0 is on top.
public struct Bitmap: Equatable, Sendable {
  public let width: Int
  public let height: Int
  public var pixels: [UInt32]

  public init(width: Int, height: Int, pixels: [UInt32]) {
    precondition(pixels.count == width * height)
    self.width = width
    self.height = height
    self.pixels = pixels
  }

  /// Fully transparent.
  public init(width: Int, height: Int) {
    let (width, height) = (max(width, 0), max(height, 0))
    self.init(width: width, height: height, pixels: [UInt32](repeating: 0, count: width * height))
  }

  public subscript(x: Int, y: Int) -> UInt32 { pixels[y * width + x] }

  var byteCount: Int { pixels.count * 4 }
  var isOpaque: Bool { pixels.reduce(0xff00_0000, &) == 0xff00_0000 }

  /// Where the window reaches outside, it repeats the edge pixels.
  func cropped(to window: PixelRect) -> Bitmap {
    if window == PixelRect(width: width, height: height) { return self }
    guard !window.isEmpty, !pixels.isEmpty else { return Bitmap(width: window.width, height: window.height) }
    let before = min(max(-window.minX, 0), window.width)
    let columns = min(max(window.minX, 0), width)..<min(max(window.maxX, 0), width)
    var result: [UInt32] = []
    result.reserveCapacity(window.area)
    for y in window.minY..<window.maxY {
      let row = min(max(y, 0), height - 1) * width
      result += repeatElement(pixels[row], count: before)
      result += pixels[row + columns.lowerBound..<row + columns.upperBound]
      result += repeatElement(pixels[row + width - 1], count: window.width - before - columns.count)
    }
    return Bitmap(width: window.width, height: window.height, pixels: result)
  }
}

extension UInt32 {
  /// The three low bytes, each multiplied by the top byte over 255 and rounded. The top byte stays.
  var premultiplied: UInt32 {
    let alpha = self >> 24
    let (outer, middle) = ((self & 0xff00ff) &* alpha &+ 0x800080, (self & 0xff00) &* alpha &+ 0x8000)
    let redAndBlue = (outer &+ (outer >> 8 & 0xff00ff)) >> 8 & 0xff00ff
    return alpha << 24 | redAndBlue | (middle &+ (middle >> 8)) >> 8 & 0xff00
  }
}
