// This module is the plain data that `RenderCPU` writes and the kernels read. Coordinates count the target's pixels
// from its top left.

/// A linear function of a pixel's column and row, taken at the pixel's centre.
public struct Linear {
  public var perColumn: Float
  public var perRow: Float
  public var atOrigin: Float

  @inlinable @inline(__always) public init(perColumn: Float = 0, perRow: Float = 0, atOrigin: Float = 0) {
    self.perColumn = perColumn
    self.perRow = perRow
    self.atOrigin = atOrigin
  }
}

/// A premultiplied colour in 8.8 fixed point. The first channel of each pair is in the low half.
public struct FixedColor {
  /// The value of a full channel.
  @inlinable @inline(__always) public static var full: UInt16 { 0xff00 }

  public var blueRed: UInt32
  public var greenAlpha: UInt32

  @inlinable @inline(__always) public init(red: UInt16, green: UInt16, blue: UInt16, alpha: UInt16) {
    blueRed = UInt32(blue) | UInt32(red) << 16
    greenAlpha = UInt32(green) | UInt32(alpha) << 16
  }

  @inlinable @inline(__always) public static var white: FixedColor {
    FixedColor(red: full, green: full, blue: full, alpha: full)
  }
}

/// A rectangle of pixels. The maxima are exclusive.
public struct Block {
  public var minX: Int16
  public var minY: Int16
  public var maxX: Int16
  public var maxY: Int16

  @inlinable @inline(__always) public init(minX: Int16, minY: Int16, maxX: Int16, maxY: Int16) {
    self.minX = minX
    self.minY = minY
    self.maxX = maxX
    self.maxY = maxY
  }
}

/// Premultiplied pixels as 0xAARRGGBB.
public struct Image {
  /// Kernels read whole vectors, so one more row and then so many pixels must be readable after the last row.
  @inlinable @inline(__always) public static var padding: Int { 16 }

  public var pixels: UnsafeMutablePointer<UInt32>
  public var width: Int32
  public var height: Int32
  /// In pixels.
  public var stride: Int32

  public init(pixels: UnsafeMutablePointer<UInt32>, width: Int32, height: Int32, stride: Int32) {
    self.pixels = pixels
    self.width = width
    self.height = height
    self.stride = stride
  }
}

/// Consecutive elements of one of a job's arrays.
public struct Run {
  public var start: Int32
  public var end: Int32

  @inlinable @inline(__always) public init(start: Int32 = 0, end: Int32 = 0) {
    self.start = start
    self.end = end
  }
}
