import Geometry
import Layers
import Rasters
import Stage

extension Painter {
  func paintParticles(of node: Node, in outer: Context) {
    guard let pools = node.particles?.pools else { return }
    let mode: RenderMode = node.shown.choice(.renderMode)
    let first: Int = list.sprites.count
    for pool in pools.indices { Sprites.append(of: node, pool: pool, to: &list.sprites) }
    if mode == .backToFront || mode == .oldestLast || (mode == .oldestFirst && pools.count > 1) {
      list.sprites.heapSort(from: first) { $0.rank < $1.rank }
    }

    if node.drawn.lastPictures.cellImages.count != pools.count {
      node.drawn.lastPictures.cellImages = Array(repeating: nil, count: pools.count)
    }

    var context = outer
    context.isMoving = true
    context.blending = mode == .additive ? .add : outer.blending
    if let covered = list.clips[Int(outer.clip)].narrowed(to: outer.toTarget.bounds(of: node.drawn.bodyExtent)) {
      context.clip = list.add(covered)
    }
    var start = first
    while start < list.sprites.count, budget.stepsLeft > 0 {
      let pool = list.sprites[start].pool
      let end = (pools.count > 1 ? list.sprites[start...].firstIndex { $0.pool != pool } : nil) ?? list.sprites.count
      paint(start..<end, of: node.shown.cell(at: pools[Int(pool)].address), pool: Int(pool), of: node, in: context)
      budget.stepsLeft -= 1 + (end - start) / 2
      start = end
    }
  }

  private func paint(_ sprites: Range<Int>, of cell: LayerValues, pool: Int, of node: Node, in context: Context) {
    let picture = cell.spriteImage
    let wanted = SpriteImage(picture, cell: cell)
    guard !wanted.size.isEmpty else { return }
    let quad = Rect(size: wanted.size).offset(by: Point(-wanted.size.width / 2, -wanted.size.height / 2))
    let typical = wanted.typicalScale(of: cell, emitter: node.shown)
    var sized = context
    sized.toTarget = Projection(scaleX: typical, scaleY: typical) * context.toTarget
    let scale = rasterScale(at: .zero, in: sized)
    guard let (image, level) = load(wanted, showing: picture, near: scale, cell: cell, pool: pool, of: node, context),
      var paint = paint(for: level.key(column: 0, row: 0), of: level, from: image.source, in: sized)
    else {
      missingContent += 1
      return
    }

    let toImage = Projection(from: quad, to: image.sampledArea(at: level, scale: scale))
    paint.u = toImage.pullBack(paint.u)
    paint.v = toImage.pullBack(paint.v)
    paint.setFilter(.linear)
    // An opaque image has no soft edge of its own.
    fill(paint.isSolid ? RoundedRect(quad) : nil, region: quad, with: paint, in: context)
    list.primitives[list.primitives.count - 1].sprites = sprites
  }

  /// Loads a cell's image or, in the same order as for a layer, a stand-in.
  private func load(
    _ wanted: SpriteImage, showing picture: PreparedImage?, near scale: Point, cell: LayerValues, pool: Int,
    of node: Node, _ context: Context
  ) -> (SpriteImage, Level)? {
    func standInLevel(of image: SpriteImage) -> Level? {
      let level = tiles.standInLevel(of: image.source, near: image.level(for: scale).scale, over: .everything)
      return level?.hasSeveralTiles == false && !image.crop.isEmpty ? level : nil
    }
    let (level, isLoaded) = tiles.loadLevel(
      of: wanted.source, near: wanted.level(for: scale).scale, over: .everything, mayRunLate: true)
    if !isLoaded { noteMiss(.everything, in: context) }
    let best = isLoaded ? level : standInLevel(of: wanted)
    if best == nil, let last = node.drawn.lastPictures.cellImages[pool] as? PreparedImage,
      case let image = SpriteImage(last, cell: cell), let level = standInLevel(of: image)
    {
      node.drawn.lastPictures.standInTime = tracker.time
      return (image, level)
    }
    if node.drawn.lastPictures.cellImages[pool] !== picture { node.drawn.lastPictures.cellImages[pool] = picture }
    return (best ?? tiles.thumbnail(of: wanted.source)).map { (wanted, $0) }
  }
}

extension SpriteImage {
  /// The crop, less the margin in which filtering would read a neighbouring sprite. A particle is a single quad, so
  /// what is left is stretched over it. `scale` is the target's pixels per unit.
  fileprivate func sampledArea(at level: Level, scale: Point) -> Rect {
    guard !crop.contains(source.extent) else { return crop }
    // The soft edge of an opaque particle reaches half a pixel beyond the quad.
    let fringe = source.isOpaque ? Point(0.5 / scale.x, 0.5 / scale.y) : .zero
    let safe = level.safeArea(of: crop).outset(x: -fringe.x, y: -fringe.y).intersection(crop)
    return safe.isEmpty ? crop.outset(x: -Painter.almostHalf * crop.width, y: -Painter.almostHalf * crop.height) : safe
  }
}

extension Clip {
  /// The clip with its box drawn in around `extent`, or nil if nothing is left.
  fileprivate func narrowed(to extent: Rect) -> Clip? {
    var clip = self
    clip.box = box.intersection(PixelRect(covering: extent.outset(by: DamageTracker.fringe)))
    return clip.box.isEmpty ? nil : clip
  }
}
