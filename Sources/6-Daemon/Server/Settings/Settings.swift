import Compositor
import Dates
import Display
import Engine

/// Everything that flags and the configuration file can say.
struct Settings: Sendable {
  enum Clock: String, CaseIterable, Sendable {
    case real, manual
  }

  enum Renderer: String, CaseIterable, Sendable {
    case auto, gles, cpu
  }

  enum FrameLogging: String, CaseIterable, Sendable {
    case off, summary, all
  }

  var socket: String?
  /// A path, or a name in `$XDG_RUNTIME_DIR`.
  var wayland: String?
  var display: DisplayOptions = DisplayOptions()
  /// Nil if nothing names one, which means `auto`.
  var renderer: Renderer?
  var clock: Clock = .real
  /// What the wall clock reads at time 0. Nil follows the system's clock.
  var date: UnixTime?
  var sceneFiles: [String] = []
  var assetFolders: [String] = []
  var videoSources: [String] = []
  /// Nil is the program beside the daemon's own.
  var player: String?
  var stateFolder: String?
  /// Nil is the default of xkbcommon.
  var keyboardLayout: String?
  var logFormat: Log.Format = .auto
  var logFrames: FrameLogging = .summary
  var disabled: Set<Optimization> = []
  var limits: DaemonLimits = DaemonLimits()

  var engine: EngineSettings {
    var engine = EngineSettings()
    engine.limits = limits.scene
    engine.display = display.settings
    engine.disabled = disabled
    return engine
  }

  /// Takes back what cannot change while the daemon runs, and names whatever of it was different.
  mutating func keepFixedValues(of running: Settings) -> [String] {
    var names: [String] = []
    func keep<Value: Equatable>(_ name: String, _ path: WritableKeyPath<Settings, Value>) {
      if self[keyPath: path] != running[keyPath: path], names.last != name { names.append(name) }
      self[keyPath: path] = running[keyPath: path]
    }
    keep("socket", \.socket)
    keep("wayland", \.wayland)
    keep("backend", \.display.backend)
    keep("renderer", \.renderer)
    keep("device", \.display.device)
    keep("render-device", \.display.renderDevice)
    keep("size", \.display.width)
    keep("size", \.display.height)
    keep("refresh", \.display.refresh)
    keep("clock", \.clock)
    keep("date", \.date)
    keep("state", \.stateFolder)
    return names
  }
}
