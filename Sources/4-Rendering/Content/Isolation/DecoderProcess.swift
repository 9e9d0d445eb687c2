import Dispatch
import Geometry
import Glibc
import Memory
import Platform

/// A copy of this program that runs `DecoderProgram`, for the formats whose libraries cannot be interrupted or held to
/// a budget, and abort on some files. A file that takes too long or too much ends only that process.
final class DecoderProcess: Sendable {
  private static let idle: Lock<[(process: DecoderProcess, expiry: DispatchTime)]> = {
    MemoryBudget.shared.addCache { stopIdleProcesses(dueBy: .distantFuture) }
    return Lock([])
  }()

  /// Files tend to come together, and starting a process takes as long as drawing ten icons.
  private static let idleTime: DispatchTimeInterval = .seconds(2)
  /// For a process that hangs without using the processor.
  private static let longestSilence: timeval = timeval(tv_sec: 120, tv_usec: 0)
  private static let signalMask: Int32 = 0x7f

  private let id: pid_t
  private let socket: FileDescriptor
  private let keptMemory: Reservation = MemoryBudget.shared.charge()

  /// Waits for the result, so it belongs on a worker. The caller has reserved the request's `memoryBytes`.
  static func run<Element: BitwiseCopyable>(_ request: DecoderRequest, on file: [UInt8], giving _: Element.Type)
    throws(DecodingFailure) -> (reply: DecoderReply, result: [Element])
  {
    var request = request
    request.fileBytes = file.count
    let process: DecoderProcess
    if let waiting = idle.withLock({ $0.popLast() }) { process = waiting.process } else { process = try start() }
    let channel = DecoderChannel(descriptor: process.socket.raw)
    guard file.withUnsafeBytes({ channel.send(request, $0) }), let reply = channel.receive(DecoderReply.self),
      (0...request.memoryBytes).contains(reply.payloadBytes)
    else { throw process.stop() == SIGPROF ? .tooSlow(seconds: request.seconds) : .crashed(request.memoryBytes) }

    guard reply.status == .done else {
      let text = String(decoding: channel.receive(UInt8.self, count: reply.payloadBytes) ?? [], as: UTF8.self)
      process.stop()
      throw reply.status == .outOfMemory
        ? .outOfMemory : reply.status == .missingPackage ? .missingPackage(text) : .unreadable(text)
    }
    guard let result = channel.receive(Element.self, count: reply.payloadBytes / MemoryLayout<Element>.size) else {
      process.stop()
      throw .crashed(request.memoryBytes)
    }
    process.keptMemory.charge(total: reply.keptBytes)
    process.waitForMoreWork()
    return (reply, result)
  }

  /// The request's window.
  static func pixels(for request: DecoderRequest, of file: [UInt8]) throws(DecodingFailure) -> Bitmap {
    let pixels = try run(request, on: file, giving: UInt32.self).result
    guard pixels.count == request.window.area else { throw .damagedPixels }
    return Bitmap(width: request.window.width, height: request.window.height, pixels: pixels)
  }

  private init(id: pid_t, socket: FileDescriptor) {
    self.id = id
    self.socket = socket
  }

  private static func start() throws(DecodingFailure) -> DecoderProcess {
    var ends: [Int32] = [-1, -1]
    guard socketpair(AF_UNIX, Int32(SOCK_STREAM.rawValue | SOCK_CLOEXEC.rawValue), 0, &ends) == 0 else {
      throw .noProcess(SystemError("start a decoder"))
    }
    let socket = FileDescriptor(owning: ends[0])
    defer { close(ends[1]) }
    var silence = longestSilence
    for option in [SO_RCVTIMEO, SO_SNDTIMEO] {
      setsockopt(socket.raw, SOL_SOCKET, option, &silence, socklen_t(MemoryLayout<timeval>.size))
    }

    var actions = posix_spawn_file_actions_t()
    posix_spawn_file_actions_init(&actions)
    defer { posix_spawn_file_actions_destroy(&actions) }
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO)
    // What libraries print would break up the log.
    for output in [STDOUT_FILENO, STDERR_FILENO] {
      posix_spawn_file_actions_addopen(&actions, output, "/dev/null", O_WRONLY, 0)
    }
    let name = strdup(DecoderProgram.name)
    defer { free(name) }
    var id: pid_t = 0
    // Unlike its path, this link leads to the same release even after the package has been upgraded.
    let code = posix_spawn(&id, "/proc/self/exe", &actions, nil, [name, nil], environ)
    guard code == 0 else { throw .noProcess(SystemError("start a decoder", code: code)) }
    return DecoderProcess(id: id, socket: socket)
  }

  private func waitForMoreWork() {
    let expiry = DispatchTime.now() + Self.idleTime
    Self.idle.withLock { $0.append((self, expiry)) }
    DispatchQueue.global(qos: .utility).asyncAfter(deadline: expiry) { Self.stopIdleProcesses(dueBy: expiry) }
  }

  private static func stopIdleProcesses(dueBy time: DispatchTime) {
    let due = idle.withLock { idle in
      defer { idle.removeAll { $0.expiry <= time } }
      return idle.filter { $0.expiry <= time }
    }
    for entry in due { entry.process.stop() }
  }

  /// Returns the signal that ended the process. Call it once.
  @discardableResult private func stop() -> Int32 {
    kill(id, SIGKILL)
    var status: Int32 = 0
    _ = try? systemCall("wait for a decoder") { waitpid(id, &status, 0) }
    keptMemory.charge(total: 0)
    return status & Self.signalMask
  }
}
