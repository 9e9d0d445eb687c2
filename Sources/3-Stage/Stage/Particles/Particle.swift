/// One particle as it was born. All that it does afterwards follows in closed form.
public struct Particle: Sendable {
  /// In the emitter's age.
  public var birth: Double
  public var lifetime: Float
  public var spin: Float
  /// x, y, z and the scale; then their rates of change; then the rates of those.
  public var origin: SIMD4<Float>
  public var velocity: SIMD4<Float>
  public var acceleration: SIMD4<Float>
  public var color: SIMD4<Float>
  public var colorSpeed: SIMD4<Float>

  /// x, y, z and the scale.
  @inlinable @inline(__always) public func place(at age: Float) -> SIMD4<Float> {
    origin + (velocity + acceleration * (age / 2)) * age
  }

  /// With straight alpha.
  @inlinable @inline(__always) public func color(at age: Float) -> SIMD4<Float> {
    let raw = color + colorSpeed * age
    let (low, high) = (SIMD4<Float>.zero, SIMD4<Float>.one)
    let positive = low.replacing(with: raw, where: raw .> low)
    return high.replacing(with: positive, where: positive .< high)
  }

  @inlinable public var death: Double { birth + Double(lifetime) }
}

/// A stream of random numbers that depends only on its seed.
struct RandomStream {
  /// The bits of a `UInt64` that a `Double` has no room for.
  private static let surplusBits: Int = 11

  private var state: UInt64

  init(seed: UInt64) { state = seed.scrambled }

  /// In 0..<1.
  mutating func unit() -> Double {
    state &+= .splitMixIncrement
    return Double(state.scrambled >> Self.surplusBits) * (.ulpOfOne / 2)
  }

  /// Within half of `range` to either side of zero.
  mutating func spread(_ range: Double) -> Double { range == 0 ? 0 : (unit() - 0.5) * range }
}
