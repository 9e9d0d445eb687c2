import Compositor
import Geometry
import KernelRecords

/// A paint's coordinates as functions of the target's columns and rows.
struct PaintCoordinates {
  /// Steps of a texture coordinate that differ by less give the same texels across the largest target.
  private static let stepRounding = 1e-7
  /// Single precision holds whole numbers up to this exactly.
  private static let largestWhole = 0x1p23

  /// The steps of a texture coordinate in one texel.
  @inline(__always) static var texel: Double { Double(1 << Fill.subtexelBits) }
  /// Added to a texture coordinate, it makes it count from the centre of the first texel, and round when truncated.
  @inline(__always) static var toFirstCenter: Double { 0.5 - texel / 2 }

  let u: SIMD3<Double>
  let v: SIMD3<Double>
  let weight: SIMD3<Double>
  let hasPerspective: Bool

  /// For a YUV picture that lies on its side, the coordinates of the upright one. Nil if it cannot be turned.
  func turned(width: Int32, height: Int32) -> (coordinates: PaintCoordinates, turn: YUVSampler.Turn)? {
    let (x, y) = (u * Double(width), v * Double(height))
    guard !hasPerspective, abs(x.x) + abs(y.y) < Self.stepRounding, abs(x.y) + abs(y.x) > Self.stepRounding,
      max(abs(x.y), abs(y.x)) < 1 + Self.stepRounding
    else { return nil }
    let along = SIMD3(y.x, 0, y.z) / Double(height + height & 1)
    let isMirrored = along.x < 0
    let upright = PaintCoordinates(
      u: isMirrored ? SIMD3(0, 0, 1) - along : along, v: SIMD3(0, u.y, u.z), weight: weight, hasPerspective: false)
    return (upright, isMirrored ? .mirroredTransposition : .transposition)
  }

  func sampler(of image: Image, filter wanted: Paint.Filter, for fill: inout Fill) -> Sampler {
    Sampler(image: image, filter: filter(width: image.width, height: image.height, wanted: wanted, for: &fill))
  }

  /// Picks the cheapest filter that gives the picture, and sets the fill's coordinates for it. With nil for `wanted` it
  /// always interpolates, as chroma needs.
  func filter(width: Int32, height: Int32, wanted: Paint.Filter?, for fill: inout Fill) -> Sampler.Filter {
    let texel = Self.texel
    var x = u * Double(width)
    var y = v * Double(height)
    func isNear(_ step: Double, _ whole: Double) -> Bool { abs(step - whole) < Self.stepRounding }
    /// Whether each pixel's centre lies on a texel's, as it does on a rotated panel.
    func hitsCenters(_ axis: SIMD3<Double>) -> Bool {
      isNear(axis.x, Double(Int(nearest: axis.x))) && isNear(axis.y, Double(Int(nearest: axis.y)))
        && abs(axis.z - 0.5 - Double(Int(floorOf: axis.z))) < 0.5 / texel
    }
    let isSeparable = !hasPerspective && isNear(x.y, 0) && isNear(y.x, 0)
    let isUnscaled =
      isSeparable && isNear(x.x, 1) && isNear(y.y, 1) && abs(x.z) + abs(y.z) < Self.largestWhole / texel
    let isNearest =
      wanted == .nearest || (wanted != nil && !hasPerspective && !isUnscaled && hitsCenters(x) && hitsCenters(y))
    let shift = weight * (isNearest ? 0.5 : Self.toFirstCenter)
    x = x * texel + shift
    y = y * texel + shift
    if isUnscaled {
      let step = isNearest ? texel : 1
      x = SIMD3(texel, 0, Double(Int(floorOf: x.z / step)) * step)
      y = SIMD3(0, texel, Double(Int(floorOf: y.z / step)) * step)
    }
    fill.u = Linear(x)
    fill.v = Linear(y)
    return isUnscaled ? .unscaled : isNearest ? .nearest : isSeparable ? .separable : .bilinear
  }
}
