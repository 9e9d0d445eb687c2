import Wire

/// Something that happened in the daemon. A field is nil where it does not apply to the kind.
public struct Event: Equatable, Sendable {
  /// Not an enumeration, because later versions add kinds.
  public struct Kind: RawRepresentable, Hashable, Sendable {
    public let rawValue: String

    public init(rawValue: String) { self.rawValue = rawValue }
    private init(_ name: String = #function) { rawValue = name }

    public static var presented: Kind { Kind() }
    public static var completed: Kind { Kind() }
    public static var animationStarted: Kind { Kind() }
    public static var animationStopped: Kind { Kind() }
    public static var frame: Kind { Kind() }
    public static var output: Kind { Kind() }
    public static var touch: Kind { Kind() }
    public static var gesture: Kind { Kind() }
    public static var scroll: Kind { Kind() }
    public static var key: Kind { Kind() }
    public static var contact: Kind { Kind() }
    public static var rest: Kind { Kind() }
    public static var later: Kind { Kind() }
    public static var visibility: Kind { Kind() }
    public static var settled: Kind { Kind() }
    public static var focus: Kind { Kind() }
    public static var text: Kind { Kind() }
    public static var media: Kind { Kind() }
    public static var surface: Kind { Kind() }
    /// The library sends this when the connection is lost. Any transient scene has then ended.
    public static var disconnected: Kind { Kind() }
    /// The library sends this when it has connected again. See `restarted`.
    public static var reconnected: Kind { Kind() }
  }

  public enum GestureState: String, PropertyValue {
    case began, changed, ended, cancelled
  }

  public enum ScrollState: String, PropertyValue {
    case dragging, decelerating, idle
  }

  public let kind: Kind
  /// All the fields, as the daemon sent them.
  public let params: JSON

  public var time: Double? { field() }
  public var scene: String? { field() }
  /// The id of the layer that the event is about.
  public var id: String? { field() }
  /// In a list: the id of the item whose row holds that layer, or else its index.
  public var item: String? { field() }
  public var transaction: Int? { field() }
  /// The name of a commit, a keyboard key or an output.
  public var name: String? { field() }
  /// The key of an animation or of a pending commit. In a tap that a keyboard key made, the name of that key.
  public var key: String? { field() }
  public var finished: Bool? { field() }
  /// In `presented`: false if the scene's output is off or absent.
  public var shown: Bool? { field() }
  /// In `frame`: how many images, texts and shapes were left out, because their pixels were not ready.
  public var missingContent: Int? { field() }
  /// In `frame`: how many layers are shown by the display's overlay planes.
  public var planes: Int? { field() }
  public var point: Point? { field() }
  public var phase: TouchPhase? { field() }
  public var slot: Int? { field() }
  public var gesture: Gesture? { field() }
  public var state: GestureState? { field() }
  public var translation: Point? { field() }
  public var velocity: Point? { field() }
  public var direction: String? { field() }
  public var scale: Double? { field() }
  public var rotation: Double? { field() }
  /// In `settled`, and in the pan of a draggable layer.
  public var position: Point? { field() }
  /// These four repeat the settings of a gesture that has them. In `media`, `duration` is that of the video.
  public var taps: Int? { field() }
  public var fingers: Int? { field() }
  public var duration: Double? { field() }
  public var edge: Edge? { field() }
  public var contentOffset: Point? { field() }
  public var scrollState: ScrollState? { field("state") }
  /// In `scroll`, for a layer that zooms.
  public var zoomScale: Double? { field() }
  /// A keyboard key's evdev code.
  public var code: Int? { field() }
  public var down: Bool? { field() }
  /// In `key`: what the key types.
  public var text: String? { field() }
  /// In `key`: whether it comes from a key that is being held.
  public var isRepeat: Bool? { field("repeat") }
  /// In `text`: all that the field holds.
  public var string: String? { field() }
  public var submitted: Bool? { field() }
  public var began: Bool? { field() }
  public var other: String? { field() }
  public var boundary: String? { field() }
  /// In `later`: why the commit has failed.
  public var error: RequestError? { params["error"].map(RequestError.init(json:)) }
  /// In `visibility`.
  public var fraction: Double? { field() }
  public var reason: VisibilityReason? { field() }
  /// In `media`.
  public var mediaState: MediaState? { field("state") }
  public var message: String? { field() }
  /// In `media` and `surface`.
  public var size: Size? { field() }
  /// In `surface`.
  public var appId: String? { field() }
  public var title: String? { field() }
  public var mapped: Bool? { field() }
  /// After `reconnected`: whether this is a new run of the daemon, which has only what it kept on disk.
  public var restarted: Bool? { field() }

  private func field<V: PropertyValue>(_ name: String = #function) -> V? { params[name].flatMap(V.init(json:)) }
}

extension Event {
  init(name: String, params: JSON) { self.init(kind: Kind(rawValue: name), params: params) }
}
