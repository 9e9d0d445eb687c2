import Content
import Glibc
import Platform
import Rasters
import Video
import Wire

/// All of `laminad`.
public enum Program {
  /// Exits with 0 after a clean stop, 1 after a failure, and 2 for a misused command line.
  public static func main(_ words: [String]) -> Never {
    Allocator.configure()
    if CommandLine.arguments.first == DecoderProgram.name { DecoderProgram.main() }
    // Exit handlers would tear libraries down under the workers that still use them.
    _exit(status(of: words))
  }

  private static func status(of words: [String]) -> Int32 {
    let arguments: Arguments
    do {
      arguments = try Arguments(words)
    } catch {
      StandardStream.error.write(line: "laminad: \("\(error)".printable)\nTry \"laminad --help\".")
      return 2
    }
    do {
      switch arguments.action {
      case .help: StandardStream.output.write(line: Arguments.help)
      case .version: StandardStream.output.write(line: "laminad \(Product.version)")
      case .check: try check(arguments)
      case .probe: Probe.run(arguments)
      case .run: return try serve(arguments)
      }
      return 0
    } catch {
      StandardStream.error.write(line: (error is SourceError ? "\(error)" : "laminad: \(error)").printable)
      return 1
    }
  }

  /// Needs neither the display nor the socket, so it can run beside the daemon.
  private static func check(_ arguments: Arguments) throws {
    let settings = try arguments.settings()
    for warning in folderWarnings(settings) { StandardStream.error.write(line: "warning: \(warning)") }
    let videos = VideoService(hasManualClock: true, wakeStage: {}, warn: { _ in })
    let host = SceneHost(settings: settings, inbox: try Inbox(), rasters: RasterService {}, videos: videos) { _ in }
    _ = try SceneFile.applyAll(in: settings, to: host, animated: false)
    for path in [arguments.configPath].compactMap(\.self) + settings.sceneFiles {
      StandardStream.output.write(line: "\(path): ok")
    }
  }

  private static func serve(_ arguments: Arguments) throws -> Int32 {
    let signals = try Signals()
    let settings = try arguments.settings()
    allowMostDescriptors()
    let inherited = Systemd.takeSocket().flatMap { settings.socket == nil ? $0 : nil }
    let listener = try inherited.map(Listener.init) ?? Listener(path: settings.socket ?? SocketPath.forDaemon)
    defer { listener.removeFile() }
    let wayland = try settings.wayland.map { try Listener.wayland(at: $0, like: listener) }
    defer { wayland?.removeFile() }
    // For the names of days and months in clocks. Numbers keep their decimal point.
    setlocale(LC_TIME, "")
    let log = try Log(format: settings.logFormat)
    defer { log.flush() }
    FontLibrary.shared.onMissingFont { log.warning("font", "no font is named \($0.quoted); another stands in") }
    for warning in folderWarnings(settings) { log.warning("assets", warning) }
    do {
      let daemon = try Daemon(
        arguments: arguments, settings: settings, listener: listener, wayland: wayland, signals: signals, log: log)
      try daemon.run {
        log.info("ready", "laminad \(Product.version) is listening at \(listener.path ?? "the socket from systemd")")
        Systemd.notify("READY=1")
      }
      // Taking a large scene apart would only delay the exit.
      _ = Unmanaged.passRetained(daemon)
      return 0
    } catch {
      log.error("failure", "\(error)")
      Systemd.setStatus("\(error)")
      return 1
    }
  }

  /// A folder that is missing now may yet be mounted.
  private static func folderWarnings(_ settings: Settings) -> [String] {
    settings.assetFolders.compactMap {
      access($0 + "/.", X_OK) == 0 ? nil : SystemError("use the assets folder \($0)").description
    }
  }

  private static func allowMostDescriptors() {
    var limit = rlimit()
    guard getrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit) == 0 else { return }
    limit.rlim_cur = limit.rlim_max
    setrlimit(Int32(RLIMIT_NOFILE.rawValue), &limit)
  }
}
