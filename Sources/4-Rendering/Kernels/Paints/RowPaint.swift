import KernelRecords

/// Makes a fill's pixels, one row of a region at a time.
protocol RowPaint {
  associatedtype Row: PixelRow

  /// The result is valid until the next call.
  mutating func row(_ row: Int, from column: Int, groups: Int) -> Row
}

/// Pixels that cost little to read.
protocol PixelRow {
  subscript(group: Int) -> Pixels { get }
  /// What is added to each group before it is packed.
  var rounding: Shorts { get }
  func packed(_ group: Int) -> Shorts
  func pack(into target: Groups, from start: Int, to end: Int)
}

extension PixelRow {
  @inline(__always) var rounding: Shorts { Pixels.plainRounding }
  @inline(__always) func packed(_ group: Int) -> Shorts { self[group].packed(rounding: rounding) }

  @inline(__always) func pack(into target: Groups, from start: Int, to end: Int) {
    for group in start..<end { target[group] = packed(group) }
  }
}

/// Every group is the same.
struct UniformRow: PixelRow {
  let pixels: Pixels
  var rounding: Shorts = Pixels.plainRounding

  @inline(__always) subscript(group: Int) -> Pixels { pixels }
}

/// Pixels in scratch memory.
struct BufferedRow: PixelRow {
  let buffer: PixelBuffer
  var rounding: Shorts = Pixels.plainRounding

  @inline(__always) subscript(group: Int) -> Pixels { buffer[group] }
}

struct SolidPaint: RowPaint {
  let color: Pixels

  @inline(__always) func row(_ row: Int, from column: Int, groups: Int) -> UniformRow { UniformRow(pixels: color) }
}

extension Tile {
  /// Picks the cheapest paint that gives the fill's pixels.
  @inline(never) func draw(_ region: Region) {
    let fill = region.fill
    guard fill.pointee.filter.end == fill.pointee.filter.start else { return drawFiltered(region) }
    switch fill.pointee.shading {
    case .solid: region.draw(with: SolidPaint(color: Pixels(fill.pointee.color)), isColored: true)
    case .gradient(let gradient):
      let ramp = Ramp(gradient, in: region)
      if ramp.isSameAlongRows {
        region.draw(with: VerticalGradientPaint(ramp: ramp))
      } else {
        region.draw(with: GradientPaint(ramp: ramp, in: region))
      }
    case .texture(let sampler): draw(region, sampler: sampler)
    case .yuv(let index):
      let paint = YUVPaint(index, in: region)
      if paint.isUnscaled { region.draw(with: UnscaledYUVPaint(paint: paint)) } else { region.draw(with: paint) }
    }
  }

  /// The filter costs more than the cheapest paints save, so this makes do with the general ones.
  @inline(never) private func drawFiltered(_ region: Region) {
    @inline(__always) func draw(_ paint: some RowPaint) {
      region.draw(with: FilteredPaint(paint, in: region), isColored: true)
    }
    switch region.fill.pointee.shading {
    case .solid: break
    case .gradient(let gradient): draw(GradientPaint(ramp: Ramp(gradient, in: region), in: region))
    case .yuv(let index): draw(YUVPaint(index, in: region))
    case .texture(let sampler):
      switch sampler.filter {
      case .unscaled, .separable:
        draw(RecoloredPaint(SeparablePaint(sampler, in: region), by: sampler.recoloring, in: region))
      default: draw(RecoloredPaint(TransformedPaint(sampler, in: region), by: sampler.recoloring, in: region))
      }
    }
  }

  @inline(__always) private func draw(_ region: Region, sampler: Sampler) {
    switch (sampler.filter, sampler.recoloring) {
    case (.blur(let weights, let isVertical), _):
      region.draw(with: BlurPaint(sampler.image, weights: Int(weights), isVertical: isVertical, in: region))
    case (.unscaled, .none):
      if let paint = AlignedPaint(sampler.image, ignoresAlpha: false, in: region) {
        region.draw(with: paint)
      } else {
        region.draw(with: SeparablePaint(sampler, in: region))
      }
    case (.unscaled, .ignoringAlpha):
      if let paint = AlignedPaint(sampler.image, ignoresAlpha: true, in: region) {
        region.draw(with: paint)
      } else {
        region.draw(with: RecoloredPaint(SeparablePaint(sampler, in: region), by: sampler.recoloring, in: region))
      }
    case (.separable, .none): region.draw(with: SeparablePaint(sampler, in: region))
    case (.unscaled, _), (.separable, _):
      region.draw(with: RecoloredPaint(SeparablePaint(sampler, in: region), by: sampler.recoloring, in: region))
    case (_, .none): region.draw(with: TransformedPaint(sampler, in: region))
    default:
      region.draw(with: RecoloredPaint(TransformedPaint(sampler, in: region), by: sampler.recoloring, in: region))
    }
  }
}

extension Fill {
  /// The coordinates of a group's pixels.
  @inline(__always) func coordinates(column: Int, row: Int) -> (u: Floats, v: Floats) {
    let columns = Floats(columnsFrom: column)
    let flat = (u: u.values(at: columns, row: Float(row)), v: v.values(at: columns, row: Float(row)))
    guard hasPerspective else { return flat }
    let scale = Floats(all: 1) / weight.values(at: columns, row: Float(row))
    return (flat.u * scale, flat.v * scale)
  }
}
