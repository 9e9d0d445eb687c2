import Geometry

/// One thing to draw: a rectangle with a paint, perhaps an antialiased outline, and a clip.
public struct Primitive {
  public var toTarget: Projection
  public var paint: Paint
  /// Its edges are hard, so that the tiles of an image join. Where the shape gives the edge, it is far outside.
  public var region: Rect
  public var shape: RoundedRect?
  /// An index into the display list's clips.
  public var clip: Int32
  public var blending: Blending
  /// An index into the display list's coverages, or -1. A primitive that has one is given in the pixels of its pass.
  public var coverage: Int32 = -1
  /// If not empty, the primitive is these sprites of the display list, each a copy of `region`.
  public var sprites: Range<Int> = 0..<0

  @inlinable @inline(__always) public init(
    toTarget: Projection, paint: Paint, region: Rect = .everything, shape: RoundedRect? = nil, clip: Int32,
    blending: Blending = .normal
  ) {
    self.toTarget = toTarget
    self.paint = paint
    self.region = region
    self.shape = shape
    self.clip = clip
    self.blending = blending
  }

  /// What it covers, in its own coordinates.
  @inlinable @inline(__always) public var extent: Rect { shape?.rect.intersection(region) ?? region }

  /// The pixels that it can touch, with its antialiased edge.
  @inlinable @inline(__always) public func bounds(within visible: PixelRect) -> PixelRect {
    PixelRect(covering: toTarget.bounds(of: extent).outset(by: 1)).intersection(visible)
  }
}

/// How a primitive's premultiplied colours are combined with the target's.
public enum Blending: Hashable, Sendable {
  case replace, normal, add, multiply, screen
  /// Keeps of the target only as much as the source has alpha.
  case mask
  /// Takes away as much of the target as the source has alpha.
  case erase
}

/// One particle as it is drawn, in its emitter's plane.
public struct Sprite {
  public var center: SIMD2<Float>
  /// The image's x axis: its direction is the spin, and its length the scale.
  public var axis: SIMD2<Float>
  /// Premultiplied.
  public var color: SIMD4<Float>
  /// Sprites are drawn in rising order of this, where the render mode asks for an order.
  var rank: Float
  var pool: Int32
}

/// What limits a primitive, in the pixels of its pass.
public struct Clip {
  public struct Shape {
    public let outline: RoundedRect
    public let fromTarget: Projection
    /// Pixels per unit of the outline.
    public let scale: Point
    /// Pixels that the shape leaves whole, if it is axis-aligned.
    public let interior: PixelRect

    /// Whether it leaves all of `area` whole, which is in the outline's coordinates.
    @inlinable public func surrounds(_ area: Rect) -> Bool {
      outline.surrounds(area, margin: Point(RoundedRect.edgeWidth / scale.x, RoundedRect.edgeWidth / scale.y))
    }
  }

  /// A hard limit. Where nothing clips, it keeps coordinates within what a rasteriser can take.
  public var box: PixelRect
  /// The part of the box that this pass draws.
  public var visible: PixelRect
  public var shape: Shape?
  /// The newest of a chain in the display list's cuts, or -1.
  public var cut: Int32 = -1

  @inlinable public init(box: PixelRect, visible: PixelRect) {
    self.box = box
    self.visible = visible
  }
}

/// Where one plane crosses another. The side on which the line is positive is kept.
public struct Cut {
  /// Scaled so that it measures pixels.
  public let line: SIMD3<Double>
  /// Whether the kept side is in front of the other plane, and so is drawn after the rest of its own.
  public let isFront: Bool
  public let previous: Int32
}
