import Compositor
import Geometry
import KernelRecords

// Particles. Most need no clipping, and get short records that are worked out in single precision.
extension Recorder {
  /// False if the rest of the pass must be left out.
  func addSprites(
    of template: borrowing Primitive, clip: borrowing Clip, within bounds: PixelRect, in pass: Pass,
    _ drawPart: () -> Bool
  ) -> Bool {
    guard !bounds.isEmpty else { return true }
    let listed = pass.list.sprites
    var mapping = clip.cut < 0 ? SpriteMapping(template, textures: textures, frame: frame) : nil
    let limit = inTarget(bounds)
    let interior = clip.shape.map { inTarget($0.interior) } ?? limit
    var sheet = mapping.map { spriteSheets.append($0.sheet) } ?? 0
    for index in template.sprites {
      if isFull {
        guard makeRoom(drawPart) else { return false }
        sheet = mapping.map { spriteSheets.append($0.sheet) } ?? 0
      }
      if let (touched, kind, quad) = mapping?.place(listed[index], sheet: sheet) {
        let rect = touched.intersection(limit)
        if rect.isEmpty { continue }
        if interior.contains(rect) {
          grid.add(Piece(kind, Block(rect), index: sprites.append(quad)), cost: .sampled)
          continue
        }
      }
      let single = template.showing(listed[index])
      addFill(single, clip: clip, within: single.bounds(within: bounds), in: pass)
    }
    return true
  }
}
