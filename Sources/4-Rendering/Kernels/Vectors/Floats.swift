import CSIMD
import KernelRecords

/// One number for each of a group's pixels.
typealias Floats = SIMD8<Float>

@inline(__always) func + (a: Floats, b: Floats) -> Floats { lamina_sum(a, b) }
@inline(__always) func - (a: Floats, b: Floats) -> Floats { lamina_difference(a, b) }
@inline(__always) func * (a: Floats, b: Floats) -> Floats { lamina_product(a, b) }
@inline(__always) func / (a: Floats, b: Floats) -> Floats { lamina_quotient(a, b) }
@inline(__always) func + (a: Floats, b: Float) -> Floats { a + Floats(all: b) }
@inline(__always) func - (a: Floats, b: Float) -> Floats { a - Floats(all: b) }
@inline(__always) func - (a: Float, b: Floats) -> Floats { Floats(all: a) - b }
@inline(__always) func * (a: Floats, b: Float) -> Floats { a * Floats(all: b) }

/// Both give `b` where `a` is not a number.
@inline(__always) func minimum(_ a: Floats, _ b: Floats) -> Floats { lamina_minimum(a, b) }
@inline(__always) func maximum(_ a: Floats, _ b: Floats) -> Floats { lamina_maximum(a, b) }

/// `a` where all bits of `mask` are set, and `b` where none is.
@inline(__always) func select(_ mask: Ints, _ a: Floats, else b: Floats) -> Floats { lamina_select(mask, a, b) }

extension SIMD8<Float> {
  @inline(__always) init(all value: Float) { self = lamina_all_floats(value) }
  @inline(__always) init(converting whole: Ints) { self = lamina_to_floats(whole) }

  /// The columns of the group that starts at `first`.
  @inline(__always) init(columnsFrom first: Int) {
    self.init(converting: Ints(all: Int32(truncatingIfNeeded: first)) &+ .lanes)
  }

  @inline(__always) var root: Floats { lamina_square_root(self) }
  @inline(__always) var absolute: Floats { lamina_magnitude(self) }
  @inline(__always) var positivePart: Floats { maximum(self, Floats(all: 0)) }
  /// The values must fit.
  @inline(__always) var truncated: Ints { lamina_truncate(self) }

  @inline(__always) func isLess(than other: Floats) -> Ints { lamina_is_less(self, other) }

  /// Clamped from 0 to `limit`. What is not a number becomes 0.
  @inline(__always) func clamped(to limit: Float) -> Floats { minimum(positivePart, Floats(all: limit)) }

  /// Clamped from 0 to 1, as a share of each pixel.
  @inline(__always) var share: Shorts {
    Shorts(perPixel: (self * Float(UInt16.max)).clamped(to: Float(UInt16.max)).truncated)
  }
}

extension Linear {
  @inline(__always) func value(atRow row: Float) -> Float { perRow * row + atOrigin }

  @inline(__always) func values(at columns: Floats, row: Float) -> Floats { columns * perColumn + value(atRow: row) }
}
