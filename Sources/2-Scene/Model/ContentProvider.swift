import Geometry
import Layers
import Typography
import Wire

/// Gives a commit its images and text. Nil means "not yet": the commit then rolls back, to be tried again.
public protocol ContentProvider {
  /// Throws a `RequestError` for an image that is missing or cannot be decoded.
  func image(named name: String) throws -> (any PreparedContent)?
  /// The same for the `source` of a Lottie or a video layer.
  func source(of slot: ImageSlot) throws -> (any PreparedContent)?
  /// Asked of each video layer that begins to play.
  func firstFrame(of values: LayerValues) -> FirstFrame
  func layout(_ spec: TextSpec) throws -> (any PreparedContent)?
  /// Asked of each layer that is about to show something new, once all is laid out. `scale` is pixels per point, and
  /// `window` is the part of the layer that is on the screen or near it.
  func hasPixels(for values: LayerValues, scale: Point, in window: Rect) -> Bool
  /// What it takes to show the part of a layer's image that lies in `window`.
  func textureBytes(for values: LayerValues, scale: Point, in window: Rect) -> Int
}

extension ContentProvider {
  public func firstFrame(of values: LayerValues) -> FirstFrame { .absent }

  public func content(of slot: ImageSlot) throws -> (any PreparedContent)? {
    try slot.kind == .image ? image(named: slot.name) : source(of: slot)
  }
}

/// An image of a commit cannot be had. Typed ops do not know where in the request it was named.
public struct ImageFailure: Error {
  public let name: String
  public let cause: RequestError
}
