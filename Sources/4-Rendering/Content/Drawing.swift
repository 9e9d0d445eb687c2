import Geometry

/// Something that the CPU turns into pixels: an image, a text or a shape. Immutable, and usable from any thread.
public protocol Drawing: AnyObject, Sendable {
  /// Nothing is drawn outside it.
  var extent: Rect { get }
  /// Whether all of the extent is covered.
  var isOpaque: Bool { get }
  /// Which workers should rasterise it.
  var workload: Workload { get }

  /// The window `pixels` of the drawing, scaled by `scale` about its origin. Adjacent windows join without a seam.
  func rasterize(scale: Point, pixels: PixelRect) -> Bitmap
}
