import Platform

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
  /// With a `store`, the last picture stays on the screen after a crash.
  public func open(drawingWith driver: any GraphicsDriver, store: (any DescriptorStore)? = nil) throws(DisplayError)
    -> any DisplayBackend
  {
    let events = EventQueue()
    if backend != .headless {
      do {
        return try openKMS(driver: driver, store: store, events: events)
      } catch {
        // A card that was asked for by name is wanted as much as the backend would be.
        guard backend == .auto, device == nil else { throw error }
        events.send(.log(.info, error.description))
      }
    }
    return try HeadlessBackend(options: self, driver: driver, events: events)
  }

  private func openKMS(driver: any GraphicsDriver, store: (any DescriptorStore)?, events: EventQueue)
    throws(DisplayError) -> KMSBackend
  {
    let host = try DisplayError.wrapping { () throws(SystemError) in
      try LinuxHost(options: self, driver: driver, store: store)
    }
    let card = try host.findCard()
    guard card.isMaster || backend == .drm || device != nil else {
      throw DisplayError("another program is DRM master of \(card.path)")
    }
    return try KMSBackend(device: card, host: host, settings: settings, events: events)
  }
}
