import CSIMD
import KernelRecords

// Reading the planes of a YUV picture. Values are in 8.8 fixed point. Luma is in both numbers of its pixel, and chroma
// has Cb in the first and Cr in the second.

extension Plane: TexelGrid {}

extension YUVConversion {
  @inline(__always) func pixels(luma: Shorts, chroma: Shorts) -> Pixels {
    @inline(__always) func quadrupled(_ quarter: Shorts) -> Shorts {
      let half = quarter.addingSaturated(quarter)
      return half.addingSaturated(half)
    }
    let grey = luma.part(Shorts(all: lumaGain))
    let blueRed = (grey &+ chroma.part(Shorts(allPairs: blueRedGains))).subtractingSaturated(
      Shorts(allPairs: blueRedOffsets))
    let losses = chroma.part(Shorts(allPairs: greenGains))
    let green = (grey &+ Shorts(all: greenOffset)).subtractingSaturated(losses &+ (losses.asInts >> 16).asShorts)
    let opaque = Shorts(allPairs: UInt32(FixedColor.full) << 16)
    return Pixels(blueRed: quadrupled(blueRed), greenAlpha: (quadrupled(green) & Ints.lowHalves.asShorts) | opaque)
  }

  /// The same for one pixel in each number, rounded to bytes. The first of each two channels is in the low byte.
  @inline(__always) func bytes(luma: Shorts, cb: Shorts, cr: Shorts) -> (blueGreen: Shorts, redAlpha: Shorts) {
    @inline(__always) func blue(_ pair: UInt32) -> Shorts { Shorts(all: UInt16(truncatingIfNeeded: pair)) }
    @inline(__always) func red(_ pair: UInt32) -> Shorts { blue(pair >> 16) }
    /// Saturating limits the level to 255, and sets the high byte.
    @inline(__always) func level(_ quarter: Shorts) -> Shorts { (quarter >> 6).addingSaturated(Shorts(all: 0xff00)) }
    let halfLevel = Shorts(all: 0x20)
    let grey = luma.part(Shorts(all: lumaGain)) &+ halfLevel
    let blues = (grey &+ cb.part(blue(blueRedGains))).subtractingSaturated(blue(blueRedOffsets))
    let reds = (grey &+ cr.part(red(blueRedGains))).subtractingSaturated(red(blueRedOffsets))
    let losses = cb.part(blue(greenGains)) &+ cr.part(red(greenGains))
    let greens = (grey &+ Shorts(all: greenOffset)).subtractingSaturated(losses)
    return ((level(blues) & Shorts(all: 0xff)) | (level(greens) << 8), level(reds))
  }
}

extension Plane {
  @inline(__always) func row(_ row: Int, bytesPerTexel: Int = 1) -> UnsafeRawPointer {
    bytes + row * Int(stride) * bytesPerTexel
  }
}

extension Taps {
  /// Interpolates luma along a row.
  @inline(__always) func luma(_ group: Int, in row: UnsafeRawPointer) -> Shorts {
    mixingBytes(of: Shorts(perPixel: words(group, in: row, bytesPerTexel: 1)), group)
  }

  /// Interpolates along a row that has Cb and Cr in turn.
  @inline(__always) func chroma(_ group: Int, in row: UnsafeRawPointer) -> Shorts {
    let words = words(group, in: row, bytesPerTexel: 2)
    // The two middle bytes change places, which puts the Cb of both texels before their Cr.
    let middle = ((words >> 8) & Ints(all: 0xff00)) | ((words & Ints(all: 0xff00)) << 8)
    return mixingBytes(of: ((words & Ints(all: ~0x00ff_ff00)) | middle).asShorts, group)
  }

  /// The same for two planes. `others` are the taps of the second.
  @inline(__always) func chroma(_ group: Int, cb: UnsafeRawPointer, cr: UnsafeRawPointer, others: Taps) -> Shorts {
    let pairs =
      (words(group, in: cb, bytesPerTexel: 1) & .lowHalves) | (others.words(group, in: cr, bytesPerTexel: 1) << 16)
    return mixingBytes(of: pairs.asShorts, group)
  }

  /// The four bytes from each pixel's texel on.
  @inline(__always) private func words(_ group: Int, in row: UnsafeRawPointer, bytesPerTexel: Int) -> Ints {
    let at = start + group * groupWidth
    @inline(__always) func word(_ lane: Int) -> Int32 {
      row.loadUnaligned(fromByteOffset: Int(at[lane]) * bytesPerTexel, as: Int32.self)
    }
    return Ints(word(0), word(1), word(2), word(3), word(4), word(5), word(6), word(7))
  }

  /// Each number holds a texel in its low byte, and the next in its high one.
  @inline(__always) private func mixingBytes(of pairs: Shorts, _ group: Int) -> Shorts {
    let weight = weights[group]
    return (pairs & Shorts(all: 0xff)) &* (Shorts(all: 256) &- weight) &+ (pairs >> 8) &* weight
  }
}

extension YUVSampler {
  /// From a coordinate of luma to one of chroma, whose texels each lie in the middle of four of luma.
  @inline(__always) static func inChroma(_ luma: Floats) -> Floats { luma * Float(0.5) - quarterTexel }
  @inline(__always) static func inChroma(_ luma: Float) -> Float { luma * 0.5 - quarterTexel }
  @inline(__always) private static var quarterTexel: Float { Float(1 << Fill.subtexelBits) / 4 }

  /// Reads one texel of luma for each pixel.
  @inline(__always) static func luma(_ group: Int, from start: UnsafeRawPointer) -> Shorts {
    Shorts(perPixel: lamina_widen_eight(start + group * groupWidth)) << 8
  }

  /// Enlarges a row of chroma to one value for each texel of luma, from the even column `first` on. `spare` is a row of
  /// scratch memory.
  @inline(__always) func enlargeChroma(
    row: Int, from first: Int, groups: Int, into target: Groups, spare: UnsafeMutablePointer<UInt32>
  ) {
    let start = first >> 1
    let pairsOfGroups = (groups + 1) >> 1
    // The copy begins one texel early and ends one late. Where the plane has no such texel, its last is repeated.
    let low = max(start - 1, 0)
    let high = min(start + pairsOfGroups * groupWidth + 1, Int(chroma.width))
    let copy = spare + 1 + (low - start)
    for group in 0..<groupCount(forWidth: high - low) {
      let texel = low + group * groupWidth
      if let cr {
        let (blue, red) = (lamina_widen_eight(chroma.row(row) + texel), lamina_widen_eight(cr.row(row) + texel))
        Groups(copy)[group] = (blue | (red << 16)).asShorts
      } else {
        Groups(copy)[group] = lamina_widen_sixteen(chroma.row(row, bytesPerTexel: 2) + 2 * texel)
      }
    }
    spare[0] = copy[0]
    copy[high - low] = copy[high - low - 1]
    for pair in 0..<pairsOfGroups {
      // A texel of luma lies a quarter of the way from its own chroma to the next.
      let near = Groups(spare + 1)[pair] &* Shorts(all: 192)
      let even = (near &+ (Groups(spare)[pair] << 6)).asInts
      let odd = (near &+ (Groups(spare + 2)[pair] << 6)).asInts
      target[2 * pair] = lamina_interleave_first(even, odd).asShorts
      target[2 * pair + 1] = lamina_interleave_last(even, odd).asShorts
    }
  }
}
