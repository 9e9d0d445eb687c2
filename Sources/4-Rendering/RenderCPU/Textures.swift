import Compositor
import Content
import Geometry
import Glibc
import KernelRecords

/// An image and its memory.
final class OwnedImage {
  /// In pixels. Rows that are a multiple of this long would compete for the same few cache sets.
  private static let awkwardStride = 256
  private static let cacheLine = 16

  let image: Image

  /// Nil if there is no memory.
  init?(width: Int, height: Int) {
    let stride = width.isMultiple(of: Self.awkwardStride) ? width + Self.cacheLine : width
    let count = stride * (height + 1) + Image.padding
    guard let memory = calloc(count, MemoryLayout<UInt32>.size) else { return nil }
    image = Image(
      pixels: memory.bindMemory(to: UInt32.self, capacity: count), width: Int32(width), height: Int32(height),
      stride: Int32(stride))
  }

  deinit { free(image.pixels) }

  var output: Output {
    Output(bytes: image.pixels, bytesPerRow: Int(image.stride) * MemoryLayout<UInt32>.size, format: .xrgb8888)
  }

  func holds(width: Int, height: Int) -> Bool { width <= image.width && height <= image.height }

  func write(_ bitmap: Bitmap, at place: PixelRect) {
    precondition(place.minX >= 0 && place.minY >= 0)
    precondition(holds(width: place.minX + bitmap.width, height: place.minY + bitmap.height))
    bitmap.pixels.withUnsafeBufferPointer { pixels in
      guard let source = pixels.baseAddress else { return }
      for row in 0..<bitmap.height {
        let start = image.pixels + ((place.minY + row) * Int(image.stride) + place.minX)
        start.update(from: source + row * bitmap.width, count: bitmap.width)
      }
    }
  }
}

/// Textures and surfaces by their ids, which are reused.
final class TextureTable {
  private var images: [OwnedImage?] = []
  private var freeIDs: [TextureID] = []

  subscript(id: TextureID) -> OwnedImage? { images[Int(id.rawValue)] }

  func add(_ image: OwnedImage) -> TextureID {
    guard let id = freeIDs.popLast() else {
      images.append(image)
      return TextureID(rawValue: UInt32(images.count - 1))
    }
    images[Int(id.rawValue)] = image
    return id
  }

  func remove(_ id: TextureID) {
    images[Int(id.rawValue)] = nil
    freeIDs.append(id)
  }
}
