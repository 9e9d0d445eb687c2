import Geometry
import Layers
import Rasters
import Stage

extension Painter {
  /// In pixels. A sharper shadow looks like the antialiased outline.
  private static let leastSigma = 0.3

  func paintShadow(of node: Node, in outer: Context) {
    var context = outer
    context.toTarget = Projection(shift: node.shown.point(.shadowOffset)) * outer.toTarget
    var color = node.shown.color(.shadowColor)
    color.alpha *= node.shown[.shadowOpacity].clamped(0, 1)
    let sigma = node.shown.sigma(.shadowRadius)
    guard !node.drawn.traits.contains(.boxShadow) else {
      // A lone translucent background casts a shadow as faint as itself.
      if node.drawn.traits.isDisjoint(with: [.image, .figure, .sublayers]) {
        color.alpha *= node.shown.color(.backgroundColor).alpha
      }
      return paintBoxShadow(of: node, sigma: sigma, color: color.premultiplied, in: context)
    }
    let picture = offscreen(of: node, .shadow, extent: node.shadowExtent, sigma: sigma, in: context) { inner in
      guard let shapes = node.drawn.shapes, !shapes.shadow.extent.isEmpty else { return paintBody(of: node, in: inner) }
      var placed = inner
      placed.toTarget = Projection(shift: node.shown.bounds.origin) * inner.toTarget
      paint(&shapes.shadow, color: .one, in: placed)
    }
    guard let picture else { return }
    composite(picture, over: node.shadowExtent, in: context) { $0.tint(color.premultiplied, keep: 0) }
  }

  /// Nine pieces of one small patch: mirrored for the corners, stretched for the sides and the middle.
  private func paintBoxShadow(of node: Node, sigma given: Double, color: SIMD4<Float>, in context: Context) {
    let outline = node.outline
    let bounds = node.shown.bounds
    let scale = context.toTarget.lengthScale(at: bounds.center)
    guard given * max(scale.x, scale.y) > Self.leastSigma else {
      return fill(outline, with: Paint(color: color), in: context)
    }
    let radius = node.shown[.cornerRadius].clamped(0, min(bounds.width, bounds.height) / 2)
    let sigma = max(given, radius / ShadowPatch.mostRadius)
    let half = Size(bounds.width / 2 / sigma, bounds.height / 2 / sigma)
    let round = ShadowPatch.Key(radius: radius / sigma, half: half)
    let extent = bounds.outset(by: Blur.reach * given)
    let middle = bounds.outset(
      x: -min(round.half.width * sigma, bounds.width / 2), y: -min(round.half.height * sigma, bounds.height / 2))
    guard let roundPaint = paint(forPatch: round, in: context) else { return }

    PixelRect(width: 3, height: 3).forEachCell { column, row in
      let cell = extent.cell(column, row, around: middle)
      guard !cell.isEmpty else { return }
      let corner = Point(column == 2 ? bounds.maxX : bounds.minX, row == 2 ? bounds.maxY : bounds.minY)
      let isRound = column == 1 || row == 1 || outline.radius(toward: corner) > 0
      let key = isRound ? round : ShadowPatch.Key(radius: 0, half: half)
      var paint = roundPaint
      if !isRound {
        guard let sharpPaint = self.paint(forPatch: key, in: context) else { return }
        paint = sharpPaint
      }
      /// A texture coordinate that is `slope` times the patch's own plus `offset`, as a function of the layer's.
      func axis(slope: Double, offset: Double, place: Int, edge: Double, inner: Double) -> (Double, Double) {
        guard place != 1 else { return (0, offset + slope * inner) }
        let scaled = (place == 2 ? -slope : slope) / sigma
        return (scaled, offset - scaled * edge)
      }
      let (uSlope, u) = axis(slope: paint.u.x, offset: paint.u.z, place: column, edge: corner.x, inner: key.half.width)
      let (vSlope, v) = axis(slope: paint.v.y, offset: paint.v.z, place: row, edge: corner.y, inner: key.half.height)
      paint.u = SIMD3(uSlope, 0, u)
      paint.v = SIMD3(0, vSlope, v)
      paint.color = color
      guard !isRound else { return fill(nil, region: cell, with: paint, in: context) }
      // The sharp patch is smaller than the round one, so beyond it the piece is split like the whole.
      let reach = Point(key.half.width, key.half.height) * sigma
      let near = Rect(
        minX: corner.x - reach.x, minY: corner.y - reach.y, maxX: corner.x + reach.x, maxY: corner.y + reach.y)
      fill(nil, region: cell, with: paint, clampedTo: cell.intersection(near), in: context)
    }
  }

  private func paint(forPatch key: ShadowPatch.Key, in context: Context) -> Paint? {
    if let lastPatch, lastPatch.key == key { return lastPatch.paint }
    guard let (source, level) = patches.load(key, into: tiles),
      var paint = paint(for: level.key(column: 0, row: 0), of: level, from: source, in: context)
    else { return nil }
    paint.setFilter(.linear)
    lastPatch = (key, paint)
    return paint
  }
}
