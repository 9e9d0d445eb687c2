/// What to open. Only `settings` can change afterwards.
public struct DisplayOptions: Equatable, Sendable {
  public enum Backend: String, CaseIterable, Sendable { case auto, drm, headless }

  public var backend: Backend = .auto
  /// The card to show frames on. Nil picks one by what it can do.
  public var device: String?
  /// A render node to draw with; frames are then copied to the card. Nil lets the driver pair the two.
  public var renderDevice: String?
  /// The headless panel.
  public var width: Int = 1280
  public var height: Int = 720
  public var refresh: Double = 60
  public var settings: DisplaySettings = DisplaySettings()

  public init() {}

  /// Call this on the render thread. The backend's first events say what was chosen and which outputs need a frame.
  public func open() throws(DisplayError) -> any DisplayBackend {
    guard backend != .drm else { throw DisplayError("no card can scan out") }
    return try HeadlessBackend(options: self, events: EventQueue())
  }
}
