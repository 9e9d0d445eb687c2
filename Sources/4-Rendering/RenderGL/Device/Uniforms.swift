import Compositor

/// A gradient's ramp or a blur's kernel, laid out as the shader's `table`.
struct Uniforms {
  typealias Table = InlineArray<13, SIMD4<Float>>

  /// A blur's offsets come first, and its weights next.
  static let offsetCount: Int = 3
  /// The rows of a ramp, after its first colour.
  private static let changesRow = 1
  private static let locationsRow = 8
  private static let steepnessRow = 10
  private static let boundsRow = 12
  /// It stands for infinity, and fits half precision.
  private static let farLocation: Float = 60000

  private(set) var table: Table = Table(repeating: .zero)

  /// Nil for a batch that needs none.
  init?(for key: BatchKey, in list: DisplayList) {
    guard key.uniforms >= 0 else { return nil }
    if key.features.contains(.blur) {
      set(list.kernels[Int(key.uniforms)], for: key.texture)
    } else {
      set(list.ramps[Int(key.uniforms)])
    }
  }

  private mutating func set(_ kernel: BlurKernel, for texture: Texture) {
    let texel: SIMD4<Float> =
      kernel.isVertical ? SIMD4(0, 1 / Float(texture.height), 0, 0) : SIMD4(1 / Float(texture.width), 0, 0, 0)
    for tap in 0..<Self.offsetCount { table[tap] = texel * kernel.offsets[tap] }
    table[Self.offsetCount] = kernel.weights
  }

  private mutating func set(_ ramp: GradientRamp) {
    table[0] = ramp.start
    for index in ramp.steps.indices {
      let (row, lane) = index.quotientAndRemainder(dividingBy: 4)
      table[Self.changesRow + index] = ramp.steps[index].change
      table[Self.locationsRow + row][lane] = ramp.steps[index].location
      table[Self.steepnessRow + row][lane] = ramp.steps[index].steepness
    }
    table[Self.boundsRow] = SIMD4(
      max(ramp.lowerBound, -Self.farLocation), min(ramp.upperBound, Self.farLocation), ramp.isWholeGradient ? 1 : 0, 0)
  }
}
