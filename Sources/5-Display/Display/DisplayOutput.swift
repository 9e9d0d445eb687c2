import Geometry

/// A clockwise turn of the picture on the panel, in degrees.
public enum OutputRotation: Int, CaseIterable, Sendable {
  case upright = 0
  case clockwise = 90
  case upsideDown = 180
  case counterclockwise = 270
}

/// A connector and the panel on it. The backend only reports scale and rotation; the renderer applies them.
public struct DisplayOutput: Equatable, Sendable {
  /// As the kernel names connectors, such as `HDMI-A-1`.
  public var name: String
  public var isConnected: Bool = true
  /// The panel's own pixels, before rotation. A disconnected output keeps its last size.
  public var width: Int = 1280
  public var height: Int = 720
  /// Hertz.
  public var refresh: Double = 60
  /// Pixels per point.
  public var scale: Double = 1
  public var rotation: OutputRotation = .upright
  /// The part of each `designSize` that it shows.
  public var viewport: Rect = .unit
  public var isPowered: Bool = true
  /// From 0 to 1; nil without a backlight.
  public var brightness: Double?

  mutating func setMode(width: Int, height: Int, refresh: Double) {
    self.width = width
    self.height = height
    self.refresh = refresh
  }
}

/// What a client may change while an output runs. Nil leaves a value as it is.
public struct OutputChange: Equatable, Sendable {
  public var isPowered: Bool?
  /// From 0 to 1.
  public var brightness: Double?
  public var rotation: OutputRotation?

  public init(isPowered: Bool? = nil, brightness: Double? = nil, rotation: OutputRotation? = nil) {
    self.isPowered = isPowered
    self.brightness = brightness
    self.rotation = rotation
  }
}

extension DisplayOutput: CustomStringConvertible {
  /// Such as `HDMI-A-1 1920x1080@59.94`.
  public var description: String {
    isPowered ? "\(name) \(describeMode(width: width, height: height, refresh: refresh))" : "\(name) off"
  }
}

extension [DisplayOutput] {
  var summary: String {
    let connected = filter(\.isConnected).map(\.description)
    return connected.isEmpty ? "Waiting for a monitor" : "Showing " + connected.joined(separator: ", ")
  }
}

/// A mode as the configuration writes it.
func describeMode(width: Int, height: Int, refresh: Double) -> String {
  let rate = (refresh * 100).rounded() / 100
  return "\(width)x\(height)@" + (Int(exactly: rate).map(String.init) ?? String(rate))
}
