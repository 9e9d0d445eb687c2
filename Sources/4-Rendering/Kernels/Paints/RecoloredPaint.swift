import KernelRecords

/// A texture that is tinted, or made opaque.
struct RecoloredPaint<Base: RowPaint>: RowPaint {
  /// Fainter pixels have too few levels to be divided by their alpha.
  @inline(__always) private static var leastOpacity: Float { 0.02 }

  private var base: Base
  private let recoloring: Sampler.Recoloring
  private let buffer: PixelBuffer

  @inline(__always) init(_ base: Base, by recoloring: Sampler.Recoloring, in region: Region) {
    self.base = base
    self.recoloring = recoloring
    buffer = region.tile.scratch.recolored
  }

  @inline(__always) mutating func row(_ row: Int, from column: Int, groups: Int) -> BufferedRow {
    let texels = base.row(row, from: column, groups: groups)
    if case .tint(let color, let keep) = recoloring {
      for group in 0..<groups {
        let texel = texels[group]
        buffer[group] = texel.part(Shorts(all: keep)) + Pixels(color).scaled(by: texel.alpha)
      }
    } else {
      for group in 0..<groups { buffer[group] = Self.opaque(texels[group]) }
    }
    return BufferedRow(buffer: buffer)
  }

  @inline(__always) private static func opaque(_ pixels: Pixels) -> Pixels {
    let gain = Floats(all: 1) / maximum(pixels.opacity, Floats(all: leastOpacity))
    @inline(__always) func amplified(_ channel: Ints) -> Ints {
      (Floats(converting: channel & Ints(all: 0xffff)) * gain + 0.5).clamped(to: Float(FixedColor.full)).truncated
    }
    @inline(__always) func amplified(pairs: Shorts) -> Shorts {
      (amplified(pairs.asInts) | (amplified(pairs.asInts >> 16) << 16)).asShorts
    }
    return Pixels(blueRed: amplified(pairs: pixels.blueRed), greenAlpha: amplified(pairs: pixels.greenAlpha))
  }
}
