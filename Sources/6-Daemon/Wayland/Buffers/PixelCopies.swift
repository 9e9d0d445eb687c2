import CWayland
import Live

/// The daemon's copies of one surface's shared memory. The render thread may read a copy at any time while it holds
/// it, so a new picture goes into another, which is brought up to date only where it is stale.
final class PixelCopies {
  private final class Copy {
    let memory: LiveMemory
    var stale: Damage = .everything
    /// Nil while nobody reads the memory.
    weak var reader: LiveBuffer?
    private let charge: Charge

    init(byteCount: Int, account: Account) throws {
      charge = try account.charge(bytes: byteCount, for: "a buffer of \(byteCount) bytes")
      memory = try LiveMemory(byteCount: byteCount, reservation: charge.reservation)
    }
  }

  /// One is shown, one waits for the next frame, and one is filled. A transition needs more for a while.
  private static let usualCount: Int = 3

  private var layout: PixelLayout?
  /// The one that was filled last comes first.
  private var copies: [Copy] = []

  /// `damage` is what differs from the last picture.
  func copy(_ pixels: SharedPixels, of buffer: Buffer, damage: Damage) throws -> LiveBuffer {
    let layout = pixels.layout
    if exchange(&self.layout, with: layout) != layout { copies = [] }
    for copy in copies { copy.stale.add(damage) }
    let copy =
      try copies.first { $0.reader == nil } ?? Copy(byteCount: layout.byteCount, account: buffer.client.account)
    copies = [copy] + copies.filter { $0 !== copy }
    if copies.count > Self.usualCount, copies.last?.reader == nil { copies.removeLast() }
    for area in exchange(&copy.stale, with: Damage()).pixels(within: layout.bounds) {
      guard pixels.read(area, into: copy.memory.writableBytes) else {
        throw ProtocolError(WL_SHM_ERROR_INVALID_FD, "the pool's file is too short for its buffer", on: buffer)
      }
    }
    let picture = try LiveBuffer(
      format: layout.format, width: layout.bounds.width, height: layout.bounds.height,
      planes: layout.planes.map { LiveBuffer.Plane(memory: copy.memory, offset: $0.offset, stride: $0.stride) },
      encoding: Buffer.encoding(forHeight: layout.bounds.height))
    copy.reader = picture
    return picture
  }

  func removeAll() { copies = [] }
}
