import Geometry
import Glibc
import Live
import Memory
import Platform
import PlayerProtocol
import Wire

/// Checks the frames of one decoder, and maps each piece of its memory once.
struct FrameImporter {
  /// More than any decoder's pool. A player that never uses memory twice thus cannot make the table grow.
  private static let mostMappings: Int = 48
  /// In milliseconds: how long a hardware decoder may still be writing a frame that it has delivered.
  private static let longestWrite: Int32 = 100

  private let name: String
  private let release: @Sendable (_ frame: Int) -> Void
  /// By device and inode, which no other memory can get while it is mapped.
  private var mappings: [SIMD2<UInt64>: LiveMemory] = [:]
  private var frameSize: SIMD2<Int> = .zero

  init(name: String, release: @escaping @Sendable (_ frame: Int) -> Void) {
    self.name = VideoSources.redacted(name)
    self.release = release
  }

  /// Throws a `RequestError` if the limit `memoryBytes` leaves no room for it.
  mutating func frame(from shared: SharedFrame) throws -> VideoFrame {
    let size = SIMD2(shared.width, shared.height)
    if exchange(&frameSize, with: size) != size || mappings.count > Self.mostMappings { mappings = [:] }
    let planes = try shared.planes.map { plane in
      LiveBuffer.Plane(
        memory: try memory(plane.memory, isDMABuf: shared.isDMABuf), offset: plane.offset, stride: plane.stride)
    }
    let buffer = try LiveBuffer(
      format: shared.liveFormat, width: shared.width, height: shared.height, planes: planes, encoding: shared.encoding
    ) { [release, number = shared.number] in release(number) }
    let orientation = LiveOrientation(quarterTurns: shared.quarterTurns, isMirrored: shared.isMirrored)
    let width = max((Double(shared.width) * shared.pixelAspect).rounded(), 1)
    let height = Double(shared.height)
    return VideoFrame(
      buffer: buffer, orientation: orientation,
      size: orientation.swapsSides ? Size(height, width) : Size(width, height),
      time: shared.time, endTime: shared.endTime)
  }

  private mutating func memory(_ file: FileDescriptor, isDMABuf: Bool) throws -> LiveMemory {
    defer { withExtendedLifetime(file) {} }
    // Asking another kind of file for its status could block.
    guard isDMABuf || LiveMemory.isSealed(file.raw) else { throw LiveError("a frame's memory is not sealed") }
    var status = stat()
    try systemCall("examine a frame's memory") { fstat(file.raw, &status) }
    let key = SIMD2(UInt64(status.st_dev), UInt64(status.st_ino))
    let memory = try mappings[key] ?? map(file, byteCount: Int(status.st_size), isDMABuf: isDMABuf)
    mappings[key] = memory
    var readiness = pollfd(fd: file.raw, events: Int16(POLLIN), revents: 0)
    guard !isDMABuf || poll(&readiness, 1, Self.longestWrite) > 0 else { throw LiveError("a frame was never finished") }
    return memory
  }

  private func map(_ file: FileDescriptor, byteCount: Int, isDMABuf: Bool) throws -> LiveMemory {
    let reservation = try MemoryBudget.shared.reserve(byteCount, .lasting, for: "a frame of the video \(name.quoted)")
    return try isDMABuf
      ? LiveMemory(dmaBuf: file, reservation: reservation)
      : LiveMemory(mapping: file.raw, byteCount: byteCount, reservation: reservation)
  }
}

extension SharedFrame {
  fileprivate var liveFormat: LiveFormat {
    switch format {
    case .i420: .i420
    case .nv12: .nv12
    case .bgrx: .xrgb8888
    case .bgra: .argb8888
    }
  }

  fileprivate var encoding: YUVEncoding {
    switch matrix {
    case .bt601: YUVEncoding(.bt601, isFullRange: isFullRange)
    case .bt709: YUVEncoding(.bt709, isFullRange: isFullRange)
    case .bt2020: YUVEncoding(.bt2020, isFullRange: isFullRange)
    }
  }
}
