import KernelRecords

/// A texture that is tinted or made opaque, or whose channels are in another order.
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
    switch recoloring {
    case .none: for group in 0..<groups { buffer[group] = texels[group] }
    case .tint(let color, let keep):
      for group in 0..<groups {
        let texel = texels[group]
        buffer[group] = texel.part(Shorts(all: keep)) + Pixels(color).scaled(by: texel.alpha)
      }
    case .opaque: for group in 0..<groups { buffer[group] = Self.opaque(texels[group]) }
    case .ignoringAlpha: for group in 0..<groups { buffer[group] = Self.ignoringAlpha(of: texels[group]) }
    case .reordered(let order): for group in 0..<groups { buffer[group] = Self.reordered(texels[group], from: order) }
    }
    return BufferedRow(buffer: buffer)
  }

  @inline(__always) private static func ignoringAlpha(of pixels: Pixels) -> Pixels {
    let opaque = Shorts(allPairs: UInt32(FixedColor.full) << 16)
    return Pixels(blueRed: pixels.blueRed, greenAlpha: (pixels.greenAlpha & Ints.lowHalves.asShorts) | opaque)
  }

  @inline(__always) private static func reordered(_ texels: Pixels, from order: Sampler.ChannelOrder) -> Pixels {
    var pixels = order.isAlphaFirst ? Pixels(blueRed: texels.greenAlpha, greenAlpha: texels.blueRed.swapped) : texels
    if order.isRedBeforeBlue { pixels.blueRed = pixels.blueRed.swapped }
    return order.isOpaque ? ignoringAlpha(of: pixels) : pixels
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
