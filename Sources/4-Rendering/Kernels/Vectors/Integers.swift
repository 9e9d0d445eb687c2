import CSIMD

/// Kernels work on groups of so many neighbouring pixels of a row.
@inline(__always) var groupWidth: Int { 8 }

@inline(__always) func groupCount(forWidth width: Int) -> Int { (width + groupWidth - 1) >> 3 }

/// One number, or one mask, for each of a group's pixels.
typealias Ints = SIMD8<Int32>
/// Two numbers for each of a group's pixels. A **share** is a fraction that counts to 0xffff, and is in both.
typealias Shorts = SIMD16<UInt16>

@inline(__always) func & (a: Ints, b: Ints) -> Ints { lamina_and_ints(a, b) }
@inline(__always) func | (a: Ints, b: Ints) -> Ints { lamina_or_ints(a, b) }
@inline(__always) func << (a: Ints, bits: Int32) -> Ints { lamina_shift_ints_left(a, bits) }
@inline(__always) func >> (a: Ints, bits: Int32) -> Ints { lamina_shift_ints_right(a, bits) }

@inline(__always) func & (a: Shorts, b: Shorts) -> Shorts { lamina_and(a, b) }
@inline(__always) func | (a: Shorts, b: Shorts) -> Shorts { lamina_or(a, b) }
@inline(__always) func << (a: Shorts, bits: UInt16) -> Shorts { lamina_shift_left(a, bits) }
@inline(__always) func >> (a: Shorts, bits: UInt16) -> Shorts { lamina_shift_right(a, bits) }

extension SIMD8<Int32> {
  @inline(__always) static var lanes: Ints { Ints(0, 1, 2, 3, 4, 5, 6, 7) }
  /// Masks of the first and of the second 16 bits of each value.
  @inline(__always) static var lowHalves: Ints { Ints(all: 0xffff) }
  @inline(__always) static var highHalves: Ints { Ints(all: ~0xffff) }

  @inline(__always) init(all value: Int32) { self = lamina_all_ints(value) }

  /// A mask of the first `count` pixels.
  @inline(__always) init(maskOfFirst count: Int) {
    self = lamina_is_less_ints(.lanes, Ints(all: Int32(truncatingIfNeeded: count)))
  }

  @inline(__always) var asShorts: Shorts { unsafeBitCast(self, to: Shorts.self) }
}

extension SIMD16<UInt16> {
  @inline(__always) init(all value: UInt16) { self = lamina_all_shorts(value) }
  @inline(__always) init(allPairs pair: UInt32) { self = Ints(all: Int32(bitPattern: pair)).asShorts }
  /// The low 16 bits of each value, twice.
  @inline(__always) init(perPixel values: Ints) { self = lamina_repeat_even(values.asShorts) }

  /// For a share, the rest of the whole.
  @inline(__always) var inverted: Shorts { lamina_not(self) }
  @inline(__always) var asInts: Ints { unsafeBitCast(self, to: Ints.self) }

  @inline(__always) func addingSaturated(_ other: Shorts) -> Shorts { lamina_add_saturating(self, other) }
  @inline(__always) func subtractingSaturated(_ other: Shorts) -> Shorts { lamina_subtract_saturating(self, other) }

  /// The product with a share, rounded down. It is exact for a share of nothing.
  @inline(__always) func part(_ share: Shorts) -> Shorts { lamina_multiply_high(self, share) }
  /// The product with a share, rounded up. It is exact for the whole, so that opaque colours stay opaque.
  @inline(__always) func scaled(by share: Shorts) -> Shorts { self &- part(share.inverted) }

  /// Equal values stay exactly as they are.
  @inline(__always) func mixed(with other: Shorts, share: Shorts) -> Shorts { self &- part(share) &+ other.part(share) }
  /// With the two numbers of each pixel in each other's place.
  @inline(__always) var swapped: Shorts { ((asInts << 16) | ((asInts >> 16) & .lowHalves)).asShorts }
  /// From 8.8 fixed point to a share.
  @inline(__always) var asShare: Shorts { addingSaturated(self >> 8) }

  @inline(__always) func replacing(with other: Shorts, where mask: Ints) -> Shorts {
    (other & mask.asShorts) | (self & mask.asShorts.inverted)
  }
}

/// A row of 32-bit values in memory, at any alignment, which is read and written by groups.
struct Groups {
  let start: UnsafeMutableRawPointer

  @inline(__always) init(_ start: UnsafeMutablePointer<UInt32>) { self.start = UnsafeMutableRawPointer(start) }

  @inline(__always) subscript(group: Int) -> Shorts {
    get { start.loadUnaligned(fromByteOffset: group * MemoryLayout<Shorts>.size, as: Shorts.self) }
    nonmutating set { start.storeBytes(of: newValue, toByteOffset: group * MemoryLayout<Shorts>.size, as: Shorts.self) }
  }
}
