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

  init(backend: any RenderBackend, budget: Int) {
    self.backend = backend
    self.budget = budget
  }

  func hasRoom(for more: Int) -> Bool { bytes + more <= budget }

  func makeTexture(width: Int, height: Int, from bitmap: Bitmap?) -> Texture {
    count(Texture(id: backend.makeTexture(width: width, height: height, from: bitmap), width: width, height: height))
  }

  func makeSurface(width: Int, height: Int) -> Texture {
    count(Texture(id: backend.makeSurface(width: width, height: height), width: width, height: height))
  }

  func delete(_ texture: Texture) {
    backend.delete(texture.id)
    bytes -= texture.byteCount
  }

  private func count(_ texture: Texture) -> Texture {
    bytes += texture.byteCount
    return texture
  }
}
