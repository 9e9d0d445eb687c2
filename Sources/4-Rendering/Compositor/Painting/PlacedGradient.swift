import Geometry
import Layers

/// A gradient as shown, with its coordinates as functions of the layer's (x, y, 1).
struct PlacedGradient {
  /// On the rim, half of the plane would have no colour.
  private static let farthestFocus: Double = 0.99

  let stops: GradientStops
  /// Nil if it has no extent, and is all in its last colour.
  private(set) var shape: Paint.GradientShape?
  private(set) var u: SIMD3<Double> = .zero
  private(set) var v: SIMD3<Double> = .zero
  /// From its first stop to its last, in pixels.
  private(set) var length: Double = 0
  private(set) var eccentricity: Double = 0

  /// Its points count in `unitSquare`, whose sides are `pixels` long.
  init(_ values: LayerValues, _ gradient: GradientProperties, unitSquare: Rect, pixels: Point) {
    stops = GradientStops(values, gradient)
    place(
      values.choice(gradient.type), from: values.point(gradient.startPoint), to: values.point(gradient.endPoint),
      unitSquare: unitSquare, pixels: pixels)
    moveFocus(by: values.point(gradient.focalOffset))
  }

  /// The fill or the stroke of a shape that lies in `extent`, at `scale` pixels per point. With no points given it is
  /// placed as a gradient layer of that extent would be.
  init(_ values: LayerValues, _ gradient: GradientProperties, ofShapeIn extent: Rect, scale: Point) {
    stops = GradientStops(values, gradient)
    defer { moveFocus(by: values.point(gradient.focalOffset)) }
    let type: GradientType = values.choice(gradient.type)
    let (start, end) = (values.point(gradient.startPoint), values.point(gradient.endPoint))
    guard start == .zero, end == .zero else {
      // A square as large as the shape gives a conic gradient its length.
      let side = max(extent.width, extent.height)
      place(type, from: start / side, to: end / side, unitSquare: Rect(size: Size(side, side)), pixels: scale * side)
      return
    }
    place(
      type, from: Point(0.5, type == .axial ? 0 : 0.5), to: Point(type == .axial ? 0.5 : 1, type == .conic ? 0.5 : 1),
      unitSquare: extent,
      pixels: Point(extent.width * scale.x, extent.height * scale.y))
  }

  /// Each location is then a circle, which grows from the focus to the rim. With x counted from the focus toward the
  /// centre, which lies at e, the circle through (x, y) has the location (√(x² + (1 − e²) y²) − e x) / (1 − e²).
  private mutating func moveFocus(by offset: Point) {
    guard shape == .radial, offset.length > 0 else { return }
    let toCenter = -offset / offset.length
    eccentricity = min(offset.length, Self.farthestFocus)
    let x = u * toCenter.x + v * toCenter.y + SIMD3(0, 0, eccentricity)
    let y = v * toCenter.x - u * toCenter.y
    let flattening = 1 - eccentricity * eccentricity
    u = x / flattening
    v = y / flattening.squareRoot()
  }

  private mutating func place(_ type: GradientType, from start: Point, to end: Point, unitSquare: Rect, pixels: Point) {
    let ray: Point = end - start
    guard stops.count > 1, type == .conic || ray != .zero else { return }
    // Coordinates in the unit square, counted from the start point.
    let x = SIMD3(1 / unitSquare.width, 0, -unitSquare.minX / unitSquare.width - start.x)
    let y = SIMD3(0, 1 / unitSquare.height, -unitSquare.minY / unitSquare.height - start.y)
    switch type {
    case .axial:
      u = (x * ray.x + y * ray.y) / ray.dot(ray)
      length = Point(ray.x * pixels.x, ray.y * pixels.y).length
      shape = .axial
    case .radial:
      // An end point level with the centre gives the ellipse no height; a circle in the unit square is what was meant.
      let radii = Point(ray.x == 0 ? abs(ray.y) : abs(ray.x), ray.y == 0 ? abs(ray.x) : abs(ray.y))
      u = x / radii.x
      v = y / radii.y
      length = min(radii.x * pixels.x, radii.y * pixels.y)
      shape = .radial
    case .conic:
      // In pixels, so that a backend can smooth the seam.
      let axis = (ray == .zero ? Point(1, 0) : ray / ray.length) * min(pixels.x, pixels.y)
      u = x * axis.x + y * axis.y
      v = y * axis.x - x * axis.y
      length = .pi * min(pixels.x, pixels.y)
      shape = .conic
    }
  }
}
