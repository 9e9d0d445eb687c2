import CWayland
import Geometry
import Glibc
import Live
import Platform

/// `wl_shm`. libwayland has one of its own, but that does not check the chroma planes against the pool.
enum SharedMemory {
  static func offer(in server: ServerLoop) {
    Global(lamina_wl_shm(), version: 1, in: server) { _, request in
      try Pool(request.newID(0), file: request.descriptor(1), size: request.int(2))
    } onBind: { shm in
      for format in LiveFormat.allCases { shm.send { wl_shm_send_format($0, format.shmCode) } }
    }
  }
}

/// A `wl_shm_pool`. Its file is read and never mapped, so a client that shrinks it causes a short read and no SIGBUS.
final class Pool: Resource {
  let file: FileDescriptor
  private var size: Int
  private let charge: Charge

  @discardableResult init(_ id: NewID, file: FileDescriptor, size: Int) throws {
    guard size > 0 else { throw ProtocolError(WL_SHM_ERROR_INVALID_STRIDE, "a pool cannot have \(size) bytes") }
    var status = stat()
    guard fstat(file.raw, &status) == 0, status.st_mode & S_IFMT == S_IFREG else {
      throw ProtocolError(WL_SHM_ERROR_INVALID_FD, "a pool must be a memfd or a regular file")
    }
    self.file = file
    self.size = size
    charge = try id.client.account.charge(descriptors: 1, for: "a pool")
    super.init(lamina_wl_shm_pool(), id)
  }

  override func handle(_ request: Request) throws {
    if request.name == "create_buffer" { return try createBuffer(request) }
    guard request.int(0) >= size else { throw ProtocolError(WL_SHM_ERROR_INVALID_FD, "a pool cannot shrink") }
    size = request.int(0)
  }

  private func createBuffer(_ request: Request) throws {
    let (offset, width, height, stride) = (request.int(1), request.int(2), request.int(3), request.int(4))
    guard let format = LiveFormat.allCases.first(where: { $0.shmCode == request.uint(5) }) else {
      throw ProtocolError(WL_SHM_ERROR_INVALID_FORMAT, "0x\(String(request.uint(5), radix: 16)) is no offered format")
    }
    let picture = "\(width) by \(height) pixels of \(format) with a stride of \(stride)"
    guard let layout = PixelLayout(format: format, width: width, height: height, stride: stride) else {
      throw ProtocolError(
        WL_SHM_ERROR_INVALID_STRIDE, "\(picture) are malformed, or over \(LiveBuffer.longestSide) a side")
    }
    guard offset >= 0, offset + layout.byteCount <= size else {
      throw ProtocolError(
        WL_SHM_ERROR_INVALID_STRIDE, "\(picture) do not fit a pool of \(size) at the offset \(offset)")
    }
    Buffer(request.newID(0), storage: .shared(SharedPixels(pool: self, offset: offset, layout: layout)))
  }
}

/// A picture in a pool.
struct SharedPixels {
  /// A rectangle that is narrower than one in this many parts of a row is read row by row. Otherwise whole rows are
  /// read in one call.
  private static let narrowShare: Int = 4

  let pool: Pool
  let offset: Int
  let layout: PixelLayout

  /// Copies at least `area` to memory of the same layout. Returns false if the file is too short.
  func read(_ area: PixelRect, into target: UnsafeMutableRawBufferPointer) -> Bool {
    layout.planes.indices.allSatisfy { index in
      let plane = layout.planes[index]
      let format = layout.format
      let subsampling = index == 0 ? 1 : 2
      let rows = area.minY / subsampling..<format.side(area.maxY, inPlane: index)
      let left = area.minX / subsampling * format.bytesPerTexel(inPlane: index)
      let right = format.side(area.maxX, inPlane: index) * format.bytesPerTexel(inPlane: index)
      func read(fromRow first: Int, through last: Int) -> Bool {
        let start = plane.offset + first * plane.stride + left
        let bytes = UnsafeMutableRawBufferPointer(rebasing: target[start..<plane.offset + last * plane.stride + right])
        return pread(pool.file.raw, bytes.baseAddress, bytes.count, offset + start) == bytes.count
      }
      guard (right - left) * Self.narrowShare < plane.stride else {
        return read(fromRow: rows.lowerBound, through: rows.upperBound - 1)
      }
      return rows.allSatisfy { read(fromRow: $0, through: $0) }
    }
  }
}

extension LiveFormat {
  /// `wl_shm` has DRM's codes, except for these two.
  fileprivate var shmCode: UInt32 {
    switch self {
    case .argb8888: WL_SHM_FORMAT_ARGB8888.rawValue
    case .xrgb8888: WL_SHM_FORMAT_XRGB8888.rawValue
    default: rawValue
    }
  }
}
