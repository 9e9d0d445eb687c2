import Geometry
import Layers
import Stage

extension Painter {
  /// A step is spread over at least the reciprocal of this, which half precision can still hold.
  private static let steepestStep = 30000.0
  /// Locations that differ by less count as equal.
  private static let rounding = 1e-9

  func paintGradient(of node: Node, in outline: RoundedRect, _ context: Context) {
    let stops = GradientStops(node.shown)
    let bounds = node.shown.bounds
    let (start, end) = (node.shown.point(.startPoint), node.shown.point(.endPoint))
    let ray: Point = end - start
    let type: GradientType = node.shown.choice(.gradientType)
    guard stops.count > 1, type == .conic || ray != .zero else {
      return fill(outline, with: Paint(color: stops.color(stops.count - 1)), in: context)
    }
    // Coordinates in the unit square, counted from the start point.
    let x = SIMD3(1 / bounds.width, 0, -bounds.minX / bounds.width - start.x)
    let y = SIMD3(0, 1 / bounds.height, -bounds.minY / bounds.height - start.y)
    let scale = context.toTarget.lengthScale(at: bounds.center)
    let pixels = Point(bounds.width * scale.x, bounds.height * scale.y)
    var paint = Paint(color: .one)
    var shape = Paint.GradientShape.axial
    var length = Point(ray.x * pixels.x, ray.y * pixels.y).length
    switch type {
    case .axial:
      paint.u = (x * ray.x + y * ray.y) / ray.dot(ray)
      if paintBands(stops, along: paint.u, in: outline, bounds: bounds, context) { return }
    case .radial:
      // An end point level with the centre gives the ellipse no height; a circle in the unit square is what was meant.
      let radii = Point(ray.x == 0 ? abs(ray.y) : abs(ray.x), ray.y == 0 ? abs(ray.x) : abs(ray.y))
      paint.u = x / radii.x
      paint.v = y / radii.y
      length = min(radii.x * pixels.x, radii.y * pixels.y)
      shape = .radial
    case .conic:
      // In pixels, so that a backend can smooth the seam.
      let axis = (ray == .zero ? Point(1, 0) : ray / ray.length) * min(pixels.x, pixels.y)
      paint.u = x * axis.x + y * axis.y
      paint.v = y * axis.x - x * axis.y
      length = .pi * min(pixels.x, pixels.y)
      shape = .conic
    }
    forEachRamp(of: stops, length: length) { ramp in
      paint.kind = .gradient(shape, ramp: list.add(ramp))
      paint.isSolid = ramp.isWholeGradient && stops.isOpaque
      fill(outline, with: paint, in: context)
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
