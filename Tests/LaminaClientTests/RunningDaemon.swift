import Foundation
import LaminaClient

/// The `laminad` that was built with these tests, headless and on the manual clock.
final class RunningDaemon {
  let client: Client
  /// For the files of one test.
  let folder: URL = URL(filePath: ScriptedDaemon.freshPath() + ".d")
  private var processes: [Process] = []

  var waylandSocket: String { folder.appending(path: "wayland").path }

  init() async throws {
    try FileManager.default.createDirectory(at: folder, withIntermediateDirectories: false)
    // Under an emulator, LAMINA_BIN has a script that starts the daemon in it.
    let beside = URL(filePath: "/proc/self/exe").resolvingSymlinksInPath().deletingLastPathComponent()
    let programs = ProcessInfo.processInfo.environment["LAMINA_BIN"].map { URL(filePath: $0) } ?? beside
    let socket = folder.appending(path: "socket").path
    processes.append(
      try Self.start([
        programs.appending(path: "laminad").path, "--backend", "headless", "--clock", "manual", "--size", "200x100",
        "--socket", socket, "--wayland", folder.appending(path: "wayland").path, "--date", "2027-03-01T09:00:00Z",
      ]))
    client = try await Client(socket: socket, scene: "test", reconnects: false, waitsForDaemon: true)
  }

  deinit {
    for process in processes where process.isRunning { kill(process.processIdentifier, SIGKILL) }
    try? FileManager.default.removeItem(at: folder)
  }

  /// Starts a program that runs no longer than the daemon. The command may begin with `NAME=value`.
  @discardableResult
  func run(_ command: String...) throws -> Process {
    let process = try Self.start(command)
    processes.append(process)
    return process
  }

  func advance(_ seconds: Double) async throws { try await client.call("advance", ["seconds": seconds.json]) }

  private static func start(_ command: [String]) throws -> Process {
    let process = Process()
    process.executableURL = URL(filePath: "/usr/bin/env")
    process.arguments = command
    process.standardInput = FileHandle.nullDevice
    process.standardError = FileHandle.nullDevice
    try process.run()
    return process
  }
}
