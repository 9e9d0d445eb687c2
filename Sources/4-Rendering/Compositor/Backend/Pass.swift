import Geometry

/// The primitives that are drawn into one area of a buffer or a surface. It is valid only while it is executed.
public struct Pass {
  public enum Destination: Equatable, Sendable {
    case buffer(BufferID)
    case surface(TextureID)
  }

  public struct Target: Equatable, Sendable {
    public let destination: Destination
    /// All of the destination's pixels, in the coordinates of the pass.
    public let frame: PixelRect
    /// Whether it will be opaque everywhere, so that its alpha does not matter.
    public let isOpaque: Bool

    public init(_ destination: Destination, frame: PixelRect, isOpaque: Bool) {
      self.destination = destination
      self.frame = frame
      self.isOpaque = isOpaque
    }
  }

  public let target: Target
  /// What the primitives may touch.
  public let area: PixelRect
  /// What the pass overwrites: `area`, or all of a surface, since filtering reads a little beyond its picture.
  public let clearArea: PixelRect
  /// Nil if an opaque primitive covers all of `clearArea`.
  public let clearColor: SIMD4<Float>?
  public let list: DisplayList
  /// Which primitives of the list to draw, and what hides parts of them.
  public let visibility: Visibility
}
