import CChildProcess
import Glibc
import LaminaClient
import Platform
import Wire

extension Option {
  static let assets: Option = Option("assets", "DIR", "also look for images here, as the daemon would; may repeat")
}

/// A headless `laminad` on the manual clock, which lives as long as this object. Files are thus checked and drawn
/// by exactly the code that will show them.
final class PrivateDaemon {
  private static let pollInterval: Double = 0.005
  /// The path of a socket may have 107 bytes, which must leave room for the folder's name and the socket's.
  private static let longestTemporaryPath: Int = 79

  let connection: Connection
  private let child: Child

  init(showing files: [SceneFile], size: (width: Int, height: Int), _ invocation: Invocation) throws {
    let folder = try Self.makeFolder()
    let socket = folder + "/socket"
    let log = folder + "/log"
    // The files are removed as soon as the connection is made, so that nothing is left behind after a kill.
    defer {
      unlink(socket)
      unlink(log)
      rmdir(folder)
    }
    let flags = [
      "--config", "/dev/null", "--backend", "headless", "--clock", "manual", "--socket", socket,
      "--size", "\(size.width)x\(size.height)", "--log-format", "json", "--log-frames", "off",
    ]
    let assetFlags = invocation.all(.assets).flatMap { ["--assets", $0] }
    child = try Child([Self.findProgram()] + flags + assetFlags, log: log)
    connection = try Self.connect(to: socket, of: child)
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
      sleep(seconds: pollInterval)
    }
    let reasons = child.log.filter { $0["level"] != "info" }.map { $0["message"]?.string ?? $0.brief }
    throw Failure(message: "laminad did not start: " + reasons.joined(separator: "; "))
  }

  private static func makeFolder() throws -> String {
    let parent = environmentVariable("TMPDIR").flatMap { $0.utf8.count <= longestTemporaryPath ? $0 : nil } ?? "/tmp"
    var template = Array((parent + "/laminactl-XXXXXX").utf8CString)
    try systemCall("make a folder in \(parent)") { mkdtemp(&template) == nil ? -1 : 0 }
    return String(decoding: template.dropLast().map(UInt8.init(bitPattern:)), as: UTF8.self)
  }

  private static func findProgram() throws -> String {
    var own = [UInt8](repeating: 0, count: Int(PATH_MAX))
    let length = readlink("/proc/self/exe", &own, Int(PATH_MAX))
    let beside = String(decoding: own.prefix(max(length, 0)), as: UTF8.self).folder
    let folders = [beside] + (environmentVariable("PATH") ?? "").split(separator: ":").map { $0 + "/" } + ["/usr/sbin/"]
    guard let program = folders.map({ $0 + "laminad" }).first(where: { access($0, X_OK) == 0 }) else {
      throw Failure(message: "this needs laminad, which is neither in \(beside) nor on the PATH")
    }
    return program
  }
}

/// A process that is stopped when its last reference goes.
private final class Child {
  private var id: pid_t?
  private let logFile: FileDescriptor

  init(_ arguments: [String], log path: String) throws {
    let logFile = try FileDescriptor(opening: path, flags: O_RDWR | O_CREAT | O_APPEND)
    let strings = arguments.map { strdup($0) }
    defer { for string in strings { free(string) } }
    id = try systemCall("start \(arguments[0])") { lamina_start_child(strings + [nil], logFile.raw) }
    self.logFile = logFile
  }

  deinit { stop() }

  var isRunning: Bool {
    if let running = id, waitpid(running, nil, WNOHANG) != 0 { id = nil }
    return id != nil
  }

  /// The records so far. A line that is not JSON comes as a string.
  var log: [JSON] {
    let lines = ((try? File.read("/proc/self/fd/\(logFile.raw)")) ?? []).split(separator: UInt8(ascii: "\n"))
    return lines.map { (try? JSON(parsing: Array($0))) ?? .string(String(decoding: $0, as: UTF8.self)) }
  }

  func stop() {
    guard let running = id else { return }
    id = nil
    kill(running, SIGTERM)
    _ = try? systemCall("wait for laminad") { waitpid(running, nil, 0) }
  }
}
