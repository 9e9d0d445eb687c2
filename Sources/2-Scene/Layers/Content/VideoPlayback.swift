import Geometry
import Live
import Wire

/// One entry of a video layer's `source`. Its size is that of the upright picture, and zero for a URL.
public protocol PreparedVideo: PreparedContent {
  /// Called on the render thread, for the first entry of `playlist`. The frames go to `stream`.
  func makePlayback(of playlist: [any PreparedVideo], from position: Double, into stream: LiveStream)
    -> any VideoPlayback
}

/// What the model tells the stage about a video layer. Positions are in seconds from the start of the playlist.
public enum VideoCommand: Sendable {
  /// An empty list empties the layer.
  case play([any PreparedVideo], from: Double)
  case seek(to: Double)
  /// Follows `play`, so that the layer has a picture before its playback delivers one.
  case showFirstFrame(LiveFrame)
}

/// The picture with which a video layer begins.
public enum FirstFrame {
  case pending
  /// That of a URL is not waited for.
  case absent
  case ready(LiveFrame)
}

/// The properties of a video layer that may change in any frame.
public struct VideoControls: Equatable, Sendable {
  public var loops: Bool = false
  public var rate: Double = 0
  public var volume: Double = 0
  public var colorRange: ColorRange = .auto

  public init() {}

  public init(_ values: LayerValues) {
    loops = values.flag(.loops)
    rate = values[.rate]
    volume = values[.volume].clamped(0, 1)
    colorRange = values.choice(.colorRange)
  }
}

/// One layer's playlist as it plays. It belongs to the render thread, and stops when it is released.
public protocol VideoPlayback: AnyObject {
  /// As of the last update.
  var position: Double { get }
  /// Whether `position` moves with time.
  var isRunning: Bool { get }
  /// The stage's time at which it next has something to show or to report.
  var nextChange: Double { get }

  func seek(to position: Double)
  /// Submits the frame for the stage's `time`. `report` gets the time and the fields of each `media` event.
  func update(at time: Double, with controls: VideoControls, report: (Double, JSONObject) -> Void)
}
