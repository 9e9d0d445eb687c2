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
    let mapping = clip.cut < 0 ? SpriteMapping(template, textures: textures, frame: frame) : nil
    let limit = inTarget(bounds)
    let interior = clip.shape.map { inTarget($0.interior) } ?? limit
    var sheet = mapping.map { spriteSheets.append($0.sheet) } ?? 0
    for index in template.sprites {
      if isFull {
        guard makeRoom(drawPart) else { return false }
        sheet = mapping.map { spriteSheets.append($0.sheet) } ?? 0
      }
      if let mapping {
        guard let (rect, kind, quad) = mapping.place(listed[index], within: limit, sheet: sheet) else { continue }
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

/// From an emitter's plane to the target, for particles that the sprite kernels can draw.
private struct SpriteMapping {
  /// Steps of a texture coordinate that differ by less than this share give the same picture of a particle.
  private static var stepRounding: Float { 1e-5 }

  let sheet: SpriteSheet
  private let color: SIMD4<Float>
  /// The rows of the map, which gives pixels whose centres are at whole numbers.
  private let row1: SIMD2<Float>
  private let row2: SIMD2<Float>
  private let row3: SIMD2<Float>
  private let halfSize: SIMD2<Float>
  /// The texture coordinates of a quad's centre, and from there to its far edges.
  private let middle: SIMD2<Float>
  private let halfRange: SIMD2<Float>
  /// Whether filtering reads nothing beyond the texture.
  private let isInsideTexture: Bool

  init?(_ template: Primitive, textures: TextureTable, frame: PixelRect) {
    guard template.shape == nil, template.toTarget.isAffine, template.blending == .normal || template.blending == .add,
      case .image(let texture, .linear) = template.paint.kind, let image = textures[texture.id]?.image
    else { return nil }
    let map = template.toTarget
    let quad = template.region
    let texel = PaintCoordinates.texel
    let size = SIMD2(Double(image.width), Double(image.height)) * texel
    let (u, v) = (template.paint.u, template.paint.v)
    color = template.paint.color
    row1 = SIMD2(Float(map.row1.x), Float(map.row1.y))
    row2 = SIMD2(Float(map.row2.x), Float(map.row2.y))
    row3 = SIMD2(Float(map.row3.x - Double(frame.minX) - 0.5), Float(map.row3.y - Double(frame.minY) - 0.5))
    halfSize = SIMD2(Float(quad.maxX), Float(quad.maxY))
    middle = SIMD2<Float>(SIMD2(u.z, v.z) * size + PaintCoordinates.toFirstCenter)
    halfRange = SIMD2<Float>(SIMD2(u.x * quad.maxX, v.y * quad.maxY) * size)
    // A pixel whose centre is on a quad's edge belongs to it at the near edges, and not at the far ones.
    let tieBreak: Float = 0.25
    sheet = SpriteSheet(
      image: image, low: middle - halfRange - tieBreak, high: middle + halfRange - tieBreak,
      isAdditive: template.blending == .add)
    isInsideTexture = all(sheet.low .>= Float(texel)) && all(sheet.high .< SIMD2<Float>(size - 2 * texel))
  }

  /// Nil if it touches no pixel of `limit`.
  @inline(__always) func place(_ sprite: Sprite, within limit: PixelRect, sheet: Int32)
    -> (rect: PixelRect, kind: Piece.Kind, quad: SpriteQuad)?
  {
    let center = row1 * sprite.center.x + row2 * sprite.center.y + row3
    let across = (row1 * sprite.axis.x + row2 * sprite.axis.y) * halfSize.x
    let down = (row2 * sprite.axis.x - row1 * sprite.axis.y) * halfSize.y
    let reach = SIMD2(abs(across.x) + abs(down.x), abs(across.y) + abs(down.y))
    /// The first pixel whose centre is at `edge` or after it.
    func pixel(at edge: Float, from low: Int, to high: Int) -> Int {
      let clamped = edge > Float(low) ? (edge < Float(high) ? edge : Float(high)) : Float(low)
      let whole = Int(clamped)
      return Float(whole) < clamped ? whole &+ 1 : whole
    }
    let rect = PixelRect(
      minX: pixel(at: center.x - reach.x, from: limit.minX, to: limit.maxX),
      minY: pixel(at: center.y - reach.y, from: limit.minY, to: limit.maxY),
      maxX: pixel(at: center.x + reach.x, from: limit.minX, to: limit.maxX),
      maxY: pixel(at: center.y + reach.y, from: limit.minY, to: limit.maxY))
    guard !rect.isEmpty else { return nil }

    let steps = halfRange / (across.x * down.y - across.y * down.x)
    var uSteps = SIMD2(down.y, -down.x) * steps.x
    var vSteps = SIMD2(-across.y, across.x) * steps.y
    let texel = Float(PaintCoordinates.texel)
    let deviation = abs(uSteps.x - texel) + abs(uSteps.y) + abs(vSteps.x) + abs(vSteps.y - texel)
    let isUnscaled = isInsideTexture && deviation < Self.stepRounding * texel
    if isUnscaled {
      uSteps = SIMD2(texel, 0)
      vSteps = SIMD2(0, texel)
    }
    func coordinate(_ steps: SIMD2<Float>, _ middle: Float) -> Linear {
      Linear(perColumn: steps.x, perRow: steps.y, atOrigin: middle - steps.x * center.x - steps.y * center.y)
    }
    let quad = SpriteQuad(
      u: coordinate(uSteps, middle.x), v: coordinate(vSteps, middle.y), color: FixedColor(sprite.color * color),
      sheet: sheet)
    return (rect, isUnscaled ? .unscaledSprite : .sprite, quad)
  }
}
