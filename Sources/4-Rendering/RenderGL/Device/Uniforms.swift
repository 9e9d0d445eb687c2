import Compositor

/// A gradient's ramp, a blur's kernel or a live buffer's conversion, laid out as the shader's `table`.
struct Uniforms {
  typealias Table = InlineArray<13, SIMD4<Float>>

  /// What the vertex shader needs comes first: a blur's offsets, or the scale of chroma.
  static let offsetCount: Int = 3
  /// The rows of a ramp, after its first colour.
  private static let changesRow = 1
  private static let locationsRow = 8
  private static let steepnessRow = 10
  private static let boundsRow = 12
  /// It stands for infinity, and fits half precision.
  private static let farLocation: Float = 60000

  private(set) var table: Table = Table(repeating: .zero)
  /// The textures of a live buffer.
  private(set) var planes: PlaneTextures.Names = PlaneTextures.Names(repeating: 0)

  /// Nil for a batch that needs none.
  init?(for key: BatchKey, in list: DisplayList) {
    guard key.uniforms >= 0 else { return nil }
    if key.features.contains(.blur) {
      set(list.kernels[Int(key.uniforms)], for: key.texture)
    } else if key.features.contains(.convert) {
      guard let textures = list.liveTextures[Int(key.uniforms)] as? PlaneTextures else { return nil }
      set(textures.conversion)
      planes = textures.names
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

  private mutating func set(_ conversion: LiveConversion) {
    table[0].lowHalf = conversion.chromaScale
    for index in conversion.columns.indices { table[Self.offsetCount + index] = conversion.columns[index] }
    table[Self.offsetCount + conversion.columns.count] = conversion.offset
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
      max(ramp.lowerBound, -Self.farLocation), min(ramp.upperBound, Self.farLocation), ramp.isWholeGradient ? 1 : 0,
      ramp.eccentricity)
  }
}
