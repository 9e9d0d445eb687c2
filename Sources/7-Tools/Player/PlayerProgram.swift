import CGStreamer
import CLinux
import CSystemd
import Glibc
import Platform
import PlayerProtocol
import Wire

/// All of `lamina-player`. It serves the one daemon that is connected to its standard input, and ends with it.
public final class PlayerProgram {
  private static let usage: String = """
    Usage: lamina-player [--help | --version]
    Decodes videos for laminad, which starts it or connects to lamina-player.socket. It is not run by hand.
    """
  private static let heartbeatsPerWatchdogTimeout: Double = 3

  private let reporter: Reporter
  private let speakers: Speakers
  private var decoders: [Int: ClipDecoder] = [:]

  public static func main(_ words: [String]) -> Never {
    if words == ["--help"] || words == ["--version"] {
      StandardStream.output.write(line: words == ["--help"] ? usage : "lamina-player \(Product.version)")
      _exit(0)
    }
    guard words.isEmpty, sd_is_socket_unix(STDIN_FILENO, PacketSocket.type, 0, nil, 0) > 0 else {
      StandardStream.error.write(line: usage)
      _exit(2)
    }
    // Exit handlers would tear libraries down under the threads that still use them.
    do {
      try PlayerProgram().run()
    } catch let error as SystemError where error.code == ECONNRESET {
      _exit(0)
    } catch {
      StandardStream.error.write(line: "lamina-player: \(error)")
      _exit(1)
    }
  }

  private init() {
    signal(SIGPIPE, SIG_IGN)
    Allocator.configure()
    // Each clip starts new threads, whose own heaps would fragment further with every change.
    mallopt(M_ARENA_MAX, 1)
    gst_init(nil, nil)
    reporter = Reporter(socket: PacketSocket(FileDescriptor(owning: STDIN_FILENO)))
    speakers = Speakers(reporter: reporter)
  }

  /// This thread never calls into a pipeline, so it answers pings whatever a decoder does.
  private func run() throws -> Never {
    let poller = try Poller()
    try poller.add(reporter.socket.descriptor.raw)
    var microseconds: UInt64 = 0
    let hasWatchdog = sd_watchdog_enabled(0, &microseconds) > 0
    var nextHeartbeat = hasWatchdog ? 0 : Double.infinity
    sd_notify(0, "READY=1")
    reporter.send(.hello(version: PlayerReport.version))
    while true {
      poller.wait(until: hasWatchdog ? nextHeartbeat : nil) { _, _ in }
      while let request = try reporter.socket.receive(PlayerRequest.self) { perform(request) }
      guard monotonicTime() >= nextHeartbeat else { continue }
      nextHeartbeat = monotonicTime() + Double(microseconds) / 1e6 / Self.heartbeatsPerWatchdogTimeout
      sd_notify(0, "WATCHDOG=1")
    }
  }

  private func perform(_ request: PlayerRequest) {
    switch request {
    case .open(let number, let source, let start, let hasSound):
      decoders[number] = ClipDecoder(number: number, start: start, hasSound: hasSound, reporter: reporter)
      decoders[number]?.run(source)
    case .want(let number, let count): decoders[number]?.want(count)
    case .release(let number, let frame): decoders[number]?.release(frame)
    case .sound(let number, let timing): decoders[number]?.sound?.follow(timing, on: speakers[timing.channel])
    case .close(let number): decoders.removeValue(forKey: number)?.close()
    case .ping: reporter.send(.pong)
    }
  }
}

/// Sends reports from any thread.
struct Reporter: Sendable {
  let socket: PacketSocket

  /// If the daemon has gone, the main thread finds that out and ends the program.
  func send(_ report: PlayerReport) { _ = try? socket.send(report) }
}

/// Why a source cannot be played, as the end of a sentence about it.
struct DecodingError: Error, CustomStringConvertible {
  let description: String

  init(_ description: String) { self.description = description }
}
