import KernelRecords

/// Combines a range of groups of a painted row with the tile.
struct Blender {
  /// The shares that the paint's channels are multiplied by.
  let factors: Pixels
  let blending: Fill.Blending
  /// Whether those are all 1.
  let isUnscaled: Bool
  /// Whether the paint, where it is unscaled and covers a pixel whole, leaves nothing of the tile.
  let hidesTarget: Bool

  @inline(__always) func colored(_ source: some PixelRow, at group: Int) -> Pixels { source[group].scaled(by: factors) }

  @inline(__always) func blend(_ source: some PixelRow, into target: Groups, from start: Int, to end: Int) {
    if isUnscaled, hidesTarget {
      source.pack(into: target, from: start, to: end)
    } else if isUnscaled, blending == .normal {
      for group in start..<end { target[group] = source[group].over(packed: target[group], rounding: source.rounding) }
    } else {
      blend(into: target, from: start, to: end, rounding: source.rounding) { colored(source, at: $0) }
    }
  }

  @inline(__always) func blend(
    _ source: some PixelRow, coverage: Groups, into target: Groups, from start: Int, to end: Int
  ) {
    blend(into: target, from: start, to: end, rounding: source.rounding) {
      colored(source, at: $0).scaled(by: coverage[$0])
    }
  }

  /// The usual blending has a loop of its own.
  @inline(__always) private func blend(
    into target: Groups, from start: Int, to end: Int, rounding: Shorts, pixels: (Int) -> Pixels
  ) {
    if blending == .normal {
      for group in start..<end {
        target[group] = pixels(group).over(packed: target[group], rounding: rounding)
      }
    } else {
      for group in start..<end {
        target[group] = pixels(group).blended(with: Pixels(packed: target[group]), by: blending).packed(
          rounding: rounding)
      }
    }
  }
}
