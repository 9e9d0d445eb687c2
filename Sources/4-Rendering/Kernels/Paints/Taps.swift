import CSIMD
import KernelRecords

/// A place along one axis of a texture.
struct TexelPosition {
  /// The texel at or before it.
  let texel: Int
  /// How far it is toward the next one, in 256ths.
  let fraction: UInt16

  @inline(__always) init(_ coordinate: Int) {
    texel = coordinate >> Int(Fill.subtexelBits)
    fraction = UInt16(truncatingIfNeeded: coordinate) & 0xff
  }

  /// For a coordinate that advances by one texel for each pixel.
  @inline(__always) init(unscaled coordinate: Linear, pixel: Int) {
    let whole = Int(coordinate.atOrigin)
    self.init((Float(whole) > coordinate.atOrigin ? whole - 1 : whole) + pixel << Int(Fill.subtexelBits))
  }

  /// Held within a texture that is `size` texels long.
  @inline(__always) init(_ coordinate: Float, within size: Int32) {
    let last = Float((size - 1) << Fill.subtexelBits)
    self.init(Int(coordinate > 0 ? (coordinate < last ? coordinate : last) : 0))
  }

  @inline(__always) var weight: Shorts { Shorts(all: fraction) }
  @inline(__always) var share: Shorts { Shorts(all: fraction << 8) }
}

/// The size of a texture, and the texels from one of its rows to the next.
protocol TexelGrid {
  var width: Int32 { get }
  var height: Int32 { get }
  var stride: Int32 { get }
}

extension Image: TexelGrid {}

/// Where groups of pixels read a texture. Sampling takes two loops, one to aim and one to read, so that the processor
/// never waits for an address.
struct Taps {
  let start: UnsafeMutablePointer<UInt32>

  /// The index of the top left texel, the weight of the right ones, and the share of the lower ones.
  @inline(__always) private var indices: Groups { Groups(start) }
  @inline(__always) var weights: Groups { Groups(start + Scratch.rowLength) }
  @inline(__always) var shares: Groups { Groups(start + 2 * Scratch.rowLength) }

  /// Coordinates beyond the texture are held at its edge.
  @inline(__always) func aim(_ group: Int, u: Floats, v: Floats, in image: some TexelGrid) {
    let x = Self.held(u, within: image.width)
    let y = Self.held(v, within: image.height)
    indices[group] = ((y >> Fill.subtexelBits) &* Ints(all: image.stride) &+ (x >> Fill.subtexelBits)).asShorts
    weights[group] = Shorts(perPixel: x) & Shorts(all: 0xff)
    shares[group] = Shorts(perPixel: y) << 8
  }

  /// Aims within whichever row is read later.
  @inline(__always) func aim(_ group: Int, u: Floats, in image: some TexelGrid) {
    let x = Self.held(u, within: image.width)
    indices[group] = (x >> Fill.subtexelBits).asShorts
    weights[group] = Shorts(perPixel: x) & Shorts(all: 0xff)
  }

  /// The index of the first pixel's texel.
  @inline(__always) func firstIndex(_ group: Int) -> Int { Int(start[group * groupWidth]) }

  @inline(__always) func nearest(_ group: Int, in image: Image) -> Pixels {
    let at = start + group * groupWidth
    @inline(__always) func texel(_ lane: Int) -> Int32 { Int32(bitPattern: image.pixels[Int(at[lane])]) }
    return Pixels(packed: Ints(texel(0), texel(1), texel(2), texel(3), texel(4), texel(5), texel(6), texel(7)).asShorts)
  }

  /// Interpolates along a row.
  @inline(__always) func linear(_ group: Int, in row: UnsafeMutablePointer<UInt32>) -> Pixels {
    let at = start + group * groupWidth
    @inline(__always) func pair(_ lane: Int) -> UInt64 {
      UnsafeRawPointer(row + Int(at[lane])).loadUnaligned(as: UInt64.self)
    }
    let some = SIMD4(pair(0), pair(1), pair(4), pair(5))
    let others = SIMD4(pair(2), pair(3), pair(6), pair(7))
    let left = lamina_first_of_pairs(some, others).asShorts
    let right = lamina_second_of_pairs(some, others).asShorts
    return Pixels(between: left, right, weight: weights[group])
  }

  @inline(__always) func bilinear(_ group: Int, in image: Image) -> Pixels {
    let above = linear(group, in: image.pixels)
    let below = linear(group, in: image.pixels + Int(image.stride))
    return above.mixed(with: below, share: shares[group])
  }

  @inline(__always) private static func held(_ coordinates: Floats, within size: Int32) -> Ints {
    coordinates.clamped(to: Float((size - 1) << Fill.subtexelBits)).truncated
  }
}
