import KernelRecords

// Particles. Each column of groups is drawn from top to bottom, since most particles are only one or two groups wide.
extension Tile {
  @inline(never) func drawUnscaledSprite(_ sprite: SpriteQuad, in part: Area) {
    let sheet = records.spriteSheets + Int(sprite.sheet)
    let image = sheet.pointee.image
    let isAdditive = sheet.pointee.isAdditive
    let u = TexelPosition(unscaled: sprite.u, pixel: part.minX)
    let v = TexelPosition(unscaled: sprite.v, pixel: part.minY)
    let shares = Pixels(sprite.color).shares
    var skipped = 0
    while skipped < part.width {
      let color = shares.masked(by: Ints(maskOfFirst: part.width - skipped))
      var texels = image.address(column: u.texel + skipped, row: v.texel)
      var address = address(column: part.minX + skipped, row: part.minY)
      var above = Pixels(between: Groups(texels)[0], Groups(texels + 1)[0], weight: u.weight)
      for _ in 0..<part.height {
        texels += Int(image.stride)
        let below = Pixels(between: Groups(texels)[0], Groups(texels + 1)[0], weight: u.weight)
        blend(above.mixed(with: below, share: v.share).scaled(by: color), into: address, isAdditive: isAdditive)
        above = below
        address += Scratch.rowLength
      }
      skipped += groupWidth
    }
  }

  @inline(never) func drawSprite(_ sprite: SpriteQuad, in part: Area) {
    let sheet = records.spriteSheets[Int(sprite.sheet)]
    let shares = Pixels(sprite.color).shares
    let taps = scratch.taps
    let masks = scratch.coverage
    var column = part.minX
    while column < part.maxX {
      let columns = Floats(columnsFrom: column)
      let inPart = Ints(maskOfFirst: part.maxX - column)
      for index in 0..<part.height {
        let u = sprite.u.values(at: columns, row: Float(part.minY + index))
        let v = sprite.v.values(at: columns, row: Float(part.minY + index))
        let isAcross = Floats(all: sheet.low.x).isLess(than: u) & u.isLess(than: Floats(all: sheet.high.x))
        let isDown = Floats(all: sheet.low.y).isLess(than: v) & v.isLess(than: Floats(all: sheet.high.y))
        masks[index] = (inPart & isAcross & isDown).asShorts
        taps.aim(index, u: u, v: v, in: sheet.image)
      }
      for index in 0..<part.height {
        let pixels = taps.bilinear(index, in: sheet.image).scaled(by: shares).masked(by: masks[index].asInts)
        blend(pixels, into: address(column: column, row: part.minY + index), isAdditive: sheet.isAdditive)
      }
      column += groupWidth
    }
  }

  @inline(__always) private func blend(_ pixels: Pixels, into address: UnsafeMutablePointer<UInt32>, isAdditive: Bool) {
    let target = Groups(address)[0]
    Groups(address)[0] = isAdditive ? (pixels + Pixels(packed: target)).packed() : pixels.over(packed: target)
  }
}

extension Pixels {
  /// Transparent where the mask is not set.
  @inline(__always) func masked(by mask: Ints) -> Pixels {
    Pixels(blueRed: blueRed & mask.asShorts, greenAlpha: greenAlpha & mask.asShorts)
  }
}
