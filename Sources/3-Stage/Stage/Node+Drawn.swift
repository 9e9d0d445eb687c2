import Geometry
import Layers

extension Node {
  /// What the compositor remembers of a node from frame to frame. The stage only notes where sublayers were, and
  /// passes `lastPictures` on to a snapshot.
  public struct Drawn {
    // What every animated frame touches comes first, to share cache lines.
    public var traits: Traits = []
    public var toParent: Projection = .identity
    /// All that the subtree touches, in the parent's coordinates.
    public var extent: Rect = .null
    /// The same in its own coordinates, before its shadow and blur.
    public var bodyExtent: Rect = .null
    /// The extents of `drawOrder` side by side, so that culling does not have to visit the nodes.
    public var sublayerExtents: [Rect] = []
    /// Where sublayers were that have gone.
    public var vacated: Rect = .null
    /// Counts the changes to the subtree's appearance.
    public var version: Int = 0
    /// Nil unless the layer has a `path` or a `shadowPath`.
    public var preparedShapes: (any PreparedShapes)?
    public var lastPictures: LastPictures = LastPictures()
  }

  /// What a node has to draw, worked out when it changes so that painting need not read every property.
  public struct Traits: OptionSet, Sendable {
    public let rawValue: UInt32
    @inlinable public init(rawValue: UInt32) { self.rawValue = rawValue }

    @inlinable public static var background: Traits { Traits(rawValue: 1 << 0) }
    @inlinable public static var border: Traits { Traits(rawValue: 1 << 1) }
    @inlinable public static var image: Traits { Traits(rawValue: 1 << 2) }
    /// The text, shape, gradient or particles that the layer's type draws.
    @inlinable public static var figure: Traits { Traits(rawValue: 1 << 3) }
    @inlinable public static var sublayers: Traits { Traits(rawValue: 1 << 4) }
    @inlinable public static var clips: Traits { Traits(rawValue: 1 << 5) }
    @inlinable public static var shadow: Traits { Traits(rawValue: 1 << 6) }
    /// The shadow is that of the rounded bounds, and needs no picture of the layer.
    @inlinable public static var boxShadow: Traits { Traits(rawValue: 1 << 7) }
    @inlinable public static var blur: Traits { Traits(rawValue: 1 << 8) }
    @inlinable public static var backdrop: Traits { Traits(rawValue: 1 << 9) }
    @inlinable public static var mask: Traits { Traits(rawValue: 1 << 10) }
    @inlinable public static var rasterized: Traits { Traits(rawValue: 1 << 11) }
    /// Its own parts or its sublayers can cover each other, so opacity needs a group.
    @inlinable public static var overlaps: Traits { Traits(rawValue: 1 << 12) }
    /// It or a layer below it may have a backdrop blur.
    @inlinable public static var holdsBackdrop: Traits { Traits(rawValue: 1 << 13) }
    @inlinable public static var depth: Traits { Traits(rawValue: 1 << 14) }
    @inlinable public static var copies: Traits { Traits(rawValue: 1 << 15) }
    @inlinable public static var transition: Traits { Traits(rawValue: 1 << 16) }
    /// `allowsEdgeAntialiasing` is false.
    @inlinable public static var hardEdges: Traits { Traits(rawValue: 1 << 17) }
  }

  /// What a node was last drawn with. It stands in for newer contents whose pixels are not ready.
  public struct LastPictures {
    public var image: (any PreparedContent)?
    /// The oldest image since then that workers were asked for.
    public var awaitedImage: (any PreparedContent)?
    public var text: TypesetText?
    /// One for each animated image that it shows. The stage moves them, but not those of a snapshot.
    public var playheads: [Playhead] = []
    /// By particle pool.
    public var cellImages: [(any PreparedContent)?] = []
    /// The stage's time when one of them last stood in.
    public var standInTime: Double = -.infinity
    /// Whether the renderer has listed the node as waiting for newer contents.
    public var isWaiting: Bool = false
  }
}
