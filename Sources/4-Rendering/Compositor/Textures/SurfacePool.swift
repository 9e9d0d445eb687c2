import Geometry
import Rasters

/// A texture that can be drawn into, and the pixels of some pass that its top left part holds.
struct Surface {
  let texture: Texture
  var region: PixelRect

  /// The whole texture, in the coordinates of the pass.
  var frame: PixelRect {
    PixelRect(x: region.minX, y: region.minY, width: Int(texture.width), height: Int(texture.height))
  }

  func target(isOpaque: Bool) -> Pass.Target { Pass.Target(.surface(texture.id), frame: frame, isOpaque: isOpaque) }
}

/// A picture in a surface.
struct Offscreen {
  let surface: Surface
  /// From the coordinates that were painted to the surface's pixels.
  let space: Projection
}

/// Pools offscreen surfaces for passes, and caches those whose picture may be drawn again.
final class SurfacePool {
  struct Key: Hashable {
    enum Purpose { case group, clip, shadow, page, fill, stroke }

    let node: Int
    let purpose: Purpose
  }

  /// All that a kept picture depends on.
  struct Signature: Equatable {
    let version: Int
    let space: Projection
    let isMoving: Bool
    let hardEdges: HardEdges
  }

  struct Kept {
    let signature: Signature
    /// The pixels of the space that the picture is right for.
    let valid: PixelRect
    let picture: Offscreen
    fileprivate var lastUse: Int = 0
  }

  /// Sides are multiples of this, so that a picture whose size changes a little keeps its surface.
  static let sideStep: Int = 64
  /// What has not been used for so many frames is deleted. That is checked every `sweepFrames`.
  private static let retentionFrames = 240
  private static let sweepFrames = 60

  private let textures: TextureStore
  private var free: [(surface: Surface, lastUse: Int)] = []
  /// A stack: a pass releases what was acquired since it began.
  private var inUse: [Surface] = []
  /// Replaced in this frame, but perhaps still to be drawn from.
  private var retired: [Surface] = []
  private var kept: [Key: Kept] = [:]
  private var frame = 0

  init(textures: TextureStore) {
    self.textures = textures
  }

  var mark: Int { inUse.count }

  func bytes(for region: PixelRect) -> Int { size(for: region).byteCount }

  /// Nil if no free surface fits.
  func reuse(for region: PixelRect) -> Surface? {
    let size = size(for: region)
    let index = free.lastIndex { entry in
      let texture = entry.surface.texture
      return texture.width >= size.width && texture.height >= size.height && texture.byteCount <= 2 * size.byteCount
    }
    guard var surface = index.map({ free.remove(at: $0).surface }) else { return nil }
    surface.region = region
    inUse.append(surface)
    return surface
  }

  /// Nil if the backend has no memory for it.
  func make(for region: PixelRect) -> Surface? {
    let size = size(for: region)
    guard let texture = textures.makeSurface(width: size.width, height: size.height) else { return nil }
    inUse.append(Surface(texture: texture, region: region))
    return inUse[inUse.count - 1]
  }

  /// Releases what was acquired since `mark`, except perhaps one surface.
  func release(since mark: Int, except spared: Surface? = nil) {
    for surface in inUse[mark...] where surface.texture != spared?.texture { free.append((surface, frame)) }
    inUse.removeLast(inUse.count - mark)
    if let spared { inUse.append(spared) }
  }

  func kept(_ key: Key) -> Kept? {
    // Not changed in place, which allocates.
    guard var entry = kept[key] else { return nil }
    entry.lastUse = frame
    kept.updateValue(entry, forKey: key)
    return entry
  }

  /// The picture's surface must be the one acquired last.
  func keep(_ picture: Offscreen, signature: Signature, valid: PixelRect, as key: Key) {
    inUse.removeLast()
    let old = kept.updateValue(Kept(signature: signature, valid: valid, picture: picture, lastUse: frame), forKey: key)
    if let old { retired.append(old.picture.surface) }
  }

  func endFrame(keeping isCaching: Bool) {
    release(since: 0)
    while let surface = retired.popLast() { free.append((surface, frame)) }
    frame += 1
    if !isCaching { forget(unusedSince: frame) }
    guard frame % Self.sweepFrames == 0 else { return }
    forget(unusedSince: frame - Self.retentionFrames)
    deleteFree(unusedSince: frame - Self.retentionFrames)
  }

  /// Frees the memory of everything that this frame does not need.
  func trim() {
    forget(unusedSince: frame - 1)
    deleteFree(unusedSince: frame)
  }

  private func forget(unusedSince use: Int) {
    guard kept.values.contains(where: { $0.lastUse <= use }) else { return }
    for (key, entry) in kept where entry.lastUse <= use {
      free.append((entry.picture.surface, entry.lastUse))
      kept[key] = nil
    }
  }

  private func deleteFree(unusedSince use: Int) {
    free.removeAll { surface, lastUse in
      guard lastUse <= use else { return false }
      textures.delete(surface.texture)
      return true
    }
  }

  private func size(for region: PixelRect) -> PixelRect {
    func side(_ length: Int) -> Int {
      textures.backend.preferredSurfaceSide(for: (length + Self.sideStep - 1) / Self.sideStep * Self.sideStep)
    }
    return PixelRect(width: side(region.width), height: side(region.height))
  }
}
