/// One plane of a YUV picture. What can be read after its last row is as for an `Image`.
public struct Plane {
  public var bytes: UnsafeRawPointer
  public var width: Int32
  public var height: Int32
  /// In texels.
  public var stride: Int32

  public init(bytes: UnsafeRawPointer, width: Int32, height: Int32, stride: Int32) {
    self.bytes = bytes
    self.width = width
    self.height = height
    self.stride = stride
  }
}

/// From luma and chroma in 8.8 fixed point to a quarter of red, green and blue, which leaves room for the sums. Gains
/// are shares. A pair has the value for blue or Cb in its low half, and that for red or Cr in its high one.
public struct YUVConversion {
  public var lumaGain: UInt16
  /// Blue rises with Cb, and red with Cr. Their offsets are then subtracted.
  public var blueRedGains: UInt32
  public var blueRedOffsets: UInt32
  /// Green falls with both, after its offset has been added.
  public var greenGains: UInt32
  public var greenOffset: UInt16

  public init(lumaGain: UInt16, blueRedGains: UInt32, blueRedOffsets: UInt32, greenGains: UInt32, greenOffset: UInt16) {
    self.lumaGain = lumaGain
    self.blueRedGains = blueRedGains
    self.blueRedOffsets = blueRedOffsets
    self.greenGains = greenGains
    self.greenOffset = greenOffset
  }
}

/// A YUV picture whose chroma has half the width and height. The fill's coordinates are those of its luma.
public struct YUVSampler {
  /// How the picture that the fill's coordinates and `filter` are about is made of the planes. A turned picture is
  /// separable, and has at most one texel for each pixel. Its width is the planes' height, rounded up to be even.
  public enum Turn { case none, transposition, mirroredTransposition }

  public var luma: Plane
  /// Cb and Cr in turn, or only Cb if `cr` is not nil.
  public var chroma: Plane
  public var cr: Plane?
  public var conversion: YUVConversion
  /// Never `nearest` or `blur`.
  public var filter: Sampler.Filter
  public var turn: Turn = .none

  public init(luma: Plane, chroma: Plane, cr: Plane?, conversion: YUVConversion, filter: Sampler.Filter) {
    self.luma = luma
    self.chroma = chroma
    self.cr = cr
    self.conversion = conversion
    self.filter = filter
  }
}
