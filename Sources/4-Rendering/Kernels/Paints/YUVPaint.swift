import CSIMD
import KernelRecords

/// A YUV picture. Luma and chroma are interpolated apart, and converted as the row is painted.
struct YUVPaint: RowPaint {
  /// The rows of a plane that its two buffers hold, resampled along the row.
  private struct RowCache {
    var even = -1
    var odd = -1

    /// False if the buffer holds that row already.
    @inline(__always) mutating func take(_ row: Int) -> Bool {
      guard row != even, row != odd else { return false }
      if row & 1 == 0 { even = row } else { odd = row }
      return true
    }
  }

  /// So many rows ahead are fetched, as for textures.
  @inline(__always) private static var rowsAhead: Int { 4 }

  /// Single precision holds whole numbers up to this exactly.
  @inline(__always) private static var largestWhole: Float { 0x1p23 }

  private let sampler: YUVSampler
  private let fill: UnsafePointer<Fill>
  private let scratch: Scratch
  private let area: Area
  private let isSeparable: Bool
  /// The texel of the region's first column, if each pixel lies on one texel of luma.
  private var firstTexel: Int?
  private var lumaRows = RowCache()
  private var chromaRows = RowCache()

  @inline(__always) init(_ index: Int32, in region: Region) {
    let stored = region.tile.records.yuvSamplers[Int(index)]
    sampler = stored.turn == .none ? stored : stored.upright(for: region)
    fill = region.fill
    scratch = region.tile.scratch
    area = region.area
    isSeparable = if case .bilinear = sampler.filter { false } else { true }
    guard isSeparable else { return }
    // The rows may run upward, as they do in half of all turned pictures.
    let texel = Float(1 << Fill.subtexelBits)
    if fill.pointee.u.perColumn == texel, abs(fill.pointee.v.perRow) == texel,
      max(abs(fill.pointee.u.atOrigin), abs(fill.pointee.v.atOrigin)) < Self.largestWhole,
      case let u = TexelPosition(unscaled: fill.pointee.u, pixel: area.minX),
      u.fraction == 0, TexelPosition(unscaled: fill.pointee.v, pixel: 0).fraction == 0, u.texel >= 0,
      u.texel + area.width <= Int(sampler.luma.width)
    {
      firstTexel = u.texel
      return
    }
    for group in 0..<area.groups {
      let u = fill.pointee.u.values(at: Floats(columnsFrom: area.minX + group * groupWidth), row: 0)
      scratch.taps.aim(group, u: u, in: sampler.luma)
      scratch.chromaTaps.aim(group, u: YUVSampler.inChroma(u), in: sampler.chroma)
    }
  }

  @inline(__always) mutating func row(_ row: Int, from column: Int, groups: Int) -> BufferedRow {
    if isSeparable {
      paintSeparable(row: row, from: column, groups: groups)
    } else {
      paintTransformed(row: row, from: column, groups: groups)
    }
    return BufferedRow(buffer: scratch.painted)
  }

  /// Whether `unscaledRow` can be used.
  @inline(__always) var isUnscaled: Bool { firstTexel != nil }

  @inline(__always) mutating func unscaledRow(_ row: Int, from column: Int, groups: Int) -> UnscaledYUVRow {
    let v = fill.pointee.v.value(atRow: Float(row))
    let texel = (firstTexel ?? 0) + column - area.minX
    let luma = sampler.luma.row(TexelPosition(v, within: sampler.luma.height).texel) + texel
    Self.prefetch(groups * groupWidth, from: luma + Self.rowsAhead * Int(sampler.luma.stride))
    return UnscaledYUVRow(conversion: sampler.conversion, luma: luma, chroma: chroma(at: v, from: column))
  }

  @inline(never) private mutating func paintSeparable(row: Int, from column: Int, groups: Int) {
    let buffer = scratch.painted
    guard !isUnscaled else {
      let pixels = unscaledRow(row, from: column, groups: groups)
      for group in 0..<groups { buffer[group] = pixels[group] }
      return
    }
    // A copy, which the loop's stores cannot be taken to change.
    let conversion = sampler.conversion
    let v = fill.pointee.v.value(atRow: Float(row))
    let chroma = chroma(at: v, from: column)
    let position = TexelPosition(v, within: sampler.luma.height)
    let skipped = column - area.minX
    let above = Groups(resampledLuma(position.texel) + skipped)
    let below = position.fraction == 0 ? above : Groups(resampledLuma(position.texel + 1) + skipped)
    let luma = MixedRows(above: above, below: below, share: position.share)
    for group in 0..<groups { buffer[group] = conversion.pixels(luma: luma[group], chroma: chroma[group]) }
  }

