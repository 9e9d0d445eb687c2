import Geometry
import Live

/// What fills a primitive: `color` times what `kind` gives at the coordinates `u` and `v`.
public struct Paint {
  public enum Kind {
    case solid
    /// The colour is `color + slope * u`, dithered.
    case linear(slope: SIMD4<Float>)
    /// The ramp of that index in the display list, dithered.
    case gradient(GradientShape, ramp: Int32)
    /// `u` and `v` run from 0 to 1 across the texture, as they do in the cases below.
    case image(Texture, Filter)
    /// `color` times the texture's alpha, plus the share `keep` of the texture's own colours.
    case tinted(Texture, Filter, keep: Float)
    /// The texture divided by its alpha, which undoes a blur's fading at the edge of the screen.
    case opaqueImage(Texture)
    /// The texture convolved with the kernel of that index in the display list.
    case blur(Texture, kernel: Int32)
    /// The live texture of that index in the display list.
    case live(LiveFormat, Filter, texture: Int32)
  }

  public enum Filter { case linear, nearest }

  /// What a gradient's ramp runs along: `u`, the length of (`u`, `v`), or its angle in turns.
  public enum GradientShape { case axial, radial, conic }

  /// Premultiplied.
  public var color: SIMD4<Float>
  public var kind: Kind
  /// Whether what `kind` gives has no translucent part.
  public var isSolid: Bool = true
  /// An index into the display list's filters, or -1. It applies after `color`, and a solid paint never has one.
  public var filter: Int32 = -1
  /// As functions of the primitive's (x, y, 1).
  public var u: SIMD3<Double> = .zero
  public var v: SIMD3<Double> = .zero

  @inlinable public init(color: SIMD4<Float>, kind: Kind = .solid) {
    self.color = color
    self.kind = kind
  }

  @inlinable @inline(__always) public var isOpaque: Bool { isSolid && color.w >= 1 }

  /// Multiplies all that it gives by a premultiplied factor.
  @inlinable @inline(__always) public mutating func multiply(by factor: SIMD4<Float>) {
    color *= factor
    switch kind {
    case .linear(let slope): kind = .linear(slope: slope * factor)
    case .tinted(let texture, let filter, let keep): kind = .tinted(texture, filter, keep: keep * factor.w)
    default: break
    }
  }
}

extension Paint {
  /// Shows `place` of a texture over `area`.
  init(_ texture: Texture, place: Rect, over area: Rect, filter: Filter) {
    let map = Projection(from: area, to: place.scaled(x: 1 / Double(texture.width), y: 1 / Double(texture.height)))
    self.init(color: .one, kind: .image(texture, filter))
    u = SIMD3(map.row1.x, 0, map.row3.x)
    v = SIMD3(0, map.row2.y, map.row3.y)
    isSolid = false
  }

  /// Shows a surface in the coordinates of its own pass.
  init(_ surface: Surface, filter: Filter = .linear) {
    let place = PixelRect(width: surface.frame.width, height: surface.frame.height)
    self.init(surface.texture, place: place.rect, over: surface.frame.rect, filter: filter)
  }

  /// Changes how an image is filtered.
  mutating func setFilter(_ filter: Filter) {
    if case .image(let texture, _) = kind { kind = .image(texture, filter) }
  }

  /// Gives an image the premultiplied colour `tint`, beside the share `keep` of its own colours.
  mutating func tint(_ tint: SIMD4<Float>, keep: Float) {
    guard case .image(let texture, let filter) = kind else { return }
    kind = .tinted(texture, filter, keep: keep)
    color = tint
    isSolid = false
  }
}

/// A run of a gradient's stops. Its colour at `t` is `start` plus each step's share of its `change`.
public struct GradientRamp {
  /// Its share rises from 0 at `location` to 1 over a length of 1 / `steepness`.
  public struct Step {
    public var change: SIMD4<Float> = .zero
    public var location: Float = 0
    public var steepness: Float = 0
  }

  /// Premultiplied.
  public var start: SIMD4<Float>
  /// Seven steps make eight stops. Unused steps change nothing.
  public var steps: InlineArray<7, Step> = InlineArray(repeating: Step())
  /// It is transparent outside these. A gradient with more stops is drawn as several ramps that do not overlap.
  public var lowerBound: Float = -.infinity
  public var upperBound: Float = .infinity
  /// Of a radial gradient whose focus is off its centre: so much of `u` is taken off the length of (`u`, `v`).
  public var eccentricity: Float = 0

  public var isWholeGradient: Bool { lowerBound == -.infinity && upperBound == .infinity }
}

/// A symmetric blur along one axis: the centre, and three filtered samples to either side of it.
public struct BlurKernel {
  public let isVertical: Bool
  /// In texels.
  public let offsets: SIMD3<Float>
  /// Of the centre, then of each offset.
  public let weights: SIMD4<Float>
}
