import CWayland
import Geometry
import Live

/// A `wl_buffer`. It stays usable by the surfaces that have it after the client has destroyed it.
final class Buffer: Resource {
  enum Storage {
    case shared(SharedPixels)
    case dma(DMAPixels)
  }

  /// Standard definition ends here.
  private static let tallestBT601: Int = 576

  let storage: Storage
  fileprivate var useCount: Int = 0

  @discardableResult init(_ id: NewID, storage: Storage) {
    self.storage = storage
    super.init(lamina_wl_buffer(), NewID(client: id.client, number: id.number, version: 1))
  }

  /// In pixels.
  var size: Size {
    switch storage {
    case .shared(let pixels): pixels.layout.bounds.rect.size
    case .dma(let pixels): pixels.sample.pixels.rect.size
    }
  }

  var isUpsideDown: Bool { if case .dma(let pixels) = storage { pixels.isUpsideDown } else { false } }

  /// The protocols do not say, so this is what players assume of a clip that does not say either.
  static func encoding(forHeight height: Int) -> YUVEncoding { YUVEncoding(height > tallestBT601 ? .bt709 : .bt601) }
}

/// A reason why the client may not touch a buffer. The buffer is released when the last one goes.
final class BufferUse {
  let buffer: Buffer

  init(_ buffer: Buffer) {
    self.buffer = buffer
    buffer.useCount += 1
  }

  deinit {
    buffer.useCount -= 1
    if buffer.useCount == 0 { buffer.send(wl_buffer_send_release) }
  }
}
