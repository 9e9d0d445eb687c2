import Glibc
import LaminaClient
import Platform
import Wire

extension Option {
  static let assets: Option = Option("assets", "DIR", "also look for images here, as the daemon would; may repeat")
}

/// A `laminad` with a socket of its own, which lives as long as this object.
final class PrivateDaemon {
  /// The path of a socket may have 107 bytes, which must leave room for the folder's name and the socket's.
  private static let longestTemporaryPath: Int = 79

  let connection: Connection
  let child: Child

  init(flags: [String], config: [UInt8] = [], timeLimit: Double? = nil) throws {
    let folder = try Self.makeFolder()
    let socket = folder + "/socket"
    let configFile = folder + "/lamina.conf"
    // The files are removed as soon as the connection is made, so that nothing is left behind after a kill.
    defer {
      unlink(socket)
      unlink(configFile)
      rmdir(folder)
    }
    try Console.save(config, to: configFile)
    let ownFlags = ["--config", configFile, "--socket", socket, "--log-format", "json", "--log-frames", "off"]
    child = try Child(flags: ownFlags + flags, timeLimit: timeLimit)
    connection = try Self.connect(to: socket, of: child)
  }

  /// Headless and on the manual clock. Files are thus checked and drawn by exactly the code that will show them.
  /// `checked` is a file that the caller will apply.
  convenience init(
    showing files: [SceneFile], checking checked: SceneFile? = nil, size: (width: Int, height: Int),
    _ invocation: Invocation
  ) throws {
    let flags = ["--backend", "headless", "--clock", "manual", "--size", "\(size.width)x\(size.height)"]
    let date = invocation[.date].map { ["--date=\($0)"] } ?? []
    let folders = (files + [checked].compactMap(\.self)).filter { !$0.largeFiles.isEmpty }.map { $0.path.folder + "." }
    try self.init(flags: flags + date + (folders + invocation.all(.assets)).flatMap { ["--assets", $0] })
    for file in files {
      var assets = LocalAssets()
      try file.apply(over: connection, scene: invocation[.scene], params: ["animation": false], assets: &assets)
    }
    // A scene may name an output of some device, but there is only the headless one here.
    for scene in try connection.call("info").sceneNames {
      try connection.call("commit", ["ops": [Op.set("root", Values().with("output", .null)).inScene(scene).json]])
    }
  }

  /// Passes on what the daemon warned of, such as a font that is not installed.
  func finish() {
    child.stop()
    for record in child.log where record["level"] == "warning" { Console.note("warning: \(record.brief("message"))") }
  }

  private static func connect(to socket: String, of child: Child) throws -> Connection {
    while child.isRunning {
      if let connection = try? Connection(socket: socket), (try? connection.call("info")) != nil { return connection }
      sleep(seconds: Child.pollInterval)
    }
    let reasons = child.log.filter { $0["level"] != "info" }.map { $0["message"]?.string ?? $0.brief }
    let ending = child.ending.map { ["it \($0.text)"] } ?? []
    throw Failure(message: "laminad did not start: " + (reasons + ending).joined(separator: "; "))
  }

  private static func makeFolder() throws -> String {
    let parent = environmentVariable("TMPDIR").flatMap { $0.utf8.count <= longestTemporaryPath ? $0 : nil } ?? "/tmp"
    var template = Array((parent + "/laminactl-XXXXXX").utf8CString)
    try systemCall("make a folder in \(parent)") { mkdtemp(&template) == nil ? -1 : 0 }
    return String(decoding: template.dropLast().map(UInt8.init(bitPattern:)), as: UTF8.self)
  }
}
