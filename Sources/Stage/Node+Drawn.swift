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
  }
}
