import CLinux
import Geometry
import Glibc
import Platform

/// What runs in a `DecoderProcess`. It serves requests on its standard input until that is closed.
public struct DecoderProgram {
  /// The daemon becomes a decoder when it is started under this name.
  public static let name: String = "lamina-decoder"

  /// For the code of libraries and the stacks of their threads, which count as data although little of them is used.
  private static let addressSlack: Int = 24 << 20
  private static let threadStackBytes: Int = 1 << 20
  private static let niceness: Int32 = 4
  private static let microsecondsPerSecond: Double = 1e6

  private let channel: DecoderChannel = DecoderChannel(descriptor: STDIN_FILENO)
  private let startingBytes: Int = dataBytes
  /// The next tile of an SVG need not parse it again.
  private var lastDocument: SVGDocument?

  public static func main() -> Never {
    configureProcess()
    var program = DecoderProgram()
    while let request = program.channel.receive(DecoderRequest.self),
      let file = program.channel.receive(UInt8.self, count: request.fileBytes)
    {
      program.serve(request, file)
    }
    _exit(0)
  }

  private mutating func serve(_ request: DecoderRequest, _ file: [UInt8]) {
    if lastDocument?.text != file { lastDocument = nil }
    let usualLimit = Self.limitData(to: rlim_t(Self.dataBytes + request.memoryBytes + Self.addressSlack))
    defer { Self.limitData(to: usualLimit) }
    Self.setTimer(seconds: request.seconds)
    var reply = DecoderReply()
    do {
      switch request.task {
      case .measureSVG:
        let document = try document(of: file)
        reply.size = SIMD2(document.size.width, document.size.height)
        let trial = SVGImage.trialLevel(of: document.size)
        let start = Self.processorSeconds
        _ = try document.draw(trial, of: trial)
        reply.seconds = Self.processorSeconds - start
        send(reply, [UInt8]())
      case .drawSVG: send(reply, try document(of: file).draw(request.window, of: request.level).pixels)
      case .measureHEIF: send(try HEIFReader(file).measurements, [UInt8]())
      case .decodeHEIF: send(reply, try HEIFReader(file).read(request.window, of: request.level).pixels)
      case .unpackFont: send(reply, try WebFont.unpackHere(file))
      }
    } catch {
      let text: String
      switch error {
      case .missingPackage(let name): (reply.status, text) = (.missingPackage, name)
      case .unreadable(let cause): (reply.status, text) = (.unreadable, cause)
      default: (reply.status, text) = (.outOfMemory, "")
      }
      send(reply, Array(text.utf8))
    }
  }

  private mutating func document(of file: [UInt8]) throws(DecodingFailure) -> SVGDocument {
    if let lastDocument { return lastDocument }
    let document = try SVGDocument(file)
    lastDocument = document
    return document
  }

  private func send<Element: BitwiseCopyable>(_ reply: DecoderReply, _ payload: [Element]) {
    Self.setTimer(seconds: 0)
    Allocator.trim()
    payload.withUnsafeBytes { bytes in
      var reply = reply
      reply.payloadBytes = bytes.count
      reply.keptBytes = max(Self.dataBytes - startingBytes - bytes.count, 0)
      _ = channel.send(reply, bytes)
    }
  }

  // MARK: The process

  private static func configureProcess() {
    lamina_name_this_thread(name)
    closefrom(STDERR_FILENO + 1)
    // At the daemon's start it is not a worker that starts this process, so it has not inherited a low priority.
    let thisProcess = __priority_which_t(PRIO_PROCESS.rawValue)
    setpriority(thisProcess, 0, max(getpriority(thisProcess, 0), niceness))
    // The daemon's threads block signals, and a child inherits that.
    var none = sigset_t()
    sigemptyset(&none)
    sigprocmask(SIG_SETMASK, &none, nil)
    // Crashes are expected here, and need neither a backtrace nor a core dump.
    for crash in [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP] { signal(crash) { _ in _exit(1) } }
    signal(SIGPROF, SIG_DFL)
    // Otherwise librsvg spreads a filter over every processor, and takes them from the render thread.
    setenv("RAYON_NUM_THREADS", "1", 1)
    var attributes = pthread_attr_t()
    pthread_attr_init(&attributes)
    pthread_attr_setstacksize(&attributes, threadStackBytes)
    pthread_setattr_default_np(&attributes)
  }

  /// Returns the limit that held before.
  @discardableResult private static func limitData(to bytes: rlim_t) -> rlim_t {
    var old = rlimit()
    getrlimit(Int32(RLIMIT_DATA.rawValue), &old)
    var new = rlimit(rlim_cur: min(bytes, old.rlim_max), rlim_max: old.rlim_max)
    setrlimit(Int32(RLIMIT_DATA.rawValue), &new)
    return old.rlim_cur
  }

  /// SIGPROF ends the process after so much processor time. Zero stops the timer.
  private static func setTimer(seconds: Double) {
    let (whole, fraction) = modf(seconds)
    var timer = itimerval(
      it_interval: timeval(), it_value: timeval(tv_sec: Int(whole), tv_usec: Int(fraction * microsecondsPerSecond)))
    setitimer(__itimer_which_t(ITIMER_PROF.rawValue), &timer, nil)
  }

  private static var processorSeconds: Double { Double(clock()) / microsecondsPerSecond }

  /// What counts towards `RLIMIT_DATA` now.
  private static var dataBytes: Int {
    let dataField = 5
    let fields = ((try? File.read("/proc/self/statm")) ?? []).split(separator: UInt8(ascii: " "))
    let pages = fields.dropFirst(dataField).first.flatMap { Int(String(decoding: $0, as: UTF8.self)) }
    return (pages ?? 0) * Int(getpagesize())
  }
}
