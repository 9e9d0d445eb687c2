import Compositor
import Geometry

// Primitives that are rotated, skewed, in perspective or cut by another plane. Their pieces share all vertices.
extension Tessellator {
  /// In pixels: how far the antialiased edge of a rotated corner can reach.
  private static var edgeReach: Double { 2 }
  /// Keeps the distances to cuts bounded for a primitive whose centre is at the viewer or behind.
  private static var leastWeight: Double { 0.05 }

  func addRotated(bounds: PixelRect) {
    let map = primitive.toTarget
    let needsCutting =
      clip.cut >= 0 || !map.isAffine
      || !clip.box.rect.contains(map.bounds(of: extentOfPrimitive).outset(by: Self.edgeReach))
    if clip.cut >= 0 { prepareSoftCuts() }
    func vertex(_ cell: Rect, _ index: Int) -> SIMD3<Double> { SIMD3(cell.corner(index).x, cell.corner(index).y, 1) }
    func add(_ cell: Rect, _ field: DistanceField) {
      guard !cell.isEmpty else { return }
      self.add(
        vertex(cell, 0), vertex(cell, 1), vertex(cell, 2), vertex(cell, 3), field, bounds: bounds,
        needsCutting: needsCutting)
    }
    guard var shape = primitive.shape else { return add(primitive.region, .none) }

    let scale = map.edgeScale(at: shape.rect.center)
    if map.isAffine { widen(&shape, toOnePixelAt: scale) }
    let rect = shape.rect
    let isSmall = map.isAffine && rect.width * scale.x * rect.height * scale.y <= Self.smallArea
    if isSmall, shape.corners == RoundedRect.allCorners {
      let cell = rect.outset(x: 0.5 / scale.x, y: 0.5 / scale.y)
      return add(cell, DistanceField(shape, over: cell, scale: scale))
    }
    guard let fromTarget = map.inverse else { return }
    /// Half a pixel outward from a corner, in the primitive's units.
    func fringe(_ index: Int) -> Point {
      let corner = rect.corner(index)
      let (across, down) = (fromTarget.pullBack(SIMD3(1, 0, -corner.x)), fromTarget.pullBack(SIMD3(0, 1, -corner.y)))
      return Point(Point(across.x, across.y).length, Point(down.x, down.y).length) * (map.lift(corner).z / 2)
    }
    guard shape.radius > 0 || shape.hasBorder else {
      return addFringed(rect, fringe, bounds: bounds, needsCutting: needsCutting)
    }

    let pad = (0..<4).reduce(Point.zero) { Point(max($0.x, fringe($1).x), max($0.y, fringe($1).y)) }
    let outer = rect.outset(x: min(pad.x, rect.width), y: min(pad.y, rect.height))
    let reach = shape.hasBorder ? max(shape.radius, shape.border) : shape.radius
    let half = Point(max(rect.width / 2 - reach - pad.x, 0), max(rect.height / 2 - reach - pad.y, 0))
    let columns = SIMD4(outer.minX, rect.center.x - half.x, rect.center.x + half.x, outer.maxX)
    let rows = SIMD4(outer.minY, rect.center.y - half.y, rect.center.y + half.y, outer.maxY)
    for row in 0..<3 {
      for column in 0..<3 {
        let cell = Rect(minX: columns[column], minY: rows[row], maxX: columns[column + 1], maxY: rows[row + 1])
        if column != 1 || row != 1 {
          add(cell, DistanceField(shape, over: cell, scale: scale, inPerspective: !map.isAffine))
        } else if !shape.hasBorder, !addCarved({ vertex(cell, $0) }, fringe, bounds: bounds) {
          add(cell, .none)
        }
      }
    }
  }

  private var extentOfPrimitive: Rect { primitive.shape?.rect ?? primitive.region }

  /// A sharp rectangle needs no distances: its edge is a pixel-wide band in which the vertices fade to nothing.
  private func addFringed(_ rect: Rect, _ fringe: (Int) -> Point, bounds: PixelRect, needsCutting: Bool) {
    func vertex(_ index: Int, isOuter: Bool) -> SIMD3<Double> {
      let corner = rect.corner(index & 3)
      let pad = fringe(index & 3)
      let outward = Point(corner.x > rect.center.x ? 1 : -1, corner.y > rect.center.y ? 1 : -1)
      if isOuter { return SIMD3(corner.x + outward.x * pad.x, corner.y + outward.y * pad.y, 0) }
      let inset = Point(min(pad.x, rect.width / 2), min(pad.y, rect.height / 2))
      // Seen edge-on it is thinner than its fringes, and covers no pixel whole.
      let coverage =
        rect.width / (rect.width + max(2 * pad.x - rect.width, 0)) * rect.height
        / (rect.height + max(2 * pad.y - rect.height, 0))
      return SIMD3(corner.x - outward.x * inset.x, corner.y - outward.y * inset.y, coverage)
    }
    let inner = InlineArray<4, SIMD3<Double>> { vertex($0, isOuter: false) }
    let outer = InlineArray<4, SIMD3<Double>> { vertex($0, isOuter: true) }
    if !addCarved({ inner[$0] }, fringe, bounds: bounds) {
      add(inner[0], inner[1], inner[2], inner[3], .none, bounds: bounds, needsCutting: needsCutting)
    }
    for side in 0..<4 {
      let next = (side + 1) & 3
      add(outer[side], outer[next], inner[next], inner[side], .none, bounds: bounds, needsCutting: needsCutting)
    }
  }

