import CGLES
import Geometry

/// A texture that can be drawn into, and the pixels of some pass that its top left part holds.
struct Surface {
  let texture: Texture
  let framebuffer: GLuint
  var region: PixelRect

  /// The whole texture, in the coordinates of the pass.
  var frame: PixelRect {
    PixelRect(x: region.minX, y: region.minY, width: Int(texture.width), height: Int(texture.height))
  }
}

/// Lends offscreen surfaces to passes, and keeps those whose picture may serve again.
final class SurfacePool {
  struct Key: Hashable {
    enum Purpose { case group, clip, shadow }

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

  private static let granule = 64
  /// What has not been used for so many frames is let go.
  private static let patience = 240

  private unowned let device: Device
  private var free: [(surface: Surface, lastUse: Int)] = []
  /// A stack: a pass returns what was borrowed since it began.
  private var lent: [Surface] = []
  /// Replaced in this frame, but perhaps still to be drawn from.
  private var retired: [Surface] = []
  private var kept: [Key: Kept] = [:]
  private var frame = 0

  init(device: Device) {
    self.device = device
  }

  var mark: Int { lent.count }

  static func bytes(for region: PixelRect) -> Int { rounded(region.width) * rounded(region.height) * 4 }

  /// Nil if no free surface fits.
  func reuse(for region: PixelRect) -> Surface? {
    let (width, height) = (Self.rounded(region.width), Self.rounded(region.height))
    let index = free.lastIndex { entry in
      let texture = entry.surface.texture
      return texture.width >= width && texture.height >= height && texture.byteCount <= 2 * Self.bytes(for: region)
    }
    guard var surface = index.map({ free.remove(at: $0).surface }) else { return nil }
    surface.region = region
    lent.append(surface)
    return surface
  }

  func make(for region: PixelRect) -> Surface {
    let texture = device.makeTexture(width: Self.rounded(region.width), height: Self.rounded(region.height), from: nil)
    var framebuffer: GLuint = 0
    glGenFramebuffers(1, &framebuffer)
    glBindFramebuffer(GLenum(GL_FRAMEBUFFER), framebuffer)
    glFramebufferTexture2D(GLenum(GL_FRAMEBUFFER), GLenum(GL_COLOR_ATTACHMENT0), GLenum(GL_TEXTURE_2D), texture.name, 0)
    lent.append(Surface(texture: texture, framebuffer: framebuffer, region: region))
    return lent[lent.count - 1]
  }

  /// Takes back what was lent since `mark`, except perhaps one surface.
  func takeBack(since mark: Int, except spared: Surface? = nil) {
    for surface in lent[mark...] where surface.framebuffer != spared?.framebuffer { free.append((surface, frame)) }
    lent.removeLast(lent.count - mark)
    if let spared { lent.append(spared) }
  }

  func kept(_ key: Key) -> Kept? {
    // Not changed in place, which allocates.
    guard var entry = kept[key] else { return nil }
    entry.lastUse = frame
    kept.updateValue(entry, forKey: key)
    return entry
  }

  /// The picture's surface must be the one lent last.
  func keep(_ picture: Offscreen, signature: Signature, valid: PixelRect, as key: Key) {
    lent.removeLast()
    let old = kept.updateValue(Kept(signature: signature, valid: valid, picture: picture, lastUse: frame), forKey: key)
    if let old { retired.append(old.picture.surface) }
  }

  func endFrame(keeping isCaching: Bool) {
    takeBack(since: 0)
    while let surface = retired.popLast() { free.append((surface, frame)) }
    frame += 1
    if !isCaching { forget(unusedSince: frame) }
    guard frame % 60 == 0 else { return }
    forget(unusedSince: frame - Self.patience)
    deleteFree(unusedSince: frame - Self.patience)
  }

  /// Frees the memory of everything that this frame does not need.
  func trim() {
    forget(unusedSince: frame - 1)
    deleteFree(unusedSince: frame)
  }

  func removeAll() {
    endFrame(keeping: false)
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
      var framebuffer = surface.framebuffer
      glDeleteFramebuffers(1, &framebuffer)
      device.delete(surface.texture)
      return true
    }
  }

  /// A side that is a power of two would need shader variants of its own. The largest textures have no room to avoid it.
  private static func rounded(_ length: Int) -> Int {
    let side = (length + granule - 1) / granule * granule
    return side.nonzeroBitCount == 1 && side < 2048 ? side + 4 : side
  }
}
