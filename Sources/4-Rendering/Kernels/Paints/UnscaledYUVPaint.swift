import CSIMD
import KernelRecords

/// A YUV picture at its own size, as full-screen video mostly is. Its pixels go to the tile with no buffer between.
struct UnscaledYUVPaint: RowPaint {
  var paint: YUVPaint

  @inline(__always) mutating func row(_ row: Int, from column: Int, groups: Int) -> UnscaledYUVRow {
    paint.unscaledRow(row, from: column, groups: groups)
  }
}

struct UnscaledYUVRow: PixelRow {
  let conversion: YUVConversion
  let luma: UnsafeRawPointer
  let chroma: MixedRows

  @inline(__always) subscript(group: Int) -> Pixels {
    conversion.pixels(luma: YUVSampler.luma(group, from: luma), chroma: chroma[group])
  }

  /// Gives the same bytes as `packed`, with fewer instructions. It converts two groups at a time, the first in the low
  /// half of each pair of numbers and the second in the high half, so that no channel is computed twice.
  @inline(__always) func pack(into target: Groups, from start: Int, to end: Int) {
    @inline(__always) func lows(_ a: Ints, _ b: Ints) -> Shorts { ((a & .lowHalves) | (b << 16)).asShorts }
    @inline(__always) func highs(_ a: Ints, _ b: Ints) -> Shorts {
      (((a >> 16) & .lowHalves) | (b & .highHalves)).asShorts
    }
    var group = start
    while group + 1 < end {
      let bytes = luma + group * groupWidth
      let lumas = (lamina_widen_eight(bytes) | (lamina_widen_eight(bytes + groupWidth) << 16)).asShorts << 8
      let (first, second) = (chroma[group].asInts, chroma[group + 1].asInts)
      let (blueGreen, redAlpha) = conversion.bytes(luma: lumas, cb: lows(first, second), cr: highs(first, second))
      target[group] = lows(blueGreen.asInts, redAlpha.asInts)
      target[group + 1] = highs(blueGreen.asInts, redAlpha.asInts)
      group += 2
    }
    if group < end { target[group] = packed(group) }
  }
}

/// A row that lies between two rows of a plane.
struct MixedRows {
  let above: Groups
  let below: Groups
  /// That of the lower one.
  let share: Shorts

  @inline(__always) subscript(group: Int) -> Shorts { above[group].mixed(with: below[group], share: share) }
}
