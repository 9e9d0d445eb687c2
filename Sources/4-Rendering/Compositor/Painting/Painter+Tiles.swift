import Geometry
import Glibc
import Layers
import Rasters

// What images, text and shapes share: all are tiles of some level of a drawing.
extension Painter {
  /// How far a moving layer's rasters may be from its natural scale, in octaves.
  private static let mostOctaves = 8.0
  private static let mostOctavesInPerspective = 2.0
  /// In half octaves. Up to a sixteenth of enlargement does not show, and spares a pulsing layer a second raster.
  private static let toleratedEnlargement = 0.175

  /// The scale at which to rasterise. At rest it is exact. In motion it goes by steps, so that a zoom needs few
  /// rasters.
  func rasterScale(at point: Point, in context: Context) -> Point {
    guard context.toTarget.lift(point).z > 0 else { return Point(naturalScale, naturalScale) }
    let scale = context.toTarget.lengthScale(at: point)
    guard context.isMoving || !context.toTarget.isAffine else { return scale }
    func stepped(_ scale: Double) -> Double {
      let most = context.toTarget.isAffine ? Self.mostOctaves : Self.mostOctavesInPerspective
      let octaves = log2(scale / naturalScale).clamped(-Self.mostOctaves, most)
      let step = octaves < -1 ? octaves.rounded(.up) : (2 * octaves - Self.toleratedEnlargement).rounded(.up) / 2
      return naturalScale * exp2(step)
    }
    let x = stepped(scale.x)
    return Point(x, scale.y == scale.x ? x : stepped(scale.y))
  }

  /// Shows a tile in the drawing's units. Nil if it is not in a texture.
  func paint(for key: TileKey, of level: Level, from source: RasterSource, in context: Context) -> Paint? {
    guard let tile = tiles.use(key, of: source) else { return nil }
    // In the atlas filtering stays on, so that everything there can share a draw call.
    let isUnfiltered = !tile.texture.isAtlas && level.isPixelAligned(under: context.toTarget)
    let window = level.units(of: level.window(of: key))
    var paint = Paint(tile.texture, place: tile.place.rect, over: window, filter: isUnfiltered ? .nearest : .linear)
    paint.isSolid = source.isOpaque
    return paint
  }

  /// Has `extent` drawn again when the workers deliver.
  func noteMiss(_ extent: Rect, in context: Context) {
    misses += 1
    if !passes.current.isOffscreen {
      incomplete = incomplete.union(
        PixelRect(covering: context.toTarget.bounds(of: extent).outset(by: DamageTracker.fringe)))
    }
  }

  /// Paints each part of a cross-fade that has a plan. `covers` tells whether a later part wholly hides the first, so
  /// that it can simply be faded in over it.
  @inline(__always) func paintParts<Plan>(
    of blend: Blend, over extent: Rect, in context: Context, plan: (Value) -> Plan?,
    covers: (_ later: Plan, _ first: Plan) -> Bool, paint: (Plan, Context) -> Void
  ) {
    guard blend.fraction < 1 else {
      if let only = plan(blend.to) { paint(only, context) }
      return
    }
    var first: Plan?
    var count = 0
    var stacks = context.blending == .normal && context.tint.w * Float(context.alpha) >= 1
    blend.forEachPart { part, _ in
      guard let plan = plan(part) else {
        stacks = false
        return
      }
      if let first { stacks = stacks && covers(plan, first) } else { first = plan }
      count += 1
    }
    func paintAll(in outer: Context) {
      var weightSoFar = 0.0
      blend.forEachPart { part, weight in
        guard weight > 0, let plan = plan(part) else { return }
        weightSoFar += weight
        var context = outer
        context.alpha *= stacks ? weight / weightSoFar : weight
        paint(plan, context)
      }
    }
    if count < 2 || stacks { paintAll(in: context) } else { crossFade(over: extent, in: context, paintAll) }
  }
}

extension Level {
  func isPixelAligned(under toTarget: Projection) -> Bool {
    (Projection(scaleX: 1 / density.x, scaleY: 1 / density.y) * toTarget).keepsPixels
  }
}
