import Geometry
import Scene

extension Painter {
  /// The shader's table holds eight stops. A gradient with more is drawn in parts that do not overlap.
  private static let stepsPerPart = 7

  func paintGradient(of node: Node, in outline: RoundedRect, _ context: Context) {
    let (stops, bounds) = (GradientStops(node.shown), node.shown.bounds)
    let (start, end) = (node.shown.point(.startPoint), node.shown.point(.endPoint))
    let (ray, type): (Point, GradientType) = (end - start, node.shown.choice(.gradientType))
    guard stops.count > 1, type == .conic || ray != .zero else {
      return fill(outline, with: Paint(color: stops.color(stops.count - 1)), in: context)
    }
    // Coordinates in the unit square, counted from the start point.
    let x = SIMD3(1 / bounds.width, 0, -bounds.minX / bounds.width - start.x)
    let y = SIMD3(0, 1 / bounds.height, -bounds.minY / bounds.height - start.y)
    let scale = context.toTarget.lengthScale(at: bounds.center)
    let pixels = Point(bounds.width * scale.x, bounds.height * scale.y)
    var paint = Paint(
      color: .one, features: [.ramp, .dither], isSolid: stops.isOpaque && stops.count <= Self.stepsPerPart + 1)
    var length = Point(ray.x * pixels.x, ray.y * pixels.y).length
    switch type {
    case .axial:
      paint.u = (x * ray.x + y * ray.y) / ray.dot(ray)
      if paintBands(stops, along: paint.u, in: outline, bounds: bounds, context) { return }
    case .radial:
      // An end point level with the centre gives the ellipse no height; a circle in the unit square is what was meant.
      let radii = Point(ray.x == 0 ? abs(ray.y) : abs(ray.x), ray.y == 0 ? abs(ray.x) : abs(ray.y))
      (paint.u, paint.v) = (x / radii.x, y / radii.y)
      length = min(radii.x * pixels.x, radii.y * pixels.y)
      paint.features.insert(.radial)
    case .conic:
      // In pixels, so that the shader can smooth the seam.
      let axis = (ray == .zero ? Point(1, 0) : ray / ray.length) * min(pixels.x, pixels.y)
      (paint.u, paint.v) = (x * axis.x + y * axis.y, y * axis.x - x * axis.y)
      length = .pi * min(pixels.x, pixels.y)
      paint.features.insert(.conic)
    }
    var reached = stops.location(0)
    for first in stride(from: 0, to: stops.count - 1, by: Self.stepsPerPart) {
      let steps = min(stops.count - 1 - first, Self.stepsPerPart)
      var table = Uniforms(repeating: .zero)
      table[0] = stops.color(first)
      table[12] = SIMD4(first == 0 ? -60000 : Float(reached), 60000, stops.count <= Self.stepsPerPart + 1 ? 1 : 0, 0)
      for step in 0..<steps {
        let next = max(stops.location(first + step + 1), reached)
        // A hard stop is spread over one pixel.
        let span = max(next - reached, 1 / length.clamped(1, 30000))
        table[1 + step] = stops.color(first + step + 1) - stops.color(first + step)
        table[8 + step / 4][step % 4] = Float((reached + next - span) / 2)
        table[10 + step / 4][step % 4] = Float(1 / span)
        reached = next
      }
      if first + steps < stops.count - 1 { table[12].y = Float(reached) }
      paint.uniforms = list.add(table)
      fill(outline, with: paint, in: context)
    }
  }

  /// Between two stops an axial gradient is linear, and vertex colours draw that at a fraction of the cost. That
  /// works if the stops lie along an axis of the layer, or if one pair of them spans it.
  private func paintBands(
    _ stops: GradientStops, along t: SIMD3<Double>, in outline: RoundedRect, bounds: Rect, _ context: Context
  ) -> Bool {
    let (low, high) = Polygon(bounds).range(of: t)
    let isAlongAxis = (t.x == 0 || t.y == 0) && context.toTarget.isAxisAligned
    let isOneBand = stops.count == 2 && stops.location(0) <= low + 1e-9 && stops.location(1) >= high - 1e-9
    guard isAlongAxis || isOneBand else { return false }
    var from = -Double.infinity
    for index in 0...stops.count {
      let to = index < stops.count ? max(stops.location(index), from) : .infinity
      defer { from = to }
      guard min(to, high) - max(from, low) > 1e-9 else { continue }
      var paint = Paint(color: stops.color(max(index - 1, 0)))
      if index > 0, index < stops.count, stops.color(index) != paint.color {
        (paint.slope, paint.features) = (stops.color(index) - paint.color, .dither)
        paint.u = (t - SIMD3(0, 0, from)) / (to - from)
      }
      var region = Rect.everything
      if !isOneBand {
        let ends = (SIMD2(max(from, low), min(to, high)) - t.z) / (t.x + t.y)
        region = bounds
        if t.x == 0 {
          (region.minY, region.maxY) = (ends.min(), ends.max())
        } else {
          (region.minX, region.maxX) = (ends.min(), ends.max())
        }
      }
      fill(outline, region: region.opened(where: bounds), with: paint, in: context)
    }
    return true
  }
}
