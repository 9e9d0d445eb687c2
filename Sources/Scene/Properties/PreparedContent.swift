import Geometry
import Platform
import Typography

/// A decoded image or a laid-out text. Scenes know only its size; the renderer knows what it really is.
public protocol PreparedContent: AnyObject, Sendable {
  /// In pixels for an image, in points for a text.
  var size: Size { get }
}

/// Gives a commit its images and text. Nil means "not yet": the commit then rolls back, to be tried again.
public protocol ContentProvider {
  /// Throws a `RequestError` for an image that is missing or cannot be decoded.
  func image(named name: String) throws -> (any PreparedContent)?
  func layout(_ spec: TextSpec) throws -> (any PreparedContent)?
  /// Asked of each layer whose image, text or shape changed, once all is laid out. `scale` is pixels per point.
  func hasPixels(for values: LayerValues, scale: Point) -> Bool
  /// What it takes to show the part of a layer's image that lies in `window`.
  func textureBytes(for values: LayerValues, scale: Point, in window: Rect) -> Int
}

/// An image by name. Every use of the name shares the slot, so replacing an asset reaches them all.
public final class ImageSlot: Equatable, Sendable {
  public let name: String
  private let contents: Lock<(shown: (any PreparedContent)?, latest: (any PreparedContent)?)>

  init(name: String, content: (any PreparedContent)?) {
    self.name = name
    contents = Lock((content, content))
  }

  /// What the stage shows.
  public var shown: (any PreparedContent)? { contents.withLock { $0.shown } }
  /// What the model has, which the stage shows once it has caught up.
  public var latest: (any PreparedContent)? { contents.withLock { $0.latest } }

  func show(_ content: any PreparedContent) { contents.withLock { $0.shown = content } }
  func promise(_ content: (any PreparedContent)?) { contents.withLock { $0.latest = content } }

  public static func == (a: ImageSlot, b: ImageSlot) -> Bool { a === b }
}

public final class TypesetText: Equatable, Sendable {
  public let spec: TextSpec
  public let content: any PreparedContent

  init(spec: TextSpec, content: any PreparedContent) {
    self.spec = spec
    self.content = content
  }

  public static func == (a: TypesetText, b: TypesetText) -> Bool { a.content === b.content }
}
