import KernelRecords

/// Evaluates a gradient.
struct Ramp {
  private let gradient: Gradient
  private let fill: UnsafePointer<Fill>
  private let steps: UnsafePointer<Gradient.Step>
  private let ditherPhase: SIMD2<Int32>

  @inline(__always) init(_ gradient: Gradient, in region: Region) {
    self.gradient = gradient
    fill = region.fill
    steps = region.tile.records.gradientSteps
    ditherPhase = region.tile.job.pointee.ditherPhase
  }

  @inline(__always) var isSameAlongRows: Bool { isLinear && fill.pointee.u.perColumn == 0 }
  @inline(__always) var isSameAlongColumns: Bool { isLinear && fill.pointee.u.perRow == 0 }
  @inline(__always) private var isLinear: Bool { gradient.shape == .axial && !fill.pointee.hasPerspective }
  @inline(__always) private var isWhole: Bool { gradient.lowerBound == -.infinity && gradient.upperBound == .infinity }

  @inline(__always) func dither(column: Int, row: Int) -> Shorts {
    ditherThresholds(column: column + Int(ditherPhase.x), row: row + Int(ditherPhase.y))
  }

  @inline(__always) func pixels(column: Int, row: Int) -> Pixels {
    let (u, v) = fill.pointee.coordinates(column: column, row: row)
    switch gradient.shape {
    case .axial: return pixels(at: u)
    case .radial: return pixels(at: (u * u + v * v).root - u * gradient.eccentricity)
    case .conic:
      guard isWhole else { return pixels(at: .turns(x: u, y: v)) }
      // The coordinates are in pixels. One on the seam mixes the last colour with the first.
      let isOnSeam = Floats(all: 0).isLess(than: u) & v.absolute.isLess(than: Floats(all: 0.5))
      let color = pixels(at: select(isOnSeam, Floats(all: 1), else: .turns(x: u, y: v)))
      return color.mixed(with: Pixels(gradient.start), share: (v + 0.5).share & isOnSeam.asShorts)
    }
  }

  @inline(__always) private func pixels(at location: Floats) -> Pixels {
    var color = Pixels(gradient.start)
    for index in Int(gradient.steps.start)..<Int(gradient.steps.end) {
      let step = steps[index]
      let share = ((location - step.location) * step.steepness).share
      color = color + Pixels(step.rise).part(share) - Pixels(step.fall).part(share)
    }
    guard !isWhole else { return color }
    let isBefore = location.isLess(than: Floats(all: gradient.lowerBound))
    return color.masked(by: isBefore.asShorts.inverted.asInts & location.isLess(than: Floats(all: gradient.upperBound)))
  }
}

struct VerticalGradientPaint: RowPaint {
  let ramp: Ramp

  @inline(__always) func row(_ row: Int, from column: Int, groups: Int) -> UniformRow {
    UniformRow(pixels: ramp.pixels(column: column, row: row), rounding: ramp.dither(column: column, row: row))
  }
}

struct GradientPaint: RowPaint {
  private let ramp: Ramp
  private let buffer: PixelBuffer
  private let firstColumn: Int

  @inline(__always) init(ramp: Ramp, in region: Region) {
    self.ramp = ramp
    buffer = region.tile.scratch.painted
    firstColumn = region.area.minX
    if ramp.isSameAlongColumns { paint(row: region.area.minY, from: firstColumn, groups: region.area.groups) }
  }

  @inline(__always) func row(_ row: Int, from column: Int, groups: Int) -> BufferedRow {
    let rounding = ramp.dither(column: column, row: row)
    if ramp.isSameAlongColumns {
      return BufferedRow(buffer: buffer.skipping(pixels: column - firstColumn), rounding: rounding)
    }
    paint(row: row, from: column, groups: groups)
    return BufferedRow(buffer: buffer, rounding: rounding)
  }

  @inline(never) private func paint(row: Int, from column: Int, groups: Int) {
    for group in 0..<groups { buffer[group] = ramp.pixels(column: column + group * groupWidth, row: row) }
  }
}
