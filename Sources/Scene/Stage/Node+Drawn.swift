import Geometry

extension Node {
  /// What the renderer remembers of a node from frame to frame.
  public struct Drawn {
    public var toParent: Projection = .identity
    /// All that the subtree touches, in the parent's coordinates.
    public var extent: Rect = .null
    /// The same in its own coordinates, before its shadow and blur.
    public var bodyExtent: Rect = .null
    /// The extents of `drawOrder` side by side, so that culling does not have to visit the nodes.
    public var sublayerExtents: [Rect] = []
    /// Where sublayers were that have gone.
    public var vacated: Rect = .null
    /// Counts the changes to the subtree's look.
    public var version: Int = 0
    public var traits: UInt32 = 0
    /// Whatever else the renderer wants to live exactly as long as the node.
    public var attachment: AnyObject?
    public var lastPictures: LastPictures = LastPictures()
  }

  /// What a node was last drawn with. It stands in for newer contents whose pixels are not ready.
  public struct LastPictures {
    public var image: (any PreparedContent)?
    /// The oldest image since then that workers were asked for.
    public var awaitedImage: (any PreparedContent)?
    public var text: TypesetText?
    /// By particle pool.
    public var cellImages: [(any PreparedContent)?] = []
    /// The stage's time when one of them last stood in.
    public var standInTime: Double = -.infinity
    /// Whether the renderer has listed the node as waiting for newer contents.
    public var isWaiting: Bool = false
  }
}
