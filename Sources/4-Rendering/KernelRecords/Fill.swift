/// How the pieces of one primitive are painted.
public struct Fill {
  public enum Shading {
    case solid
    case gradient(Gradient)
    case texture(Sampler)
    /// An index into the job's YUV samplers.
    case yuv(Int32)
  }

  public enum Blending { case replace, normal, add, multiply, screen, mask, erase }

  /// Texture coordinates count in fractions of a texel, with so many bits, from the centre of the first texel.
  @inlinable @inline(__always) public static var subtexelBits: Int32 { 8 }

  public var shading: Shading = .solid
  /// The solid colour, or what the shading is multiplied by.
  public var color: FixedColor = .white
  /// The shading's coordinates. In perspective they are divided by `weight`.
  public var u: Linear = Linear()
  public var v: Linear = Linear()
  public var weight: Linear = Linear()
  public var hasPerspective: Bool = false
  public var blending: Blending = .normal
  /// Whether the shading, before it is multiplied, has no translucent part.
  public var isOpaque: Bool = false
  /// An index into the job's edges. Only pieces with edges use it.
  public var edges: Int32 = 0
  /// In the job's filter rows: three for each colour matrix, or a single one that gives an opacity. It applies after
  /// `color`.
  public var filter: Run = Run()
  /// For the fill of a path.
  public var coverage: CoverageRuns?

  @inlinable @inline(__always) public init() {}
}

public struct Gradient {
  public enum Shape { case axial, radial, conic }

  /// Its share of `rise` is added and of `fall` subtracted. The share goes from 0 at `location` to 1 over a length of
  /// 1 / `steepness`.
  public struct Step {
    public var rise: FixedColor
    public var fall: FixedColor
    public var location: Float
    public var steepness: Float

    public init(rise: FixedColor, fall: FixedColor, location: Float, steepness: Float) {
      self.rise = rise
      self.fall = fall
      self.location = location
      self.steepness = steepness
    }
  }

  public var shape: Shape
  public var start: FixedColor
  public var steps: Run
  /// It is transparent outside these.
  public var lowerBound: Float = -.infinity
  public var upperBound: Float = .infinity
  /// So much of u is taken off a radial gradient's distance.
  public var eccentricity: Float = 0

  public init(shape: Shape, start: FixedColor, steps: Run) {
    self.shape = shape
    self.start = start
    self.steps = steps
  }
}

public struct Sampler {
  /// The cheapest way to filter that the map from pixels to texels allows.
  public enum Filter {
    case nearest
    case bilinear
    /// Bilinear, where `u` depends only on the column and `v` only on the row.
    case separable
    /// Separable, with one texel for each pixel. The coordinates are whole numbers.
    case unscaled
    /// A symmetric convolution with one texel for each pixel. The index is that of the weight of the centre.
    case blur(weights: Int32, isVertical: Bool)
  }

  /// The bytes of a texel that does not have blue, green, red and alpha in that order.
  public struct ChannelOrder {
    public var isAlphaFirst: Bool
    public var isRedBeforeBlue: Bool
    /// Has alpha ignored.
    public var isOpaque: Bool

    public init(isAlphaFirst: Bool, isRedBeforeBlue: Bool, isOpaque: Bool) {
      self.isAlphaFirst = isAlphaFirst
      self.isRedBeforeBlue = isRedBeforeBlue
      self.isOpaque = isOpaque
    }
  }

  public enum Recoloring {
    case none
    /// `color` times the texel's alpha, plus the share `keep` of the texel, which counts to 0xffff.
    case tint(color: FixedColor, keep: UInt16)
    /// The texel divided by its alpha.
    case opaque
    /// The texel with full alpha.
    case ignoringAlpha
    case reordered(ChannelOrder)
  }

  /// A blur has a weight for the centre, and for so many texels to either side.
  @inlinable @inline(__always) public static var blurReach: Int { 6 }

  public var image: Image
  public var filter: Filter
  public var recoloring: Recoloring = .none

  public init(image: Image, filter: Filter) {
    self.image = image
    self.filter = filter
  }
}
