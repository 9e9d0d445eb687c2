import Geometry

/// Premultiplied pixels as 0xAARRGGBB, which is BGRA in memory. Row 0 is on top.
public struct Bitmap: Equatable, Sendable {
  static var bytesPerPixel: Int { MemoryLayout<UInt32>.size }
  static var alphaMask: UInt32 { 0xff00_0000 }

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
    let width = max(width, 0)
    let height = max(height, 0)
    self.init(width: width, height: height, pixels: [UInt32](repeating: 0, count: width * height))
  }

  public subscript(x: Int, y: Int) -> UInt32 { pixels[y * width + x] }

  var bounds: PixelRect { PixelRect(width: width, height: height) }
  var byteCount: Int { pixels.count * Self.bytesPerPixel }
  var isOpaque: Bool { pixels.reduce(Self.alphaMask, &) == Self.alphaMask }

  /// Where the window reaches outside, it repeats the edge pixels.
  public func cropped(to window: PixelRect) -> Bitmap {
    if window == bounds { return self }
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
  /// A pixel with straight alpha. Each channel is from 0 to 255.
  init(red: UInt32, green: UInt32, blue: UInt32, alpha: UInt32 = 255) {
    self = alpha << 24 | red << 16 | green << 8 | blue
  }

  /// Undoes `premultiplied`, as far as its rounding allows.
  var unpremultiplied: UInt32 {
    let alpha = self >> 24
    guard alpha != 0, alpha != 255 else { return self }
    func channel(at shift: UInt32) -> UInt32 { Swift.min(((self >> shift & 0xff) * 255 + alpha / 2) / alpha, 255) }
    return UInt32(red: channel(at: 16), green: channel(at: 8), blue: channel(at: 0), alpha: alpha)
  }

  /// Source-over, for premultiplied pixels.
  func over(_ backdrop: UInt32) -> UInt32 {
    let kept = 255 - self >> 24
    guard kept != 0 else { return self }
    let colors = (backdrop & ~Bitmap.alphaMask | kept << 24).premultiplied & ~Bitmap.alphaMask
    return self &+ colors &+ (((backdrop >> 24) * kept + 127) / 255) << 24
  }

  /// The three low bytes, each multiplied by the top byte over 255 and rounded. The top byte stays.
  var premultiplied: UInt32 {
    let alpha = self >> 24
    // Red and blue are a byte apart, so one multiplication serves both. (x + x / 256) / 256 stands for x / 255.
    let redAndBlue = (self & Self.redAndBlueMask) &* alpha &+ (Self.half & Self.redAndBlueMask)
    let green = (self & Self.greenMask) &* alpha &+ (Self.half & Self.greenMask)
    let newRedAndBlue = (redAndBlue &+ (redAndBlue >> 8 & Self.redAndBlueMask)) >> 8 & Self.redAndBlueMask
    let newGreen = (green &+ (green >> 8)) >> 8 & Self.greenMask
    return alpha << 24 | newRedAndBlue | newGreen
  }

  private static var redAndBlueMask: UInt32 { 0xff00ff }
  private static var greenMask: UInt32 { 0x00ff00 }
  /// In each colour channel, for rounding.
  private static var half: UInt32 { 0x808080 }
}
