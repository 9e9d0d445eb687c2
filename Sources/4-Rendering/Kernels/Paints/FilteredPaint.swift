import KernelRecords

/// Any paint, multiplied by its fill's colour and then filtered.
struct FilteredPaint<Base: RowPaint>: RowPaint {
  private var base: Base
  private let factors: Pixels
  private let filter: RowFilter
  private let buffer: PixelBuffer

  @inline(__always) init(_ base: Base, in region: Region) {
    self.base = base
    factors = Pixels(region.fill.pointee.color).shares
    filter = RowFilter(in: region)
    buffer = region.tile.scratch.filtered
  }

  @inline(__always) mutating func row(_ row: Int, from column: Int, groups: Int) -> BufferedRow {
    let source = base.row(row, from: column, groups: groups)
    for group in 0..<groups { buffer[group] = source[group].scaled(by: factors) }
    filter.apply(to: buffer, groups: groups)
    return BufferedRow(buffer: buffer, rounding: source.rounding)
  }
}

/// Works on premultiplied colours as they are, by scaling each offset with alpha.
private struct RowFilter {
  private let rows: UnsafePointer<SIMD4<Float>>
  private let rowCount: Int

  @inline(__always) init(in region: Region) {
    let run = region.fill.pointee.filter
    rows = region.tile.records.filterRows + Int(run.start)
    rowCount = Int(run.end - run.start)
  }

  @inline(never) func apply(to buffer: PixelBuffer, groups: Int) {
    guard rowCount > 1 else {
      let (row, full) = (rows[0], Floats(all: Float(FixedColor.full)))
      for group in 0..<groups {
        var channels = Channels(buffer[group])
        channels.alpha = full
        let opacity = Shorts(perPixel: channels.weighted(by: row))
        buffer[group] = Pixels(blueRed: opacity, greenAlpha: opacity)
      }
      return
    }
    for matrix in 0..<rowCount / 3 {
      let (red, green, blue) = (rows[3 * matrix], rows[3 * matrix + 1], rows[3 * matrix + 2])
      for group in 0..<groups {
        let pixels = buffer[group]
        let channels = Channels(pixels)
        buffer[group] = Pixels(
          blueRed: (channels.weighted(by: blue) | (channels.weighted(by: red) << 16)).asShorts,
          greenAlpha: (channels.weighted(by: green) | (pixels.greenAlpha.asInts & .highHalves)).asShorts)
      }
    }
  }
}

/// A group of pixels as numbers that count to `FixedColor.full`.
private struct Channels {
  let red: Floats
  let green: Floats
  let blue: Floats
  var alpha: Floats

  @inline(__always) init(_ pixels: Pixels) {
    red = Floats(converting: (pixels.blueRed.asInts >> 16) & .lowHalves)
    green = Floats(converting: pixels.greenAlpha.asInts & .lowHalves)
    blue = Floats(converting: pixels.blueRed.asInts & .lowHalves)
    alpha = Floats(converting: (pixels.greenAlpha.asInts >> 16) & .lowHalves)
  }

  /// Clamped from 0 to alpha.
  @inline(__always) func weighted(by row: SIMD4<Float>) -> Ints {
    let colors: Floats = red * row.x + green * row.y + blue * row.z
    return minimum((colors + alpha * row.w).positivePart, alpha).truncated
  }
}
