import Content
import Geometry
import Rasters

/// Makes and deletes the backend's textures, and counts them against the limit `textureBytes`.
final class TextureStore {
  let backend: any RenderBackend
  var budget: Int
  private(set) var bytes: Int = 0
  /// Whether something that a frame needed has found no room.
  var hasRefused: Bool = false
  /// The bytes that would have been held after an allocation that the backend refused. No other is tried while
  /// this is set.
  var failedAt: Int?

  init(backend: any RenderBackend, budget: Int) {
    self.backend = backend
    self.budget = budget
  }

  func hasRoom(for more: Int) -> Bool { bytes + more <= budget }

  func makeTexture(width: Int, height: Int, from bitmap: Bitmap?) -> Texture? {
    make(width: width, height: height) { backend.makeTexture(width: width, height: height, from: bitmap) }
  }

  func makeSurface(width: Int, height: Int) -> Texture? {
    make(width: width, height: height) { backend.makeSurface(width: width, height: height) }
  }

  func write(_ bitmap: Bitmap, to texture: Texture, at place: PixelRect) -> Bool {
    if failedAt == nil, !backend.write(bitmap, to: texture.id, at: place) { failedAt = bytes }
    return failedAt == nil
  }

  /// For the memory of live textures, which the backend manages itself.
  func account(for change: Int) { bytes += change }

  func delete(_ texture: Texture) {
    backend.delete(texture.id)
    bytes -= texture.byteCount
  }

  private func make(width: Int, height: Int, with allocate: () -> TextureID?) -> Texture? {
    guard failedAt == nil else { return nil }
    let total = bytes + PixelRect(width: width, height: height).byteCount
    guard let id = allocate() else {
      failedAt = total
      return nil
    }
    bytes = total
    return Texture(id: id, width: width, height: height)
  }
}