  @inline(__always) private mutating func chroma(at v: Float, from column: Int) -> MixedRows {
    let position = TexelPosition(YUVSampler.inChroma(v), within: sampler.chroma.height)
    let skipped = column - area.minX + (firstTexel ?? 0) & 1
    let above = Groups(resampledChroma(position.texel) + skipped)
    let below = position.fraction == 0 ? above : Groups(resampledChroma(position.texel + 1) + skipped)
    return MixedRows(above: above, below: below, share: position.share)
  }

  @inline(__always) private mutating func resampledLuma(_ row: Int) -> UnsafeMutablePointer<UInt32> {
    let target = scratch.buffer(forTexelRow: row).start
    guard lumaRows.take(row) else { return target }
    let (texels, taps) = (sampler.luma.row(row), scratch.taps)
    let ahead = sampler.luma.row(row + Self.rowsAhead)
    for group in 0..<area.groups {
      lamina_prefetch(ahead + taps.firstIndex(group))
      Groups(target)[group] = taps.luma(group, in: texels)
    }
    return target
  }

  @inline(__always) private mutating func resampledChroma(_ row: Int) -> UnsafeMutablePointer<UInt32> {
    // Each buffer has room for two vectors a group, and luma takes the first.
    let target = scratch.buffer(forTexelRow: row).start + Scratch.rowLength
    if chromaRows.take(row) { resampleChroma(row, into: Groups(target)) }
    return target
  }

  @inline(never) private func resampleChroma(_ row: Int, into target: Groups) {
    let sampler = sampler
    let taps = scratch.chromaTaps
    let first = firstTexel.map { $0 >> 1 } ?? taps.firstIndex(0)
    if let cr = sampler.cr {
      Self.prefetch(area.width / 2, from: sampler.chroma.row(row + Self.rowsAhead / 2) + first)
      Self.prefetch(area.width / 2, from: cr.row(row + Self.rowsAhead / 2) + first)
    } else {
      Self.prefetch(area.width, from: sampler.chroma.row(row + Self.rowsAhead / 2, bytesPerTexel: 2) + 2 * first)
    }
    if let firstTexel {
      let groups = groupCount(forWidth: area.width + firstTexel & 1)
      sampler.enlargeChroma(row: row, from: firstTexel & ~1, groups: groups, into: target, spare: scratch.texels)
    } else if let cr = sampler.cr {
      let (blue, red) = (sampler.chroma.row(row), cr.row(row))
      for group in 0..<area.groups { target[group] = taps.chroma(group, cb: blue, cr: red, others: taps) }
    } else {
      let texels = sampler.chroma.row(row, bytesPerTexel: 2)
      for group in 0..<area.groups { target[group] = taps.chroma(group, in: texels) }
    }
  }

  @inline(never) private func paintTransformed(row: Int, from column: Int, groups: Int) {
    let fill = fill.pointee
    let sampler = sampler
    let (taps, chromaTaps, crTaps) = (scratch.taps, scratch.chromaTaps, scratch.crTaps)
    let buffer = scratch.painted
    for group in 0..<groups {
      let (u, v) = fill.coordinates(column: column + group * groupWidth, row: row)
      taps.aim(group, u: u, v: v, in: sampler.luma)
      chromaTaps.aim(group, u: YUVSampler.inChroma(u), v: YUVSampler.inChroma(v), in: sampler.chroma)
      if let cr = sampler.cr { crTaps.aim(group, u: YUVSampler.inChroma(u), v: YUVSampler.inChroma(v), in: cr) }
    }
    @inline(__always) func chroma(_ group: Int, row: Int) -> Shorts {
      guard let cr = sampler.cr else { return chromaTaps.chroma(group, in: sampler.chroma.row(row, bytesPerTexel: 2)) }
      return chromaTaps.chroma(group, cb: sampler.chroma.row(row), cr: cr.row(row), others: crTaps)
    }
    for group in 0..<groups {
      let above = taps.luma(group, in: sampler.luma.row(0))
      buffer[group] = sampler.conversion.pixels(
        luma: above.mixed(with: taps.luma(group, in: sampler.luma.row(1)), share: taps.shares[group]),
        chroma: chroma(group, row: 0).mixed(with: chroma(group, row: 1), share: chromaTaps.shares[group]))
    }
  }

  @inline(__always) private static func prefetch(_ byteCount: Int, from start: UnsafeRawPointer) {
    let lineSize = 64
    for line in 0..<byteCount / lineSize + 1 { lamina_prefetch(start + line * lineSize) }
  }
}
