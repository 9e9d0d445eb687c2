import Content
import Geometry
import Layers
import Typography

public final class PreparedImage: PreparedContent {
  public let picture: Picture
  public let source: RasterSource
  /// Nil for a still image, and for one frame of an animated one.
  public let timeline: FrameTimeline?
  let frames: FrameTable?
  let patterns: PatternTable = PatternTable()

  /// It touches no pixels, so any thread can afford it.
  public init(_ picture: Picture) {
    self.picture = picture
    source = RasterSource(picture, kind: picture.isVector ? .vectorImage : .image)
    timeline = picture.animation.map { FrameTimeline(durations: $0.durations, plays: $0.plays) }
    frames = picture.animation.map { FrameTable($0, of: picture) }
  }

  init(_ frame: AnimationFrame, of picture: Picture) {
    self.picture = picture
    source = RasterSource(frame, kind: .image)
    timeline = nil
    frames = nil
  }

  public var size: Size { picture.size }
  public var warnings: [String] { picture.warnings }

  /// Makes the tiny level that is drawn when nothing better is ready. Nil once that exists.
  public var thumbnailJob: RasterJob? { source.thumbnailJob }
}

public final class PreparedText: PreparedContent {
  public let layout: TextLayout
  public let plain: RasterSource?
  public let colored: RasterSource?

  public init(_ layout: TextLayout) {
    self.layout = layout
    plain = layout.plain.map { RasterSource($0, kind: .text) }
    colored = layout.colored.map { RasterSource($0, kind: .text) }
  }

  public var size: Size { layout.size }
  public var baseline: Double { layout.baseline }
  public var lineCount: Int { layout.lineCount }
  public var characters: CharacterBoxes? { layout.characters }
}
