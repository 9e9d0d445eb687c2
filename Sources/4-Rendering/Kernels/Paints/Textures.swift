import CSIMD
import KernelRecords

/// A tile reads a short stretch of each row of a texture, which a processor does not foresee. So kernels fetch the
/// texels for the row that is this far ahead.
@inline(__always) private var rowsAhead: Int { 3 }

extension Image {
  /// The texels need not exist.
  @inline(__always) fileprivate func prefetch(columns count: Int, from column: Int, row: Int) {
    let texelsPerCacheLine = 16
    let start = address(column: column, row: row)
    for line in 0..<count / texelsPerCacheLine + 1 { lamina_prefetch(start + line * texelsPerCacheLine) }
  }
}

/// A texture whose texels lie exactly on the pixels.
struct AlignedPaint: RowPaint {
  struct Row: PixelRow {
    let texels: Groups
    let setBits: Shorts

    @inline(__always) subscript(group: Int) -> Pixels { Pixels(packed: packed(group)) }
    @inline(__always) func packed(_ group: Int) -> Shorts { texels[group] | setBits }
  }

  private let image: Image
  /// The texel of the target's first pixel.
  private let originX: Int
  private let originY: Int
  /// Those of alpha, if that is ignored.
  private let setBits: Shorts

  /// Nil if the texels lie between the pixels, or the region reaches beyond the texture.
  @inline(__always) init?(_ image: Image, ignoresAlpha: Bool, in region: Region) {
    let u = TexelPosition(unscaled: region.fill.pointee.u, pixel: 0)
    let v = TexelPosition(unscaled: region.fill.pointee.v, pixel: 0)
    let area = region.area
    guard u.fraction == 0, v.fraction == 0, u.texel + area.minX >= 0, v.texel + area.minY >= 0,
      u.texel + area.maxX <= Int(image.width), v.texel + area.maxY <= Int(image.height)
    else { return nil }
    self.image = image
    originX = u.texel
    originY = v.texel
    setBits = Shorts(allPairs: ignoresAlpha ? 0xff00_0000 : 0)
  }

  @inline(__always) func row(_ row: Int, from column: Int, groups: Int) -> Row {
    image.prefetch(columns: groups * groupWidth, from: originX + column, row: originY + row + rowsAhead)
    return Row(texels: Groups(image.address(column: originX + column, row: originY + row)), setBits: setBits)
  }
}

/// A texture that is only shifted and scaled. Each of its rows is resampled once, and then mixed with the next.
struct SeparablePaint: RowPaint {
  struct Row: PixelRow {
    let above: PixelBuffer
    let below: PixelBuffer
    let share: Shorts

    @inline(__always) subscript(group: Int) -> Pixels { above[group].mixed(with: below[group], share: share) }
  }

  private let image: Image
  private let scratch: Scratch
  private let v: Linear
  private let firstColumn: Int
  private let groups: Int
  /// Where the first pixel lies, if the others read the texels that follow it.
  private var consecutive: TexelPosition?
  /// The rows of the texture that the two buffers hold.
  private var evenRow = -1
  private var oddRow = -1

  @inline(__always) init(_ sampler: Sampler, in region: Region) {
    image = sampler.image
    scratch = region.tile.scratch
    v = region.fill.pointee.v
    firstColumn = region.area.minX
    groups = region.area.groups
    let u = region.fill.pointee.u
    if case .unscaled = sampler.filter, case let first = TexelPosition(unscaled: u, pixel: firstColumn),
      first.texel >= 0, first.texel + region.area.width < Int(image.width)
    {
      consecutive = first
      return
    }
    for group in 0..<groups {
      scratch.taps.aim(group, u: u.values(at: Floats(columnsFrom: firstColumn + group * groupWidth), row: 0), in: image)
    }
  }

  @inline(__always) mutating func row(_ row: Int, from column: Int, groups: Int) -> Row {
    let position = TexelPosition(v.value(atRow: Float(row)), within: image.height)
    let above = resampled(position.texel)
    let below = position.fraction == 0 ? above : resampled(position.texel + 1)
    let skipped = column - firstColumn
    return Row(above: above.skipping(pixels: skipped), below: below.skipping(pixels: skipped), share: position.share)
  }

  @inline(__always) private mutating func resampled(_ row: Int) -> PixelBuffer {
    let buffer = scratch.buffer(forTexelRow: row)
    guard row != evenRow, row != oddRow else { return buffer }
    if row & 1 == 0 { evenRow = row } else { oddRow = row }
    if let consecutive {
      let texels = image.address(column: consecutive.texel, row: row)
      image.prefetch(columns: groups * groupWidth, from: consecutive.texel, row: row + rowsAhead)
      for group in 0..<groups {
        buffer[group] = Pixels(between: Groups(texels)[group], Groups(texels + 1)[group], weight: consecutive.weight)
      }
    } else {
      let texels = image.address(column: 0, row: row)
      let ahead = image.address(column: 0, row: row + rowsAhead)
      for group in 0..<groups {
        lamina_prefetch(ahead + scratch.taps.firstIndex(group))
        buffer[group] = scratch.taps.linear(group, in: texels)
      }
    }
    return buffer
  }
}

/// A texture under any transform.
struct TransformedPaint: RowPaint {
  private let image: Image
  private let isNearest: Bool
  private let fill: UnsafePointer<Fill>
  private let scratch: Scratch
  /// From a pixel's texel to that of the pixel `rowsAhead` below it, in the middle of the region.
  private let stepAhead: Int

  @inline(__always) init(_ sampler: Sampler, in region: Region) {
    image = sampler.image
    isNearest = if case .nearest = sampler.filter { true } else { false }
    fill = region.fill
    scratch = region.tile.scratch
    let area = region.area
    for group in 0..<2 {
      let row = (area.minY + area.maxY) / 2 + group * rowsAhead
      let (u, v) = fill.pointee.coordinates(column: (area.minX + area.maxX) / 2, row: row)
      scratch.taps.aim(group, u: u, v: v, in: image)
    }
    stepAhead = scratch.taps.firstIndex(1) - scratch.taps.firstIndex(0) + Int(image.stride)
  }

  @inline(__always) func row(_ row: Int, from column: Int, groups: Int) -> BufferedRow {
    paint(row: row, from: column, groups: groups)
    return BufferedRow(buffer: scratch.painted)
  }

  @inline(never) private func paint(row: Int, from column: Int, groups: Int) {
    // Copies, which the loops' stores cannot be taken to change.
    let fill = fill.pointee
    let image = image
    let isNearest = isNearest
    let taps = scratch.taps
    let buffer = scratch.painted
    for group in 0..<groups {
      let (u, v) = fill.coordinates(column: column + group * groupWidth, row: row)
      taps.aim(group, u: u, v: v, in: image)
    }
    let ahead = image.pixels + stepAhead
    for group in 0..<groups {
      lamina_prefetch(ahead + taps.firstIndex(group))
      buffer[group] = isNearest ? taps.nearest(group, in: image) : taps.bilinear(group, in: image)
    }
  }
}
