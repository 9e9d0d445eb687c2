import CSIMD
import KernelRecords

extension FixedColor {
  @inline(__always) init(_ color: SIMD4<Float>) {
    let full = Float(Self.full)
    let channels = SIMD4<UInt16>(truncatingIfNeeded: (color * full + 0.5).truncated(upTo: full))
    self.init(red: channels.x, green: channels.y, blue: channels.z, alpha: channels.w)
  }
}

extension UInt16 {
  /// A fraction that counts to 0xffff.
  @inline(__always) init(share: Float) {
    let clamped = share > 0 ? (share < 1 ? share : 1) : 0
    self.init(truncatingIfNeeded: Int32(clamped * Float(Self.max) + 0.5))
  }
}

extension SIMD4<Float> {
  /// Clamped from 0 to `limit`, and rounded down. What is not a number becomes 0.
  @inline(__always) func truncated(upTo limit: Float) -> SIMD4<Int32> {
    let positive = lamina_maximum(SIMD8(lowHalf: self, highHalf: .zero), .zero)
    return lamina_truncate(lamina_minimum(positive, lamina_all_floats(limit))).lowHalf
  }
}
