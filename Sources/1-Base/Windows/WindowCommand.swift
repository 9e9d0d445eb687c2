import Geometry
import Live

/// What the Wayland thread is told. A window is known by its `WindowContent.id`.
public enum WindowCommand: Sendable {
  /// The GPU that the renderer draws with. It comes before the first `screens`, if there is one.
  case renderDevice(UInt)
  case screens(WindowScreens)
  case slots([WindowSlot])
  /// Nil is the default of xkbcommon.
  case keyboardLayout(String?)
  /// The window that gets the keys.
  case focus(window: Int?)
  case key(WindowKey)
  /// Positions are in the window's own points.
  case touch(WindowTouch, finger: Int, window: Int)
  case pointer(WindowPointer, window: Int)
  /// A finger or a button has come down where no window is.
  case pressOutside
  case stream(LiveStream.Event, window: Int)
  /// The renderer has let go of the dma-buf with this number.
  case release(buffer: Int)
}

public enum WindowTouch: Sendable {
  case down(Point)
  case move(Point)
  case up, cancel
}

public enum WindowPointer: Sendable {
  case move(Point)
  /// By its evdev code.
  case button(Int, isDown: Bool)
  /// In points.
  case wheel(Point)
  /// It also cancels the buttons that are down.
  case leave

  /// `BTN_LEFT`.
  public static let primaryButton: Int = 0x110
}

public enum WindowKey: Sendable {
  /// By its evdev code.
  case key(Int, isDown: Bool)
  case modifiers(KeyModifiers)
  /// Text that no particular key has typed.
  case text(String)
}

/// The state of a keymap, as xkbcommon serialises it.
public struct KeyModifiers: Equatable, Sendable {
  public var depressed: UInt32 = 0
  public var latched: UInt32 = 0
  public var locked: UInt32 = 0
  public var layout: UInt32 = 0

  public init() {}
}

public struct WindowScreens: Sendable {
  /// The first is the default one.
  public let outputs: [WindowOutput]
  /// False for a headless backend.
  public let areReal: Bool

  public init(outputs: [WindowOutput], areReal: Bool) {
    self.outputs = outputs
    self.areReal = areReal
  }
}

public struct WindowOutput: Equatable, Sendable {
  public let name: String
  /// In pixels, after rotation.
  public let size: Size
  /// In hertz.
  public let refresh: Double
  /// Pixels per point.
  public let scale: Double

  public init(name: String, size: Size, refresh: Double, scale: Double) {
    self.name = name
    self.size = size
    self.refresh = refresh
    self.scale = scale
  }
}

/// What a `surface` layer offers to a window.
public struct WindowSlot: Equatable, Sendable {
  /// A scene can be scaled by any factor, but a program should not be asked for millions of pixels a point.
  private static let leastScale: Double = 0.25
  private static let greatestScale: Double = 16

  public let pattern: AppIDPattern
  public let size: Size
  /// Pixels per point.
  public let scale: Double
  /// Nil if the output of the layer's scene is absent.
  public let output: String?
  /// Whether opaque layers hide all of it.
  public let isCovered: Bool

  public init(pattern: AppIDPattern, size: Size, scale: Double, output: String?, isCovered: Bool) {
    self.pattern = pattern
    self.size = size
    self.scale = scale.clamped(Self.leastScale, Self.greatestScale)
    self.output = output
    self.isCovered = isCovered
  }
}
