/// An outline of lines and cubic curves. Every subpath begins with a `move`.
public struct Path: Hashable, Sendable {
  public enum Segment: Hashable, Sendable {
    case move(Point)
    case line(Point)
    case curve(Point, Point, Point)
    case close
  }

  public var segments: [Segment]

  public init(segments: [Segment] = []) {
    self.segments = segments
  }
}

/// Text that breaks the rules of a small language, such as SVG path data or a CSS colour.
public struct SyntaxError: Error, Equatable, Sendable {
  /// What is wrong and what would be right.
  public let message: String

  public init(_ message: String) {
    self.message = message
  }
}
