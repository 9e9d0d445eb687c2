import Compositor
import Geometry
import KernelRecords

/// From an emitter's plane to the target, for particles that the sprite kernels can draw.
struct SpriteMapping {
  /// Steps of a texture coordinate that differ by less than this share give the same picture of a particle.
  private static var stepRounding: Float { 1e-5 }

  /// What depends only on a particle's spin and scale.
  private struct Orientation {
    var axis: SIMD2<Float> = SIMD2(.nan, .nan)
    var kind: Piece.Kind = .sprite
    /// From its centre to the left, top, right and bottom of the box around it.
    var reach: SIMD4<Float> = .zero
    /// Of the texture coordinates, from one column and one row to the next.
    var uSteps: SIMD2<Float> = .zero
    var vSteps: SIMD2<Float> = .zero
  }

  let sheet: SpriteSheet
  /// The last particle's, which the next often shares.
  private var orientation = Orientation()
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
    guard template.shape == nil, template.paint.filter < 0, template.toTarget.isAffine,
      template.blending == .normal || template.blending == .add,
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

  /// Returns the pixels whose centres lie in the box around it.
  @inline(__always) mutating func place(_ sprite: Sprite, sheet: Int32) -> (PixelRect, Piece.Kind, SpriteQuad) {
    if sprite.axis.x != orientation.axis.x || sprite.axis.y != orientation.axis.y { orient(along: sprite.axis) }
    let center = row1 * sprite.center.x + row2 * sprite.center.y + row3
    func coordinate(_ steps: SIMD2<Float>, _ middle: Float) -> Linear {
      Linear(perColumn: steps.x, perRow: steps.y, atOrigin: middle - steps.x * center.x - steps.y * center.y)
    }
    let quad = SpriteQuad(
      u: coordinate(orientation.uSteps, middle.x), v: coordinate(orientation.vSteps, middle.y),
      color: FixedColor(sprite.color * color), sheet: sheet)
    // Rounding down the distance to the far end of the largest target rounds each edge up.
    let end = Float(CPUBackend.longestSide)
    let edges = SIMD4(lowHalf: center, highHalf: center) + orientation.reach
    let distances = (end - edges).truncated(upTo: end)
    func edge(_ index: Int) -> Int { CPUBackend.longestSide &- Int(distances[index]) }
    return (PixelRect(minX: edge(0), minY: edge(1), maxX: edge(2), maxY: edge(3)), orientation.kind, quad)
  }

  @inline(__always) private mutating func orient(along axis: SIMD2<Float>) {
    let across = (row1 * axis.x + row2 * axis.y) * halfSize.x
    let down = (row2 * axis.x - row1 * axis.y) * halfSize.y
    let reach = SIMD2(abs(across.x) + abs(down.x), abs(across.y) + abs(down.y))
    let steps = halfRange / (across.x * down.y - across.y * down.x)
    let uSteps = SIMD2(down.y, -down.x) * steps.x
    let vSteps = SIMD2(-across.y, across.x) * steps.y
    let texel = Float(PaintCoordinates.texel)
    let deviation = abs(uSteps.x - texel) + abs(uSteps.y) + abs(vSteps.x) + abs(vSteps.y - texel)
    let isUnscaled = isInsideTexture && deviation < Self.stepRounding * texel
    orientation = Orientation(
      axis: axis, kind: isUnscaled ? .unscaledSprite : .sprite, reach: SIMD4(lowHalf: -reach, highHalf: reach),
      uSteps: isUnscaled ? SIMD2(texel, 0) : uSteps, vSteps: isUnscaled ? SIMD2(0, texel) : vSteps)
  }
}
