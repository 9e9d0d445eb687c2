import Geometry

/// The numeric values of one layer. Only slots that were written are stored, packed in the order of their numbers.
public struct Vectors: Sendable {
  /// The number of bits in `present`.
  public static let capacity: Int = 256
  /// Most layers have a size, a position and a colour or two.
  private static let firstCapacity: Int = 4

  /// One bit per slot. A slot's word is `slot >> 6`, and `& 3` on that spares the bounds check.
  @usableFromInline var present: SIMD4<UInt64> = .zero
  /// How many slots are stored before each word of `present`.
  @usableFromInline var storedBefore: SIMD4<UInt8> = .zero
  public var stored: [SIMD4<Double>] = []
  @usableFromInline let defaults: [SIMD4<Double>]

  init(defaults: [SIMD4<Double>]) {
    self.defaults = defaults
  }

  /// Whether any of `count` slots in one word was ever written. If not, they hold their defaults.
  @inlinable @inline(__always) public func has(_ slot: Int, count: Int = 1) -> Bool {
    (present[slot &>> 6 & 3] &>> UInt64(truncatingIfNeeded: slot)) & (1 &<< UInt64(truncatingIfNeeded: count) &- 1) != 0
  }

  @inlinable @inline(__always) public func index(of slot: Int) -> Int {
    let word = slot &>> 6 & 3
    return Int(storedBefore[word]) &+ (present[word] & (1 &<< UInt64(truncatingIfNeeded: slot) &- 1)).nonzeroBitCount
  }

  @inlinable public subscript(slot: Int) -> SIMD4<Double> {
    @inline(__always) get { has(slot) ? stored[index(of: slot)] : defaults[slot] }
    @inline(__always) set {
      if has(slot) { stored[index(of: slot)] = newValue } else { insert(newValue, at: slot) }
    }
  }

  @usableFromInline mutating func insert(_ value: SIMD4<Double>, at slot: Int) {
    if stored.isEmpty { stored.reserveCapacity(Self.firstCapacity) }
    stored.insert(value, at: index(of: slot))
    present[slot >> 6] |= 1 << UInt64(slot & 63)
    for word in (slot >> 6 + 1)..<4 { storedBefore[word] += 1 }
  }

  /// Takes the values of `model`, which first learns the slots that only this has. From then on nothing is allocated.
  @inlinable public mutating func restore(from model: inout Vectors) {
    guard present == model.present else {
      for word in 0..<4 {
        var missing = present[word] & ~model.present[word]
        while missing != 0 {
          let slot = word << 6 + missing.trailingZeroBitCount
          model.insert(model.defaults[slot], at: slot)
          missing &= missing - 1
        }
      }
      self = model
      return
    }
    var target = stored.mutableSpan
    for index in target.indices { target[index] = model.stored[index] }
  }

  /// Differs, all but certainly, when any stored value does.
  @inlinable public var fingerprint: UInt64 {
    var sum = SIMD4<UInt64>.zero
    for vector in stored {
      let bits = SIMD4(vector.x.bitPattern, vector.y.bitPattern, vector.z.bitPattern, vector.w.bitPattern)
      sum = ((sum &<< 13) ^ (sum &>> 29) ^ sum) &+ bits
    }
    return sum.indices.reduce(0) { $0.scrambled &+ sum[$1] }
  }
}

extension UInt64 {
  @inlinable public static var splitMixIncrement: UInt64 { 0x9E37_79B9_7F4A_7C15 }

  /// SplitMix64's step, in which every bit of the input reaches every bit of the output.
  @inlinable public var scrambled: UInt64 {
    var bits = self &+ Self.splitMixIncrement
    bits = (bits ^ (bits >> 30)) &* 0xBF58_476D_1CE4_E5B9
    bits = (bits ^ (bits >> 27)) &* 0x94D0_49BB_1331_11EB
    return bits ^ (bits >> 31)
  }
}
