import CChildProcess
import CLinux
import Glibc
import Platform
import Wire

/// A `laminad` that is stopped when its last reference goes.
final class Child {
  enum Ending: Equatable {
    case exited(status: Int32)
    case killed(signal: Int32)
    /// It was killed for going past its time limit.
    case hung
  }

  static let pollInterval: Double = 0.005
  /// What a process gets to die in after SIGKILL. One that is stuck in the kernel never does.
  private static let secondsToDie: Double = 2
  private static let signalMask: Int32 = 0x7F

  private(set) var ending: Ending?
  private let id: pid_t
  private let logFile: FileDescriptor
  /// It outlives the child, so that no other process can get a signal that was meant for it.
  private let watch: Lock<(isReaped: Bool, killTime: Double?)> = Lock((false, nil))

  init(flags: [String], timeLimit: Double? = nil) throws {
    let program = try Self.findProgram()
    logFile = FileDescriptor(owning: try systemCall("make a file for the log") { memfd_create("laminad-log", 0) })
    // The daemon writes from several threads, and through two descriptors.
    _ = fcntl(logFile.raw, F_SETFL, O_APPEND)
    _ = fcntl(logFile.raw, F_SETFD, FD_CLOEXEC)
    let strings = ([program] + flags).map { strdup($0) }
    defer { for string in strings { free(string) } }
    id = try systemCall("start \(program)") { [logFile] in lamina_start_child(strings + [nil], logFile.raw) }
    if let timeLimit { try Self.kill(id, after: timeLimit, watch: watch) }
  }

  deinit { stop() }

  var isRunning: Bool {
    if ending == nil { ending = reap() }
    return ending == nil
  }

  /// The records so far. A line that is not JSON comes as a string.
  var log: [JSON] {
    let lines = ((try? File.read("/proc/self/fd/\(logFile.raw)")) ?? []).split(separator: UInt8(ascii: "\n"))
    return lines.map { (try? JSON(parsing: Array($0))) ?? .string(String(decoding: $0, as: UTF8.self)) }
  }

  func waitForEnd() {
    while isRunning { sleep(seconds: Self.pollInterval) }
  }

  func stop() {
    guard isRunning else { return }
    Glibc.kill(id, SIGTERM)
    waitForEnd()
  }

  private func reap() -> Ending? {
    watch.withLock { [id] watch in
      var status: Int32 = 0
      watch.isReaped = waitpid(id, &status, WNOHANG) != 0
      if let killTime = watch.killTime {
        return watch.isReaped || monotonicTime() > killTime + Self.secondsToDie ? .hung : nil
      }
      guard watch.isReaped else { return nil }
      let signal = status & Self.signalMask
      return signal == 0 ? .exited(status: status >> UInt8.bitWidth) : .killed(signal: signal)
    }
  }

  private static func kill(_ id: pid_t, after seconds: Double, watch: Lock<(isReaped: Bool, killTime: Double?)>) throws
  {
    let deadline = monotonicTime() + seconds
    _ = try NamedThread(name: "time-limit") {
      while monotonicTime() < deadline { sleep(seconds: deadline - monotonicTime()) }
      watch.withLock { watch in
        guard !watch.isReaped else { return }
        watch.killTime = monotonicTime()
        Glibc.kill(id, SIGKILL)
      }
    }
  }

  private static func findProgram() throws -> String {
    let beside = (File.linkTarget("/proc/self/exe") ?? "").folder
    let folders = [beside] + (environmentVariable("PATH") ?? "").split(separator: ":").map { $0 + "/" } + ["/usr/sbin/"]
    guard let program = folders.map({ $0 + "laminad" }).first(where: { access($0, X_OK) == 0 }) else {
      throw Failure(message: "this needs laminad, which is neither in \(beside) nor on the PATH")
    }
    return program
  }
}

extension Child.Ending {
  /// Completes "it …".
  var text: String {
    switch self {
    case .exited(let status): "ended with status \(status)"
    case .killed(let signal): "crashed (\(String(cString: strsignal(signal))))"
    case .hung: "hung"
    }
  }
}

extension File {
  static func linkTarget(_ path: String) -> String? {
    var target = [UInt8](repeating: 0, count: Int(PATH_MAX))
    let length = readlink(path, &target, Int(PATH_MAX))
    return length < 0 ? nil : String(decoding: target.prefix(length), as: UTF8.self)
  }
}
