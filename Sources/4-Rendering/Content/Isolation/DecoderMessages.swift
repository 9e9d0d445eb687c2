import Geometry
import Glibc

// Both ends of a decoder process's socket are the same program, so a message is a plain struct followed by bytes.

/// What a decoder process is to do with the file that follows.
struct DecoderRequest: BitwiseCopyable {
  enum Task: BitwiseCopyable {
    /// Gives the natural size, and the time for a small drawing.
    case measureSVG
    case drawSVG
    case measureHEIF
    case decodeHEIF
    /// Gives a TrueType or OpenType file.
    case unpackFont
  }

  var task: Task
  /// The process ends if it takes more processor time, or more memory beyond what it already has.
  var seconds: Double
  var memoryBytes: Int
  /// The whole image is scaled to this size, and `window` of that is wanted.
  var size: SIMD2<Int> = .zero
  private var windowEdges: SIMD4<Int> = .zero
  var fileBytes: Int = 0

  init(_ task: Task, seconds: Double, memoryBytes: Int, window: PixelRect = .empty, of level: PixelRect = .empty) {
    self.task = task
    self.seconds = seconds
    self.memoryBytes = memoryBytes
    size = SIMD2(level.width, level.height)
    windowEdges = SIMD4(window.minX, window.minY, window.maxX, window.maxY)
  }

  var level: PixelRect { PixelRect(width: size.x, height: size.y) }

  var window: PixelRect {
    PixelRect(minX: windowEdges.x, minY: windowEdges.y, maxX: windowEdges.z, maxY: windowEdges.w)
  }
}

/// The result follows it, or else the cause of a failure or the name of a package, in UTF-8.
struct DecoderReply: BitwiseCopyable {
  enum Status: BitwiseCopyable { case done, unreadable, missingPackage, outOfMemory }

  var status: Status = .done
  var size: SIMD2<Double> = .zero
  var hasAlpha: Bool = false
  var bitsPerSample: Int = 0
  /// The processor time that the task took.
  var seconds: Double = 0
  /// The memory that the process keeps for later tasks.
  var keptBytes: Int = 0
  var payloadBytes: Int = 0
}

/// One end of the socket. Each method fails if the other end has gone.
struct DecoderChannel {
  let descriptor: Int32

  func send<Header: BitwiseCopyable>(_ header: Header, _ payload: UnsafeRawBufferPointer) -> Bool {
    withUnsafeBytes(of: header, send) && send(payload)
  }

  func receive<Header: BitwiseCopyable>(_: Header.Type) -> Header? {
    receive(Header.self, count: 1)?.first
  }

  func receive<Element: BitwiseCopyable>(_: Element.Type, count: Int) -> [Element]? {
    // The initialiser would write to the storage that all empty arrays share.
    guard count > 0 else { return [] }
    let elements = [Element](unsafeUninitializedCapacity: count) { buffer, filled in
      let bytes = UnsafeMutableRawBufferPointer(start: buffer.baseAddress, count: count * MemoryLayout<Element>.size)
      filled = transfer(bytes.count) { read(descriptor, bytes.baseAddress! + $0, bytes.count - $0) } ? count : 0
    }
    return elements.count == count ? elements : nil
  }

  private func send(_ bytes: UnsafeRawBufferPointer) -> Bool {
    transfer(bytes.count) { Glibc.send(descriptor, bytes.baseAddress! + $0, bytes.count - $0, Int32(MSG_NOSIGNAL)) }
  }

  /// Repeats a call, which is told how many bytes are done, until all are.
  private func transfer(_ count: Int, _ call: (Int) -> Int) -> Bool {
    var done = 0
    while done < count {
      let step = call(done)
      guard step > 0 || (step < 0 && errno == EINTR) else { return false }
      done += max(step, 0)
    }
    return true
  }
}
