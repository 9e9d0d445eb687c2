import Compositor
import Geometry

// Particles. Most need no clipping, and are written as plain quads in single precision.
extension Tessellator {
  func addSprites(_ drawPart: () -> Void) {
    let template = primitive
    let map = primitive.toTarget
    let quad = primitive.region
    let isPlain = clip.shape == nil && clip.cut < 0 && template.shape == nil && map.isAffine
    visibility.occlusion.noteUncarved(clip.visible)
    var batch = batchForPlainSprites()

    let (row1, row2, row3) = (SIMD3<Float>(map.row1), SIMD3<Float>(map.row2), SIMD3<Float>(map.row3))
    let half = SIMD2(Float(quad.maxX), Float(quad.maxY))
    let paint = template.paint
    let low = SIMD2(Float(paint.u.x * quad.minX + paint.u.z), Float(paint.v.y * quad.minY + paint.v.z))
    let high = SIMD2(Float(paint.u.x * quad.maxX + paint.u.z), Float(paint.v.y * quad.maxY + paint.v.z))
    let (box, visible) = (SIMD4<Float>(clip.box), SIMD4<Float>(clip.visible))
    for number in template.sprites {
      if number > 0, number.isMultiple(of: Self.checkInterval), makeRoom(drawPart) { batch = batchForPlainSprites() }
      let sprite = list.sprites[number]
      let center = SIMD4(row1 * sprite.center.x + row2 * sprite.center.y + row3, 0)
      let across = SIMD4((row1 * sprite.axis.x + row2 * sprite.axis.y) * half.x, 0)
      let down = SIMD4((row2 * sprite.axis.x - row1 * sprite.axis.y) * half.y, 0)
      let reach = SIMD2(abs(across.x) + abs(down.x), abs(across.y) + abs(down.y))
      let (near, far) = (center.lowHalf - reach, center.lowHalf + reach)
      if isPlain {
        guard far.x > visible.x, far.y > visible.y, near.x < visible.z, near.y < visible.w else { continue }
        if near.x >= box.x, near.y >= box.y, far.x <= box.z, far.y <= box.w {
          let color = sprite.color * paint.color
          batch.append(center - across - down, color, SIMD4(low.x, low.y, 0, 0))
          batch.append(center + across - down, color, SIMD4(high.x, low.y, 0, 0))
          batch.append(center + across + down, color, SIMD4(high.x, high.y, 0, 0))
          batch.append(center - across + down, color, SIMD4(low.x, high.y, 0, 0))
          continue
        }
      }
      primitive = template.showing(sprite)
      let bounds = primitive.bounds(within: clip.visible)
      guard !bounds.isEmpty else { continue }
      addPrimitive(bounds: bounds)
      if isPlain, batch !== batcher.ordered.last { batch = batchForPlainSprites() }
    }
  }

  private func batchForPlainSprites() -> Batch {
    defer { batcher.endPrimitive() }
    return batcher.batch(for: key(adding: []), bounds: clip.visible, pixels: .max)
  }
}

extension Batch {
  @inline(__always) fileprivate func append(
    _ position: SIMD4<Float>, _ color: SIMD4<Float>, _ coordinates: SIMD4<Float>
  ) {
    vertices.append(position)
    vertices.append(color)
    vertices.append(coordinates)
  }
}

extension SIMD4 where Scalar == Float {
  fileprivate init(_ rect: PixelRect) {
    self.init(Float(rect.minX), Float(rect.minY), Float(rect.maxX), Float(rect.maxY))
  }
}