  /// Adds a large opaque interior without what is hidden of it. False if it is no such interior.
  @inline(__always) private func addCarved(
    _ corner: (Int) -> SIMD3<Double>, _ fringe: (Int) -> Point, bounds: PixelRect
  ) -> Bool {
    guard bounds.area >= Self.largeArea, !visibility.rotatedOcclusion.isEmpty, toClip == nil, clip.cut < 0,
      isOpaque(adding: []),
      primitive.region == .everything, (0..<4).allSatisfy({ corner($0).z == 1 }), corner(2).x > corner(0).x,
      corner(2).y > corner(0).y
    else { return false }
    // The parts have vertices that the soft edge around them lacks, so they must reach under it.
    func vertex(_ index: Int, _ x: Double, _ y: Double) -> SIMD3<Double> {
      let reach = fringe(index) * (2 * RotatedOcclusion.overlap)
      return corner(index) + SIMD3(x * reach.x, y * reach.y, 0)
    }
    var polygon = Polygon(vertex(0, -1, -1), vertex(1, 1, -1), vertex(2, 1, 1), vertex(3, -1, 1))
    polygon.keep(within: clip.box.rect, seenThrough: primitive.toTarget)
    let batch = batcher.batch(for: opaque(key(adding: [])), bounds: bounds, pixels: bounds.area)
    let index = visibility.primitives[position].index
    visibility.rotatedOcclusion.carve(polygon, of: index, by: primitive.toTarget, within: bounds) {
      write($0, .none, to: batch)
    }
    return true
  }

  /// Each vertex is x, y and coverage.
  @inline(__always) private func add(
    _ a: SIMD3<Double>, _ b: SIMD3<Double>, _ c: SIMD3<Double>, _ d: SIMD3<Double>, _ field: DistanceField,
    bounds: PixelRect, needsCutting: Bool
  ) {
    let extra = field.features.union(toClip == nil ? [] : .clip).union(hasSoftCuts ? .cut : [])
    var key = key(adding: extra)
    if bounds.area >= Self.largeArea, a.z == 1, c.z == 1, isOpaque(adding: extra) { key = opaque(key) }
    let batch = batcher.batch(for: key, bounds: bounds, pixels: bounds.area)
    let isRegional = primitive.shape != nil && primitive.region != .everything
    guard !needsCutting, !isRegional else { return addCut(Polygon(a, b, c, d), field, to: batch) }
    write(a, field, to: batch)
    write(b, field, to: batch)
    write(c, field, to: batch)
    write(d, field, to: batch)
  }

  @inline(__always) private func write(_ vertex: SIMD3<Double>, _ field: DistanceField, to batch: Batch) {
    let local = Point(vertex.x, vertex.y)
    writeVertex(local, at: primitive.toTarget.lift(local), coverage: Float(vertex.z), field, to: batch)
  }

  private func addCut(_ whole: Polygon, _ field: DistanceField, to batch: Batch) {
    var polygon = whole
    if primitive.shape != nil { polygon.keep(within: primitive.region, seenThrough: .identity) }
    polygon.keep(within: clip.box.rect, seenThrough: primitive.toTarget)
    forEachCut { line, slot in polygon.keep(slot == nil ? line : line + SIMD3(0, 0, 0.5)) }
    write(polygon, field, to: batch)
  }

  private func write(_ polygon: Polygon, _ field: DistanceField, to batch: Batch) {
    for first in stride(from: 1, to: polygon.count - 1, by: 2) {
      write(polygon[0], field, to: batch)
      for index in first...first + 2 { write(polygon[min(index, polygon.count - 1)], field, to: batch) }
    }
  }

  private func prepareSoftCuts() {
    softCuts = InlineArray(repeating: SIMD3(0, 0, 1))
    hasSoftCuts = true
    forEachCut { line, slot in if let slot { softCuts[slot] = line } }
  }

  /// Visits the cuts as lines in the primitive's plane. The newest two of each side have a slot, and are soft.
  private func forEachCut(_ visit: (SIMD3<Double>, _ slot: Int?) -> Void) {
    var next = clip.cut
    var fronts = 0
    var backs = 0
    let weight = max(primitive.toTarget.lift(extentOfPrimitive.center).z, Self.leastWeight)
    while next >= 0 {
      let cut = list.cuts[Int(next)]
      let slot = cut.isFront ? (fronts < 2 ? fronts : nil) : (backs < 2 ? 2 + backs : nil)
      visit(primitive.toTarget.pullBack(cut.line) / weight, slot)
      if cut.isFront { fronts += 1 } else { backs += 1 }
      next = cut.previous
    }
  }
}
