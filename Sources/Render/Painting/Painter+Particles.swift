import Geometry
import Scene

extension Painter {
  func paintParticles(of node: Node, in outer: Context) {
    guard let pools = node.particles?.pools else { return }
    let (mode, first): (RenderMode, Int) = (node.shown.choice(.renderMode), list.sprites.count)
    for pool in pools.indices { Sprites.forEach(of: node, pool: pool, withLooks: true) { list.sprites.append($0) } }
    if mode == .backToFront || mode == .oldestLast || (mode == .oldestFirst && pools.count > 1) {
      list.sprites.heapSort(from: first) { $0.rank < $1.rank }
    }

    var context = outer
    (context.isMoving, context.blending) = (true, mode == .additive ? .add : outer.blending)
    if let covered = list.clips[Int(outer.clip)].narrowed(to: outer.toTarget.bounds(of: node.drawn.bodyExtent)) {
      context.clip = list.add(covered)
    }
    var start = first
    while start < list.sprites.count, layout.stepsLeft > 0 {
      let pool = list.sprites[start].pool
      let end = list.sprites[start...].firstIndex { $0.pool != pool } ?? list.sprites.count
      paint(start..<end, of: node.shown.cell(at: pools[Int(pool)].address), emitter: node.shown, in: context)
      layout.stepsLeft -= 1 + (end - start) / 2
      start = end
    }
  }

  private func paint(_ sprites: Range<Int>, of cell: LayerValues, emitter: LayerValues, in context: Context) {
    let image = SpriteImage(cell: cell)
    guard !image.size.isEmpty else { return }
    let quad = Rect(size: image.size).offset(by: Point(-image.size.width / 2, -image.size.height / 2))
    // One raster serves all of a cell's particles, so it suits those that are halfway through their life.
    let growth = max(cell[.scaleSpeed], 0) * abs(cell[.lifetime] * emitter[.lifetime]) / 2
    let typical = ((abs(cell[.scale]) + abs(cell[.scaleRange]) / 4 + growth) * abs(emitter[.scale])).clamped(0.01, 32)
    var sized = context
    sized.toTarget =
      Projection(from: image.crop, to: quad) * Projection(scaleX: typical, scaleY: typical) * context.toTarget
    var scale = rasterScale(at: image.crop.center, in: sized)
    for _ in 0..<16 where image.source.level(for: scale).tiles(touching: .everything).area > 1 { scale = scale / 2 }
    let missesBefore = misses
    let level = level(of: image.source, near: scale, over: .everything, in: sized).0
    if misses != missesBefore { noteMiss(.everything, in: context) }

    paintTiles(PixelRect(width: 1, height: 1), of: level, from: image.source, in: sized) { paint, _ in
      let toImage = Projection(from: quad, to: image.crop)
      (paint.u, paint.v, paint.isNearest) = (toImage.pullBack(paint.u), toImage.pullBack(paint.v), false)
      // An opaque image has no soft edge of its own.
      fill(paint.isSolid ? RoundedRect(quad) : nil, region: quad, with: paint, in: context)
      list.primitives[list.primitives.count - 1].sprites = sprites
    }
  }
}

extension Clip {
  /// The clip with its box drawn in around `extent`, or nil if nothing is left.
  fileprivate func narrowed(to extent: Rect) -> Clip? {
    var clip = self
    clip.box = box.intersection(PixelRect(covering: extent.outset(by: Layout.fringe)))
    return clip.box.isEmpty ? nil : clip
  }
}

extension Array {
  /// Sorts the elements from `first` on. Unlike `sort` it needs no buffer, so a frame allocates nothing.
  fileprivate mutating func heapSort(from first: Int, by isBefore: (Element, Element) -> Bool) {
    func sink(_ start: Int, below end: Int) {
      var parent = start
      while case var child = 2 * parent + 1, child < end {
        if child + 1 < end, isBefore(self[first + child], self[first + child + 1]) { child += 1 }
        guard isBefore(self[first + parent], self[first + child]) else { return }
        swapAt(first + parent, first + child)
        parent = child
      }
    }
    let length = count - first
    for parent in (0..<length / 2).reversed() { sink(parent, below: length) }
    for end in (0..<length).reversed() {
      swapAt(first, first + end)
      sink(0, below: end)
    }
  }
}
