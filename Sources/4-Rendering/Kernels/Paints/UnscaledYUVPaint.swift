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
}

/// A row that lies between two rows of a plane.
struct MixedRows {
  let above: Groups
  let below: Groups
  /// That of the lower one.
  let share: Shorts

  @inline(__always) subscript(group: Int) -> Shorts { above[group].mixed(with: below[group], share: share) }
}
