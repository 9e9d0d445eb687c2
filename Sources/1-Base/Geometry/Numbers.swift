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
    let whole = Int(bounded)
    self = Double(whole) > bounded ? whole - 1 : whole
  }

  @inlinable @inline(__always) public init(ceilingOf value: Double) { self = -Int(floorOf: -value) }
  @inlinable @inline(__always) public init(nearest value: Double) { self.init(floorOf: value + 0.5) }
}
