import Geometry
import Layers
import Stage

extension Painter {
  /// A step is spread over at least the reciprocal of this, which half precision can still hold.
  private static let steepestStep = 30000.0
  /// Locations that differ by less count as equal.
  private static let rounding = 1e-9

  func paintGradient(of node: Node, in outline: RoundedRect, _ context: Context) {
    let bounds = node.shown.bounds
    let scale = context.toTarget.lengthScale(at: bounds.center)
    let gradient = PlacedGradient(
      node.shown, .layer, unitSquare: bounds, pixels: Point(bounds.width * scale.x, bounds.height * scale.y))
    if gradient.shape == .axial, paintBands(gradient.stops, along: gradient.u, in: outline, bounds: bounds, context) {
      return
    }
    forEachPaint(of: gradient) { fill(outline, with: $0, in: context) }
  }

  /// A gradient with many stops takes several paints, which do not overlap.
  func forEachPaint(of gradient: PlacedGradient, _ visit: (Paint) -> Void) {
    let stops = gradient.stops
    guard let shape = gradient.shape else { return visit(Paint(color: stops.color(stops.count - 1))) }
    var paint = Paint(color: .one)
    paint.u = gradient.u
    paint.v = gradient.v
    forEachRamp(of: stops, length: gradient.length) { ramp in
      var ramp = ramp
      ramp.eccentricity = Float(gradient.eccentricity)
      paint.kind = .gradient(shape, ramp: list.add(ramp))
      paint.isSolid = ramp.isWholeGradient && stops.isOpaque
      visit(paint)
    }
  }

  /// Cuts a gradient of `length` pixels into as many ramps as its stops need.
  private func forEachRamp(of stops: GradientStops, length: Double, _ visit: (GradientRamp) -> Void) {
    var reached = stops.location(0)
    var stop = 0
    while stop < stops.count - 1 {
      var ramp = GradientRamp(start: stops.color(stop))
      if stop > 0 { ramp.lowerBound = Float(reached) }
      for step in 0..<min(stops.count - 1 - stop, ramp.steps.count) {
        let next = max(stops.location(stop + 1), reached)
        // A hard stop is spread over one pixel.
        let span = max(next - reached, 1 / length.clamped(1, Self.steepestStep))
        ramp.steps[step] = GradientRamp.Step(
          change: stops.color(stop + 1) - stops.color(stop), location: Float((reached + next - span) / 2),
          steepness: Float(1 / span))
        reached = next
        stop += 1
      }
      if stop < stops.count - 1 { ramp.upperBound = Float(reached) }
      visit(ramp)
    }
  }

  /// Between two stops an axial gradient is linear, which costs a fraction of a ramp. That
  /// works if the stops lie along an axis of the layer, or if one pair of them spans it.
  private func paintBands(
    _ stops: GradientStops, along t: SIMD3<Double>, in outline: RoundedRect, bounds: Rect, _ context: Context
  ) -> Bool {
    let (across, down) = (SIMD2(bounds.minX, bounds.maxX) * t.x, SIMD2(bounds.minY, bounds.maxY) * t.y)
    let (low, high) = (across.min() + down.min() + t.z, across.max() + down.max() + t.z)
    let isAlongAxis = (t.x == 0 || t.y == 0) && context.toTarget.isAxisAligned
    let isOneBand =
      stops.count == 2 && stops.location(0) <= low + Self.rounding && stops.location(1) >= high - Self.rounding
    guard isAlongAxis || isOneBand else { return false }
    var from = -Double.infinity
    for index in 0...stops.count {
      let to = index < stops.count ? max(stops.location(index), from) : .infinity
      defer { from = to }
      guard min(to, high) - max(from, low) > Self.rounding else { continue }
      var paint = Paint(color: stops.color(max(index - 1, 0)))
      if index > 0, index < stops.count, stops.color(index) != paint.color {
        let slope = stops.color(index) - paint.color
        paint.kind = .linear(slope: slope)
        paint.isSolid = slope.w == 0
        paint.u = (t - SIMD3(0, 0, from)) / (to - from)
      }
      var region = Rect.everything
      if !isOneBand {
        let ends = (SIMD2(max(from, low), min(to, high)) - t.z) / (t.x + t.y)
        region = bounds
        if t.x == 0 {
          region.minY = ends.min()
          region.maxY = ends.max()
        } else {
          region.minX = ends.min()
          region.maxX = ends.max()
        }
      }
      fill(outline, region: region.opened(where: bounds), with: paint, in: context)
    }
    return true
  }
}
