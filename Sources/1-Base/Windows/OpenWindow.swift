import Geometry
import Live
import Platform

/// A program's window, as the threads other than the Wayland thread know it.
public struct OpenWindow: Equatable, Sendable {
  public let content: WindowContent
  public let appID: String
  public let title: String
  /// In the window's own points.
  public let size: Size
  /// False while the program has taken it off the screen.
  public let isMapped: Bool

  public init(content: WindowContent, appID: String, title: String, size: Size, isMapped: Bool) {
    self.content = content
    self.appID = appID
    self.title = title
    self.size = size
    self.isMapped = isMapped
  }

  public var id: Int { content.id }
}

/// What changes with each frame of a window.
public final class WindowContent: Equatable, Sendable {
  public let id: Int
  public let stream: LiveStream
  private let inputAreas: Lock<[InputArea]> = Lock([])

  public init(id: Int, stream: LiveStream) {
    self.id = id
    self.stream = stream
  }

  public func setInputAreas(_ areas: [InputArea]) { inputAreas.withLock { $0 = areas } }

  /// `point` is in the window's own points.
  public func takesInput(at point: Point) -> Bool { inputAreas.withLock { $0 }.contains { $0.contains(point) } }

  public static func == (a: WindowContent, b: WindowContent) -> Bool { a === b }
}

/// Where one surface of a window takes input.
public struct InputArea: Sendable {
  private let frame: Rect
  /// In the surface's coordinates. Nil is all of it.
  private let region: Region?

  public init(frame: Rect, region: Region?) {
    self.frame = frame
    self.region = region
  }

  public func contains(_ point: Point) -> Bool {
    frame.contains(point) && region?.contains(point - frame.origin) != false
  }
}
