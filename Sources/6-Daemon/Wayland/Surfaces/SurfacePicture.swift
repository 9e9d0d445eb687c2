import Live

/// What one surface shows.
///
/// A buffer is read only at the end of the server's turn. A client that commits many at once thus costs one copy.
final class SurfacePicture {
  private(set) var buffer: LiveBuffer?
  /// In the buffer's pixels, since the window's last frame.
  var damage: Damage = Damage()
  private var unread: (use: BufferUse, damage: Damage)?
  private let copies: PixelCopies = PixelCopies()

  func attach(_ use: BufferUse?, damage: Damage) {
    guard let use else {
      unread = nil
      buffer = nil
      return copies.removeAll()
    }
    var total = unread?.damage ?? Damage()
    total.add(damage)
    unread = (use, total)
  }

  /// Shared memory is copied and goes back to the client at once. A dma-buf is passed on.
  func readAttachedBuffer() throws {
    guard let (use, changes) = unread.take() else { return }
    damage.add(buffer.take() == nil ? .everything : changes)
    switch use.buffer.storage {
    case .shared(let pixels): buffer = try copies.copy(pixels, of: use.buffer, damage: changes)
    case .dma(let pixels):
      copies.removeAll()
      buffer = try use.buffer.server.dmaBuffers.lend(pixels, for: use)
    }
  }
}
