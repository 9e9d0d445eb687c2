import Compositor
import Geometry
import KernelRecords

extension Recorder {
  /// In perspective any unit of length will do, as long as single precision can hold the results.
  private static var mostPixelsPerUnit: Double { 1e4 }

  /// The antialiased outlines of a primitive's shape and clip.
  func outlines(of placed: PlacedPrimitive) -> Edges {
    var edges = Edges()
    edges.shape = placed.shape.map { outline(of: $0, placed.fromTarget, scale: placed.scale) }
    edges.clip = placed.clipShape.map { outline(of: $0.outline, $0.fromTarget, scale: $0.scale) }
    return edges
  }

  private func outline(of shape: RoundedRect, _ fromTarget: Projection, scale: Point) -> Outline {
    let isSharp = shape.radius == 0 && !shape.hasBorder
    let largerScale = max(scale.x, scale.y)
    let unit =
      fromTarget.isAffine ? largerScale : largerScale.clamped(1 / Self.mostPixelsPerUnit, Self.mostPixelsPerUnit)
    let sides = shape.rect.sides(seenFrom: fromTarget)
    func side(_ index: Int) -> Linear { linear(isSharp ? sides[index].inPixels : sides[index] * unit) }
    var outline = Outline()
    outline.left = side(0)
    outline.right = side(1)
    outline.top = side(2)
    outline.bottom = side(3)
    guard !isSharp else { return outline }

    let isPlain =
      fromTarget.isAffine && min(scale.x, scale.y) >= RoundedRect.evenEnough * unit && !shape.hasBorder
      && !shape.isContinuous && shape.corners == RoundedRect.allCorners && shape.radius * unit >= Outline.leastRadius
    outline.kind = isPlain ? .round : .general
    outline.weight = linear(fromTarget.pullBack(SIMD3(0, 0, 1)))
    for corner in outline.radii.indices where shape.corners >> corner & 1 == 1 {
      outline.radii[corner] = Float(shape.radius * unit)
    }
    outline.border = Float(shape.border * unit)
    if shape.isContinuous { outline.exponent = Float(shape.exponent) }
    return outline
  }
}

extension Outline {
  /// In pixels. The short formula for round corners is wrong for smaller ones.
  static var leastRadius: Double { 0.5 }
}

extension Rect {
  /// The left, right, top and bottom sides as lines of the pass. Their functions are positive inside.
  @inline(__always) func sides(seenFrom fromTarget: Projection) -> InlineArray<4, SIMD3<Double>> {
    [
      fromTarget.pullBack(SIMD3(1, 0, -minX)), fromTarget.pullBack(SIMD3(-1, 0, maxX)),
      fromTarget.pullBack(SIMD3(0, 1, -minY)), fromTarget.pullBack(SIMD3(0, -1, maxY)),
    ]
  }
}

extension SIMD3<Double> {
  /// The same line, with a function that measures pixels. A line at infinity gets a very large constant one.
  @inline(__always) var inPixels: SIMD3<Double> {
    let leastGradient = 1e-20
    return self / Swift.max((x * x + y * y).squareRoot(), leastGradient)
  }
}
