import Geometry
import Typography
import Wire

/// A decoded image or a laid-out text. Layers know only its size; the renderer knows what it really is.
public protocol PreparedContent: AnyObject, Sendable {
  /// In pixels for an image, in points for a text.
  var size: Size { get }
  /// From the top of a text to the baseline of its first line.
  var baseline: Double { get }
  var lineCount: Int { get }
  /// Only the text of a field has them.
  var characters: CharacterBoxes? { get }
  /// Only an animated image has one.
  var timeline: FrameTimeline? { get }
  /// What its file uses that is not drawn.
  var warnings: [String] { get }
}

// An image has no lines, and stands on its bottom edge.
extension PreparedContent {
  public var baseline: Double { size.height }
  public var lineCount: Int { 0 }
  public var characters: CharacterBoxes? { nil }
  public var timeline: FrameTimeline? { nil }
  public var warnings: [String] { [] }
}

/// The drawings of one layer's fill, stroke and shadow path. They live on the render thread, as long as its node does.
public protocol PreparedShapes: AnyObject {
  /// What casts the shadow, counted from the origin of the bounds. Null without a `shadowPath`.
  var shadowExtent: Rect { get }
}

public final class TypesetText: Equatable, Sendable {
  public let spec: TextSpec
  public let content: any PreparedContent
  /// Keeps released fonts from being freed.
  private let fonts: [NameUse]

  public init(spec: TextSpec, content: any PreparedContent, fonts: [NameUse] = []) {
    self.spec = spec
    self.content = content
    self.fonts = fonts
  }

  public static func == (a: TypesetText, b: TypesetText) -> Bool { a.content === b.content }
}

/// Something that a file uses and that is not drawn.
public struct ContentWarning: Hashable, Sendable {
  /// The asset or the file.
  public let name: String
  public let message: String

  public init(name: String, message: String) {
    self.name = name
    self.message = message
  }

  public var text: String { "\(name.quoted): \(message)" }
}
