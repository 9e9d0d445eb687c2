/// A rectangle of pixels that one kernel draws.
public struct Piece {
  public enum Kind {
    /// A fill that covers every pixel to the degree `coverage`.
    case even
    /// A fill that its edges limit. It may lie where only the shape or only the clip matters.
    case edged, shaped, clipped
    case sharpBox, roundBox
    /// A sprite with one texel for each pixel, which lies well inside its texture.
    case unscaledSprite
    case sprite
  }

  public var block: Block
  /// In the job's fills, boxes or sprites.
  public var index: Int32
  /// It counts to 0xffff.
  public var coverage: UInt16
  public var kind: Kind

  @inlinable @inline(__always) public init(_ kind: Kind, _ block: Block, index: Int32, coverage: UInt16 = .max) {
    self.kind = kind
    self.block = block
    self.index = index
    self.coverage = coverage
  }
}

/// A small rectangle of one colour, blended normally. Scenes have thousands, so it has a short record and a kernel of
/// its own. Lengths are in pixels.
public struct Box {
  /// The position along its own axes, from its centre.
  public var x: Linear
  public var y: Linear
  /// From its centre to the centres of its corners.
  public var halfWidth: Float
  public var halfHeight: Float
  public var radius: Float
  public var color: FixedColor

  @inlinable @inline(__always) public init(
    x: Linear, y: Linear, halfWidth: Float, halfHeight: Float, radius: Float, color: FixedColor
  ) {
    self.x = x
    self.y = y
    self.halfWidth = halfWidth
    self.halfHeight = halfHeight
    self.radius = radius
    self.color = color
  }
}

/// One particle, with hard edges and no perspective.
public struct SpriteQuad {
  /// Texture coordinates, as in `Fill`.
  public var u: Linear
  public var v: Linear
  public var color: FixedColor
  /// In the job's sprite sheets.
  public var sheet: Int32

  @inlinable @inline(__always) public init(u: Linear, v: Linear, color: FixedColor, sheet: Int32) {
    self.u = u
    self.v = v
    self.color = color
    self.sheet = sheet
  }
}

/// What the particles of one primitive share.
public struct SpriteSheet {
  public var image: Image
  /// The texture coordinates of a quad's edges.
  public var low: SIMD2<Float>
  public var high: SIMD2<Float>
  /// Otherwise they are blended normally.
  public var isAdditive: Bool

  public init(image: Image, low: SIMD2<Float>, high: SIMD2<Float>, isAdditive: Bool) {
    self.image = image
    self.low = low
    self.high = high
    self.isAdditive = isAdditive
  }
}
