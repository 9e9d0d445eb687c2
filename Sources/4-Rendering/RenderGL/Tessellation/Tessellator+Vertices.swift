import Compositor
import Geometry

/// What the shader needs to find the distance to a shape's edge over one piece. Lengths are in pixels.
struct DistanceField {
  /// It stands for a filled shape, and fits half precision.
  private static var widestBorder: Double { 1e4 }
  /// A larger corner needs the arithmetic of `Features.outline` to be smooth in half precision.
  private static var largestPlainRadius: Double { 128 }

  private(set) var features: Features = []
  /// In the primitive's units. Nil covers everything.
  fileprivate var rect: Rect?
  /// Pixels per unit along the axis that has more.
  fileprivate var unit = 0.0
  private(set) var radius: Double = 1
  fileprivate var border = DistanceField.widestBorder
  fileprivate var exponent = 2.0
  fileprivate var stretch: Point? = Point(1, 1)

  /// For a piece that needs none, but may be drawn in a batch that has one.
  static var none: DistanceField { DistanceField() }

  private init() {}

  @inline(__always) init(_ shape: RoundedRect, over piece: Rect, scale: Point, inPerspective: Bool = false) {
    unit = max(scale.x, scale.y)
    rect = shape.rect
    radius = shape.radius(toward: piece.center) * unit
    features = .shape
    let isStretched = inPerspective || min(scale.x, scale.y) < RoundedRect.evenEnough * unit
    guard isStretched || shape.hasBorder || shape.isContinuous || radius > Self.largestPlainRadius else { return }
    features = shape.isContinuous ? [.shape, .outline, .continuous] : [.shape, .outline]
    border = min(shape.border * unit, Self.widestBorder)
    exponent = shape.exponent
    stretch = inPerspective ? nil : Point(unit / scale.x, unit / scale.y)
  }
}

// The layout of a vertex. `Program` declares the same attributes in the same order.
extension Tessellator {
  /// Its square fits half precision.
  private static var mostStretch: Double { 200 }
  /// A clip's corners share an attribute with its exponent, which is less than this.
  private static var cornersFactor: Double { 8 }

  @inline(__always) func widen(_ shape: inout RoundedRect, toOnePixelAt scale: Point) {
    guard let share = shape.widen(toOnePixelAt: scale) else { return }
    primitive.shape = shape
    fade(by: share)
  }

  /// `position` is homogeneous, in the pixels of the pass.
  @inline(__always) func writeVertex(
    _ local: Point, at position: SIMD3<Double>, coverage: Float, _ field: DistanceField, to batch: Batch
  ) {
    let features = batch.key.features
    let point = SIMD3(local.x, local.y, 1)
    batch.vertices.append(SIMD4<Float>(SIMD4(position, field.radius)))
    let u = primitive.paint.u.dot(point)
    batch.vertices.append((primitive.paint.color + slope * Float(u)) * coverage)
    var inClip = SIMD3<Double>.one
    if features.contains(.clip), let toClip { inClip = toClip.apply(to: point) }
    if features.hasCoordinates {
      var coordinates = SIMD4(
        Float(u), Float(primitive.paint.v.dot(point)), keep * coverage, Float(inClip.z))
      if features.contains(.texture), !paintKey.features.contains(.texture) {
        coordinates.lowHalf = SIMD2(repeating: Float(Texture.whiteCornerSide) / Float(2 * batch.key.texture.width))
      }
      batch.vertices.append(coordinates)
    }
    if features.contains(.shape) {
      batch.vertices.append(field.rect.map { SIMD4<Float>($0.distancesInward(to: point) * field.unit) } ?? .one)
    }
    if !features.isDisjoint(with: [.outline, .clip, .cut]) {
      writeRareAttributes(local, inClip: inClip, field, to: batch)
    }
  }

  private func writeRareAttributes(_ local: Point, inClip: SIMD3<Double>, _ field: DistanceField, to batch: Batch) {
    let features = batch.key.features
    func append(_ x: Double, _ y: Double, _ z: Double, _ w: Double) {
      batch.vertices.append(SIMD4<Float>(SIMD4(x, y, z, w)))
    }
    func stretch(_ unit: Double, _ scale: Point) -> Point {
      Point(min(unit / scale.x, Self.mostStretch), min(unit / scale.y, Self.mostStretch))
    }
    if features.contains(.outline) {
      let stretch = field.stretch ?? stretch(field.unit, primitive.toTarget.edgeScale(at: local))
      append(field.border, field.exponent, min(stretch.x, Self.mostStretch), min(stretch.y, Self.mostStretch))
    }
    if features.contains(.clip), let shape = clip.shape {
      let outline = shape.outline
      let unit = max(shape.scale.x, shape.scale.y)
      let stretch = stretch(unit, shape.scale)
      batch.vertices.append(SIMD4<Float>(outline.rect.distancesInward(to: inClip) * unit))
      append(
        outline.radius * unit, outline.exponent + Self.cornersFactor * Double(outline.corners), stretch.x, stretch.y)
    }
    if features.contains(.cut) {
      let point = SIMD3(local.x, local.y, 1)
      append(softCuts[0].dot(point), softCuts[1].dot(point), softCuts[2].dot(point), softCuts[3].dot(point))
    }
  }
}

extension Rect {
  /// From the left, top, right and bottom edges to a homogeneous point, times its weight.
  @inline(__always) fileprivate func distancesInward(to point: SIMD3<Double>) -> SIMD4<Double> {
    SIMD4(point.x - minX * point.z, point.y - minY * point.z, maxX * point.z - point.x, maxY * point.z - point.y)
  }
}
