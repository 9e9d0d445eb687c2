import CWayland
import Glibc
import Live
import Platform

/// A `zwp_linux_buffer_params_v1`, which collects the planes of one buffer.
final class DMABufferParams: Resource {
  private struct Plane {
    let file: FileDescriptor
    let offset: Int
    let stride: Int
    let modifier: UInt64
    let charge: Charge
  }

  private static let mostPlanes: Int = 4

  private var planes: [Int: Plane] = [:]
  private var isUsed: Bool = false

  @discardableResult init(_ id: NewID) { super.init(lamina_zwp_linux_buffer_params_v1(), id) }

  override func handle(_ request: Request) throws {
    switch request.name {
    case "add": try add(request.descriptor(0), request)
    case "create_immed":
      do {
        Buffer(request.newID(0), storage: .dma(try takePixels(request, from: 1)))
      } catch let error as LiveError {
        throw ProtocolError(ZWP_LINUX_BUFFER_PARAMS_V1_ERROR_INVALID_WL_BUFFER, error.description)
      }
    default:
      do {
        let buffer = Buffer(
          NewID(client: client, number: 0, version: 1), storage: .dma(try takePixels(request, from: 0)))
        buffer.send { created in send { zwp_linux_buffer_params_v1_send_created($0, created) } }
      } catch let error as LiveError {
        server.warn("a program's dma-buf is refused: \(error)")
        send(zwp_linux_buffer_params_v1_send_failed)
      }
    }
  }

  private func checkUnused() throws {
    guard isUsed else { return }
    throw ProtocolError(ZWP_LINUX_BUFFER_PARAMS_V1_ERROR_ALREADY_USED, "the params have made a buffer already")
  }

  private func add(_ file: FileDescriptor, _ request: Request) throws {
    try checkUnused()
    let index = Int(request.uint(1))
    guard index < Self.mostPlanes else {
      throw ProtocolError(ZWP_LINUX_BUFFER_PARAMS_V1_ERROR_PLANE_IDX, "there is no plane \(index)")
    }
    guard planes[index] == nil else {
      throw ProtocolError(ZWP_LINUX_BUFFER_PARAMS_V1_ERROR_PLANE_SET, "plane \(index) is set already")
    }
    planes[index] = Plane(
      file: file, offset: Int(request.uint(2)), stride: Int(request.uint(3)),
      modifier: UInt64(request.uint(4)) << UInt32.bitWidth | UInt64(request.uint(5)),
      charge: try client.account.charge(descriptors: 1, for: "a dma-buf"))
  }

  /// `first` is the place of the width among the arguments. A `LiveError` means that the client may try another kind of
  /// buffer.
  private func takePixels(_ request: Request, from first: Int) throws -> DMAPixels {
    try checkUnused()
    isUsed = true
    let given = exchange(&planes, with: [:])
    let (width, height, flags) = (request.int(first), request.int(first + 1), request.uint(first + 3))
    guard let format = LiveFormat(rawValue: request.uint(first + 2)) else {
      throw ProtocolError(ZWP_LINUX_BUFFER_PARAMS_V1_ERROR_INVALID_FORMAT, "the format is not offered")
    }
    let planes = (0..<given.count).compactMap { given[$0] }
    guard planes.count == given.count, planes.count >= format.planeCount else {
      throw ProtocolError(ZWP_LINUX_BUFFER_PARAMS_V1_ERROR_INCOMPLETE, "\(format) has \(format.planeCount) planes")
    }
    guard width > 0, height > 0 else {
      throw ProtocolError(ZWP_LINUX_BUFFER_PARAMS_V1_ERROR_INVALID_DIMENSIONS, "\(width) by \(height) is no size")
    }
    let upsideDown = ZWP_LINUX_BUFFER_PARAMS_V1_FLAGS_Y_INVERT.rawValue
    guard flags & ~upsideDown == 0 else { throw LiveError("an interlaced buffer cannot be shown") }
    let sample = try LiveBuffer(
      format: format, width: width, height: height, planes: try Self.open(planes), modifier: planes[0].modifier,
      encoding: Buffer.encoding(forHeight: height))
    return DMAPixels(sample: sample, isUpsideDown: flags == upsideDown, charges: planes.map(\.charge))
  }

  /// Planes in the same dma-buf share their memory, so that it is counted and imported once.
  private static func open(_ planes: [Plane]) throws -> [LiveBuffer.Plane] {
    var opened: [[UInt]: LiveMemory] = [:]
    return try planes.map { plane in
      var status = stat()
      fstat(plane.file.raw, &status)
      let identity = [UInt(status.st_dev), UInt(status.st_ino)]
      if opened[identity] == nil {
        let memory = try LiveMemory(dmaBuf: plane.file, reservation: plane.charge.reservation)
        try plane.charge.resize(to: memory.byteCount, for: "a dma-buf of \(memory.byteCount) bytes")
        opened[identity] = memory
      }
      guard let memory = opened[identity], plane.offset + plane.stride <= memory.byteCount else {
        throw ProtocolError(ZWP_LINUX_BUFFER_PARAMS_V1_ERROR_OUT_OF_BOUNDS, "a plane lies outside its dma-buf")
      }
      return LiveBuffer.Plane(memory: memory, offset: plane.offset, stride: plane.stride)
    }
  }
}
