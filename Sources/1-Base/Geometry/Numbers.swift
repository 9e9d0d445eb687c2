extension Double {
  /// NaN gives the lower bound.
  @inlinable @inline(__always) public func clamped(_ lower: Double, _ upper: Double) -> Double {
    self > lower ? (self < upper ? self : upper) : lower
  }

  /// The value `fraction` of the way to `end`, exact at both ends.
  @inlinable @inline(__always) public func mixed(with end: Double, by fraction: Double) -> Double {
    fraction == 1 ? end : self + (end - self) * fraction
  }
}

/// Conversions that cannot trap. They saturate at ±2³⁰, so that products of two results fit as well.
extension Int {
  @inlinable @inline(__always) public init(floorOf value: Double) {
    let bounded = value.clamped(-0x1p30, 0x1p30)
    // Adding this leaves the nearest whole number in the low bits, which is far quicker than a checked conversion.
    let roundingBias = 0x1.8p52
    let biased = bounded + roundingBias
    let nearest = Int(Int32(truncatingIfNeeded: biased.bitPattern))
    self = nearest &- (biased - roundingBias > bounded ? 1 : 0)
  }

  @inlinable @inline(__always) public init(ceilingOf value: Double) { self = 0 &- Int(floorOf: -value) }
  @inlinable @inline(__always) public init(nearest value: Double) { self.init(floorOf: value + 0.5) }
}
