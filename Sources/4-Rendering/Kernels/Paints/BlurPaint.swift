import KernelRecords

/// A texture that is convolved along one axis. The region must lie within the texture.
struct BlurPaint: RowPaint {
  private let image: Image
  private let weights: UnsafePointer<UInt16>
  private let isVertical: Bool
  private let scratch: Scratch
  /// The texel of the target's first pixel.
  private let originX: Int
  private let originY: Int

  @inline(__always) init(_ image: Image, weights: Int, isVertical: Bool, in region: Region) {
    self.image = image
    self.weights = region.tile.records.blurWeights + weights
    self.isVertical = isVertical
    scratch = region.tile.scratch
    originX = TexelPosition(unscaled: region.fill.pointee.u, pixel: 0).texel
    originY = TexelPosition(unscaled: region.fill.pointee.v, pixel: 0).texel
  }

  @inline(__always) func row(_ row: Int, from column: Int, groups: Int) -> BufferedRow {
    if isVertical {
      blurColumns(column: originX + column, row: originY + row, groups: groups)
    } else {
      blurRow(column: originX + column, row: originY + row, groups: groups)
    }
    return BufferedRow(buffer: scratch.painted)
  }

  @inline(never) private func blurColumns(column: Int, row: Int, groups: Int) {
    let image = image
    convolve(groups: groups) { image.address(column: column, row: min(max(row + $0, 0), Int(image.height) - 1)) }
  }

  @inline(never) private func blurRow(column: Int, row: Int, groups: Int) {
    let reach = Sampler.blurReach
    let end = groups * groupWidth + reach
    var center = image.address(column: column, row: row)
    if column < reach || column + end > Int(image.width) {
      // The texels at the texture's edges are repeated in a copy.
      let inside = max(-reach, -column)..<min(end, Int(image.width) - column)
      let copy = scratch.texels + reach
      (copy + inside.lowerBound).update(from: center + inside.lowerBound, count: inside.upperBound - inside.lowerBound)
      for index in -reach..<inside.lowerBound { copy[index] = center[inside.lowerBound] }
      for index in inside.upperBound..<end { copy[index] = center[inside.upperBound - 1] }
      center = copy
    }
    convolve(groups: groups) { center + $0 }
  }

  /// `texels` gives those at some distance from the ones under the row.
  @inline(__always) private func convolve(groups: Int, texels: (Int) -> UnsafeMutablePointer<UInt32>) {
    let buffer = scratch.painted
    let lowBytes = Shorts(all: 0xff)
    let center = Groups(texels(0))
    let centerWeight = Shorts(all: weights[0])
    for group in 0..<groups { buffer[group] = Pixels(packed: center[group]).part(centerWeight) }
    for distance in 1..<Sampler.blurReach + 1 where weights[distance] > 0 {
      let before = Groups(texels(-distance))
      let after = Groups(texels(distance))
      let weight = Shorts(all: weights[distance])
      for group in 0..<groups {
        let mean = Pixels(
          blueRed: ((before[group] & lowBytes) &+ (after[group] & lowBytes)) << 7,
          greenAlpha: ((before[group] >> 8) &+ (after[group] >> 8)) << 7)
        buffer[group] = buffer[group] + mean.part(weight)
      }
    }
  }
}
