import CLinux
import Glibc
import Memory
import Platform
import Synchronization

/// Why memory or a buffer cannot be shown.
public struct LiveError: Error, Equatable, CustomStringConvertible {
  public let description: String

  public init(_ description: String) { self.description = description }
}

/// Memory that holds the planes of buffers. Make one for each pool or dma-buf and use it for many buffers, since
/// mapping and importing are done once for each.
///
/// The render thread may read it at any time, so each initialiser accepts only memory whose reading cannot fault.
/// Kernels read whole vectors and one row too many. The padding for that is added here, and producers need none.
public final class LiveMemory: @unchecked Sendable {
  /// Zeros that can be read after the end. They take address space and no memory.
  private static let padding: Int = 2 * LiveBuffer.longestStride
  private static let mostBytes: Int = 1 << 32

  public let byteCount: Int
  /// Nil unless it is a dma-buf.
  public let dmaBuf: FileDescriptor?
  /// Unique among all memory.
  public let serial: Int = Serials.next()

  private let isWritable: Bool
  private let reservation: Reservation?
  /// The address, or 0 while a dma-buf has not been mapped.
  private let address: Atomic<UInt>

  /// Zeroed memory of the daemon's own, for a producer that copies pixels. It keeps `reservation` while it lasts.
  public init(byteCount: Int, reservation: Reservation? = nil) throws(LiveError) {
    address = Atomic(try Self.map(nil, byteCount: byteCount))
    self.byteCount = byteCount
    self.reservation = reservation
    dmaBuf = nil
    isWritable = true
  }

  /// Maps the start of a memfd that is sealed against shrinking. The descriptor may be closed afterwards.
  public init(mapping descriptor: Int32, byteCount: Int, reservation: Reservation? = nil) throws(LiveError) {
    guard Self.isSealed(descriptor) else { throw LiveError("the shared memory is not sealed against shrinking") }
    var status = stat()
    guard fstat(descriptor, &status) == 0, status.st_size >= byteCount else {
      throw LiveError("the shared memory has \(status.st_size) bytes, and not \(byteCount)")
    }
    address = Atomic(try Self.map(descriptor, byteCount: byteCount))
    self.byteCount = byteCount
    self.reservation = reservation
    dmaBuf = nil
    isWritable = false
  }

  /// A dma-buf, or a sealed memfd that stands for one. It is mapped only if the renderer cannot import it.
  ///
  /// Reading a dma-buf waits for its writer. So submit a frame only once `poll` says that the descriptor is readable.
  public init(dmaBuf: FileDescriptor, reservation: Reservation? = nil) throws(LiveError) {
    guard lamina_is_dma_buf(dmaBuf.raw) || Self.isSealed(dmaBuf.raw) else {
      throw LiveError("the descriptor is not a dma-buf")
    }
    let size = Int(lseek(dmaBuf.raw, 0, SEEK_END))
    guard (1...Self.mostBytes).contains(size) else { throw LiveError("the dma-buf has no usable size") }
    address = Atomic(0)
    byteCount = size
    self.reservation = reservation
    self.dmaBuf = dmaBuf
    isWritable = false
  }

  deinit {
    if let start { munmap(start, byteCount + Self.padding) }
  }

  /// Whether `init(mapping:byteCount:reservation:)` accepts a descriptor.
  public static func isSealed(_ descriptor: Int32) -> Bool { lamina_cannot_shrink(descriptor) }

  /// Empty unless the memory is the daemon's own. Do not write where a buffer has not been released.
  public var writableBytes: UnsafeMutableRawBufferPointer {
    UnsafeMutableRawBufferPointer(start: isWritable ? start : nil, count: isWritable ? byteCount : 0)
  }

  /// For the render thread, which must call `endReading` afterwards. Nil if it is a dma-buf that cannot be mapped.
  public func beginReading() -> UnsafeRawPointer? {
    guard let dmaBuf else { return UnsafeRawPointer(start) }
    if start == nil, let mapped = try? Self.map(dmaBuf.raw, byteCount: byteCount) {
      address.store(mapped, ordering: .relaxed)
    }
    if start != nil { lamina_sync_dma_buf(dmaBuf.raw, false) }
    return UnsafeRawPointer(start)
  }

  public func endReading() {
    if let dmaBuf, start != nil { lamina_sync_dma_buf(dmaBuf.raw, true) }
  }

  private var start: UnsafeMutableRawPointer? { UnsafeMutableRawPointer(bitPattern: address.load(ordering: .relaxed)) }

  /// Maps zeros, and then the memory over their first part. Without a descriptor the memory is new.
  private static func map(_ descriptor: Int32?, byteCount: Int) throws(LiveError) -> UInt {
    guard (1...mostBytes).contains(byteCount) else { throw LiveError("\(byteCount) bytes cannot be mapped") }
    let anonymous = MAP_PRIVATE | MAP_ANONYMOUS
    let start = mmap(nil, byteCount + padding, PROT_READ, anonymous, -1, 0)
    guard start != MAP_FAILED else { throw LiveError(SystemError("map \(byteCount) bytes").description) }
    let access = descriptor == nil ? PROT_READ | PROT_WRITE : PROT_READ
    let sharing = descriptor == nil ? anonymous : MAP_SHARED
    guard mmap(start, byteCount, access, sharing | MAP_FIXED, descriptor ?? -1, 0) == start else {
      let error = SystemError("map \(byteCount) bytes")
      munmap(start, byteCount + padding)
      throw LiveError(error.description)
    }
    return UInt(bitPattern: start)
  }
}

/// Numbers for memory, buffers and frames, by which caches know them without holding on to them.
enum Serials {
  private static let last: Atomic<Int> = Atomic(0)

  static func next() -> Int { last.add(1, ordering: .relaxed).newValue }
}
