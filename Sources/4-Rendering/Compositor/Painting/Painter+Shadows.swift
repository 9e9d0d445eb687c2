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
      return paintBoxShadow(of: node.shown, sigma: sigma, color: color.premultiplied, in: context)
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
  private func paintBoxShadow(of values: LayerValues, sigma given: Double, color: SIMD4<Float>, in context: Context) {
    let outline = values.outline
    let bounds = values.bounds
    let scale = context.toTarget.lengthScale(at: bounds.center)
    guard given * max(scale.x, scale.y) > Self.leastSigma else {
      return fill(outline, with: Paint(color: color), in: context)
    }
    let radius = values[.cornerRadius].clamped(0, min(bounds.width, bounds.height) / 2)
    let sigma = max(given, radius / ShadowPatch.mostRadius)
    let half = Size(bounds.width / 2 / sigma, bounds.height / 2 / sigma)
    let round = ShadowPatch.Key(radius: radius / sigma, half: half)
    let extent = bounds.outset(by: Blur.reach * given)
    let middle = bounds.outset(
      x: -min(round.half.width * sigma, bounds.width / 2), y: -min(round.half.height * sigma, bounds.height / 2))
    let roundPaint = paint(forPatch: round, in: context)

    PixelRect(width: 3, height: 3).forEachCell { column, row in
      let cell = extent.cell(column, row, around: middle)
      guard !cell.isEmpty else { return }
      let corner = Point(column == 2 ? bounds.maxX : bounds.minX, row == 2 ? bounds.maxY : bounds.minY)
      let isRound = column == 1 || row == 1 || outline.radius(toward: corner) > 0
      let key = isRound ? round : ShadowPatch.Key(radius: 0, half: half)
      guard var paint = isRound ? roundPaint : paint(forPatch: key, in: context) else { return }
      /// The texture coordinate along one axis, given as `function` of the patch's own coordinates.
      func axis(_ function: inout SIMD3<Double>, lane: Int, place: Int, edge: Double, inner: Double) {
        let slope = function[lane]
        function[lane] = place == 1 ? 0 : (place == 2 ? -slope : slope) / sigma
        function.z += place == 1 ? slope * inner : -function[lane] * edge
      }
      axis(&paint.u, lane: 0, place: column, edge: corner.x, inner: key.half.width)
      axis(&paint.v, lane: 1, place: row, edge: corner.y, inner: key.half.height)
      paint.color = color
      paint.setFilter(.linear)
      guard !isRound else { return fill(nil, region: cell, with: paint, in: context) }
      // The sharp patch is smaller than the round one, so beyond it the piece is split like the whole.
      let reach = Point(key.half.width, key.half.height) * sigma
      let near = Rect(
        minX: corner.x - reach.x, minY: corner.y - reach.y, maxX: corner.x + reach.x, maxY: corner.y + reach.y)
      fill(nil, region: cell, with: paint, clampedTo: cell.intersection(near), in: context)
    }
  }

  private func paint(forPatch key: ShadowPatch.Key, in context: Context) -> Paint? {
    guard let (source, level) = patches.load(key, into: tiles) else { return nil }
    return paint(for: level.key(column: 0, row: 0), of: level, from: source, in: context)
  }
}
