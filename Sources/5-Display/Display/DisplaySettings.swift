import Geometry

/// Which of a monitor's modes to use.
public enum ModeChoice: Equatable, Sendable {
  /// The mode that is already on the screen, so that taking over from a boot splash does not blink; else `preferred`.
  case current
  case preferred
  /// Leaves the output dark, as if nothing were connected.
  case off
  case size(width: Int, height: Int, refresh: Double?)

  private static let validSides = 1...16384
  private static let validRates = 1.0...1000

  /// Reads `current`, `preferred`, `off`, `1920x1080` or `1920x1080@59.94`, in any letter case.
  public init?(_ text: String) {
    let text = text.lowercased().filter { !$0.isWhitespace }
    if let named = ["current": Self.current, "preferred": .preferred, "off": .off][text] {
      self = named
      return
    }
    let parts = text.split(separator: "@", maxSplits: 1, omittingEmptySubsequences: false)
    let sides = parts[0].split(separator: "x", omittingEmptySubsequences: false).map { Int($0) ?? 0 }
    let refresh = parts.count == 2 ? Double(parts[1]) ?? 0 : nil
    guard sides.count == 2, sides.allSatisfy(Self.validSides.contains), refresh.map(Self.validRates.contains) != false
    else {
      return nil
    }
    self = .size(width: sides[0], height: sides[1], refresh: refresh)
  }
}

/// One `[output NAME]` section of the configuration.
public struct OutputSettings: Equatable, Sendable {
  public var mode: ModeChoice
  public var scale: Double
  /// Nil follows the way the kernel says the panel is mounted.
  public var rotation: OutputRotation?
  /// The part of each `designSize` that the output shows, in its unit square.
  public var viewport: Rect = .unit
  /// A name in `/sys/class/backlight`. Nil finds the one that belongs to the output.
  public var backlight: String?

  public init(mode: ModeChoice = .current, scale: Double = 1, rotation: OutputRotation? = nil, backlight: String? = nil)
  {
    self.mode = mode
    self.scale = scale
    self.rotation = rotation
    self.backlight = backlight
  }
}

/// The settings that a reload can replace.
public struct DisplaySettings: Equatable, Sendable {
  /// By output name, in any letter case.
  public var outputs: [String: OutputSettings]
  /// For every output that has no rotation of its own in `outputs`.
  public var rotation: OutputRotation?

  public init(outputs: [String: OutputSettings] = [:], rotation: OutputRotation? = nil) {
    self.outputs = outputs
    self.rotation = rotation
  }

  func hasSection(for name: String) -> Bool { outputs.keys.contains { $0.lowercased() == name.lowercased() } }

  subscript(output name: String) -> OutputSettings {
    var settings = outputs.first { $0.key.lowercased() == name.lowercased() }?.value ?? OutputSettings()
    settings.rotation = settings.rotation ?? rotation
    return settings
  }
}
