import CEvdev
import Geometry

public enum TouchPhase: String, CaseIterable, Sendable {
  case down, move, up, cancel
}

/// The buttons that the method `touch` can work.
public enum MouseButton: String, CaseIterable, Sendable {
  case left, right, middle

  var code: Int {
    switch self {
    case .left: Int(BTN_LEFT)
    case .right: Int(BTN_RIGHT)
    case .middle: Int(BTN_MIDDLE)
    }
  }
}

/// What an input device reported.
public struct DeviceEvent: Equatable, Sendable {
  /// A place is a fraction of the panel's own width and height, after calibration and before rotation.
  public enum Kind: Equatable, Sendable {
    /// `up` and `cancel` have no place.
    case touch(TouchPhase, slot: Int, place: Point?)
    /// In pixels, as the user sees the picture.
    case pointerMoved(by: Point)
    case pointerPlaced(at: Point)
    /// The primary button.
    case button(isDown: Bool)
    /// By its evdev code.
    case otherButton(code: Int, isDown: Bool)
    /// In points.
    case wheel(Point)
    /// A wheel that is no part of a mouse, in clicks. It scrolls by `wheel` where no layer can get the focus.
    case encoder(steps: Int, wheel: Point)
    case key(code: Int, name: String, isDown: Bool)
  }

  public let kind: Kind
  /// On the monotonic clock.
  public let time: Double
  /// The output that udev's `WL_OUTPUT` ties the device to.
  public let output: String?

  public init(_ kind: Kind, time: Double, output: String? = nil) {
    self.kind = kind
    self.time = time
    self.output = output
  }
}
