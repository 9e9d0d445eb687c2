import Compositor
import Geometry
import KernelRecords

extension Recorder {
  /// Up to so many pixels around it, measuring them all is cheaper than finding the ends of a rectangle's rows.
  private static var largestRotatedBox: Double { 4096 }
  /// And up to so many, it is cheaper than cutting an axis-aligned one into pieces.
  private static var largestAxisAlignedBox: Double { 1600 }

  /// Records a small rectangle of one colour. False if the primitive is anything else.
  @inline(__always) func addBox(_ primitive: borrowing Primitive, clip: borrowing Clip, within bounds: PixelRect)
    -> Bool
  {
    guard case .solid = primitive.paint.kind, primitive.blending == .normal, clip.cut < 0, var shape = primitive.shape,
      shape.corners == RoundedRect.allCorners, !shape.hasBorder, !shape.isContinuous, primitive.toTarget.isAffine,
      primitive.region == .everything, clip.shape(touching: primitive) == nil
    else { return false }
    let map = primitive.toTarget
    let across = Point(map.row1.x, map.row1.y)
    let down = Point(map.row2.x, map.row2.y)
    let determinant = across.cross(down)
    let scale = Point(
      abs(determinant) / down.dot(down).squareRoot(), abs(determinant) / across.dot(across).squareRoot())
    let share = shape.widen(toOnePixelAt: scale) ?? 1
    let unit = max(scale.x, scale.y)
    let isRound = shape.radius * unit >= Outline.leastRadius
    guard !isRound || min(scale.x, scale.y) >= RoundedRect.evenEnough * unit else { return false }

    // A pixel is touched if its centre is within half a pixel of the outline.
    let radius = isRound ? shape.radius : 0
    let units = isRound ? Point(unit, unit) : scale
    let half = Point(shape.rect.width / 2 - radius, shape.rect.height / 2 - radius)
    let fringe = Point(0.5 / units.x, 0.5 / units.y)
    func reach(_ across: Double, _ down: Double) -> Double {
      let corner = (across * across + down * down).squareRoot() * (radius + fringe.x)
      let sides = abs(across) * half.x + abs(down) * half.y
      return sides + (isRound ? corner : abs(across) * fringe.x + abs(down) * fringe.y)
    }
    let lifted = map.lift(shape.rect.center)
    let center = Point(lifted.x, lifted.y)
    let reachX = reach(across.x, down.x)
    let reachY = reach(across.y, down.y)
    let isAxisAligned = map.isAxisAligned
    guard 4 * reachX * reachY <= (isAxisAligned ? Self.largestAxisAlignedBox : Self.largestRotatedBox) else {
      return false
    }
    if isAxisAligned, !isRound, case let box = map.mapAxisAligned(shape.rect).snapped,
      PixelRect(covering: box).rect == box
    {
      return false
    }

    let touched = Rect(
      minX: center.x - reachX, minY: center.y - reachY, maxX: center.x + reachX, maxY: center.y + reachY)
    let rect = PixelRect(centersIn: touched).intersection(bounds)
    guard !rect.isEmpty else { return true }
    func axis(_ gradient: Point) -> Linear { linear(SIMD3(gradient.x, gradient.y, -gradient.dot(center))) }
    let box = Box(
      x: axis(Point(down.y, -down.x) * (units.x / determinant)),
      y: axis(Point(-across.y, across.x) * (units.y / determinant)), halfWidth: Float(half.x * units.x),
      halfHeight: Float(half.y * units.y), radius: Float(radius * unit),
      color: FixedColor(primitive.paint.color * share))
    add(isRound ? .roundBox : .sharpBox, rect, index: boxes.append(box), cost: .measured)
    return true
  }
}
