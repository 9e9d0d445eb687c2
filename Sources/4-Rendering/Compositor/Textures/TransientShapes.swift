import Content
import Geometry
import Rasters

/// The textures of animated shapes, whose forms each show for one frame. Every frame rasterises into the same memory
/// and writes to the same textures, so it allocates nothing.
struct TransientShapes {
  /// Equal forms share a texture. A key has only the form's hash, so that it does not hold on to a morph's storage.
  struct Key: Hashable {
    private let form: Int
    private let scale: Point

    init(_ shape: MeasuredShape, scale: Point) {
      form = shape.spec.hashValue
      self.scale = scale
    }
  }

  /// Sides are multiples of this, so that a shape whose size changes a little keeps its texture.
  private static let sideStep = 64
  /// A texture that has not been used for so many frames is deleted.
  private static let retentionFrames = 120

  /// What this frame has rasterised.
  private(set) var drawn: [Key: Texture] = [:]
  private let textures: TextureStore
  private var pool: [(texture: Texture, lastUse: Int)] = []
  private var rasterizer = ShapeRasterizer()
  private var pixels: [UInt32] = []
  private var frame = 0

  init(textures: TextureStore) {
    self.textures = textures
  }

  /// The size of a new texture for `window`.
  static func textureSize(for window: PixelRect) -> PixelRect {
    func side(_ length: Int) -> Int { (length + sideStep - 1) / sideStep * sideStep }
    return PixelRect(width: side(window.width), height: side(window.height))
  }

  mutating func beginFrame() {
    frame += 1
    guard !pool.isEmpty else { return }
    drawn.removeAll(keepingCapacity: true)
    deleteTextures(unusedSince: frame - Self.retentionFrames)
  }

  /// Frees the memory of everything that this frame does not need.
  mutating func trim() { deleteTextures(unusedSince: frame - 1) }

  func hasFreeTexture(for window: PixelRect) -> Bool { smallestFreeTexture(holding: window) != nil }

  /// Rasterises `window` of the shape into the top left of a texture. Nil if the backend has no memory for it.
  mutating func draw(_ shape: MeasuredShape, as key: Key, scale: Point, window: PixelRect) -> Texture? {
    let texture = write(rasterizer.rasterize(shape, scale: scale, pixels: window))
    if let texture { drawn.updateValue(texture, forKey: key) }
    return texture
  }

  mutating func draw(_ coverage: Coverage) -> Texture? { write(coverage.bitmap(reusing: &pixels)) }

  private mutating func write(_ bitmap: Bitmap) -> Texture? {
    let window = PixelRect(width: bitmap.width, height: bitmap.height)
    guard let index = smallestFreeTexture(holding: window) ?? addTexture(for: window),
      textures.write(bitmap, to: pool[index].texture, at: window)
    else { return nil }
    pool[index].lastUse = frame
    return pool[index].texture
  }

  private func smallestFreeTexture(holding window: PixelRect) -> Int? {
    var best: Int?
    for (index, (texture, lastUse)) in pool.enumerated() where lastUse != frame {
      guard texture.width >= window.width, texture.height >= window.height else { continue }
      if best.map({ texture.byteCount < pool[$0].texture.byteCount }) ?? true { best = index }
    }
    return best
  }

  /// It replaces a free one that it can stand for, so that a shape that grows leaves no trail of textures.
  private mutating func addTexture(for window: PixelRect) -> Int? {
    let size = Self.textureSize(for: window)
    let outgrown = pool.firstIndex { $1 != frame && $0.width <= size.width && $0.height <= size.height }
    if let outgrown { textures.delete(pool.remove(at: outgrown).texture) }
    guard let texture = textures.makeTexture(width: size.width, height: size.height, from: nil) else { return nil }
    pool.append((texture, frame - 1))
    return pool.count - 1
  }

  private mutating func deleteTextures(unusedSince use: Int) {
    guard !pool.isEmpty else { return }
    pool.removeAll { [textures] texture, lastUse in
      guard lastUse <= use else { return false }
      textures.delete(texture)
      return true
    }
    guard pool.isEmpty else { return }
    rasterizer = ShapeRasterizer()
    pixels = []
  }
}
