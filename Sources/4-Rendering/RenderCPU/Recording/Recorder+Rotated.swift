import Compositor
import Geometry
import KernelRecords

// Primitives that are rotated, skewed, in perspective or cut by another plane. Straight boundaries give the ends of
// each row, and the part of it that needs no antialiasing.
extension Recorder {
  /// In pixels, outward from an edge: where its antialiasing ends on either side, and where it certainly has at a corner.
  private static var outerMargin: Double { 0.5 }
  private static var straightInnerMargin: Double { -0.5 }
  private static var curvedInnerMargin: Double { -1 }
  /// Moves pixel centres off the edges that they would lie on, so that each belongs to just one of two neighbours.
  private static var tieBreak: SIMD3<Double> { SIMD3(1e-5, 0.7e-5, 1) }
  /// A horizontal edge is given this slope, which puts its ends of rows far outside any target.
  private static var leastSlope: Double { 1e-12 }

  func addRotated(_ given: consuming Fill, placed: PlacedPrimitive, cut newestCut: Int32, in pass: Pass) {
    let bounds = placed.bounds
    func forEachCut(_ visit: (Cut) -> Void) {
      var next = newestCut
      while next >= 0 {
        visit(pass.list.cuts[Int(next)])
        next = pass.list.cuts[Int(next)].previous
      }
    }
    func addCuts(inFront: Bool) -> Run {
      let start = cuts.end
      forEachCut { if $0.isFront == inFront { cuts.append(linear($0.line + SIMD3(0, 0, Self.outerMargin))) } }
      return Run(start: start, end: cuts.end)
    }
    var limits = outlines(of: placed)
    limits.frontCuts = addCuts(inFront: true)
    limits.backCuts = addCuts(inFront: false)

    let outerStart = boundaries.end
    addBoundaries(of: placed.region, placed.fromTarget, margin: 0, within: bounds)
    if let shape = placed.shape {
      addBoundaries(of: shape.rect, placed.fromTarget, margin: Self.outerMargin, within: bounds)
    }
    if let clip = placed.clipShape {
      addBoundaries(of: clip.outline.rect, clip.fromTarget, margin: Self.outerMargin, within: bounds)
    }
    forEachCut { addBoundary($0.line, margin: Self.outerMargin, within: bounds) }
    limits.outer = Run(start: outerStart, end: boundaries.end)

    limits.isHollow = placed.shape?.hasBorder == true
    if let shape = placed.shape { addInterior(of: shape, placed.fromTarget, within: bounds) }
    if !limits.isHollow {
      if let clip = placed.clipShape { addInterior(of: clip.outline, clip.fromTarget, within: bounds) }
      forEachCut { addBoundary($0.line, margin: Self.straightInnerMargin, within: bounds) }
    }
    limits.inner = Run(start: limits.outer.end, end: boundaries.end)

    var fill = given
    fill.edges = edges.append(limits)
    let cost = fill.cost
    let index = fills.append(fill)
    forEachVisiblePart(of: bounds, by: pass.visibility) { add(.edged, $0, index: index, cost: cost) }
  }

  /// The rectangle between the middles of the corners, or of the inner corners of a border.
  private func addInterior(of shape: RoundedRect, _ fromTarget: Projection, within bounds: PixelRect) {
    let border = shape.hasBorder ? shape.border : 0
    let inset = border + max(shape.radius - border, 0) * (1 - 0.5.squareRoot())
    let margin = inset > 0 ? Self.curvedInnerMargin : Self.straightInnerMargin
    addBoundaries(of: shape.rect.outset(by: -inset), fromTarget, margin: margin, within: bounds)
  }

  private func addBoundaries(of rect: Rect, _ fromTarget: Projection, margin: Double, within bounds: PixelRect) {
    let sides = rect.sides(seenFrom: fromTarget)
    for index in sides.indices { addBoundary(sides[index].inPixels, margin: margin, within: bounds) }
  }

  /// Keeps what is at most `margin` pixels beyond a line, whose function measures pixels.
  private func addBoundary(_ line: SIMD3<Double>, margin: Double, within bounds: PixelRect) {
    let moved = SIMD3(line.x, line.y, line.dot(Self.tieBreak) + margin)
    let farthest = SIMD3(
      Double(line.x > 0 ? bounds.minX : bounds.maxX), Double(line.y > 0 ? bounds.minY : bounds.maxY), 1)
    guard moved.dot(farthest) < 0 else { return }
    let function = ofPixels(moved)
    let slope = abs(function.x) < Self.leastSlope ? Self.leastSlope : function.x
    // The first column past the line, once it is rounded down.
    boundaries.append(Boundary(perRow: -function.y / slope, atOrigin: 1 - function.z / slope, isLeft: slope > 0))
  }
}
