import Geometry
import Glibc

/// A page that is rolled back over a cylinder, seen from straight above.
///
/// It has coordinates of its own. Their x counts from the **fold**, where the cylinder touches the page, toward the
/// corner that lifts first, and their y runs along the fold.
struct PageCurl {
  /// The fold is turned by this angle from the edge, so that one corner leads.
  private static let tilt = 0.35
  /// Of the cylinder, as shares of the page's shorter side: when the corner lifts, and halfway.
  private static let firstRadius = 0.03
  private static let middleRadius = 0.11
  /// What has been turned over lies beyond the layer at the end, so it fades out over this last part.
  private static let fadingPart = 0.15
  /// As shares of the radius: the standard deviation of the shadow, and how far it is shifted over the uncovered part.
  private static let shadowSoftness = 0.4
  private static let shadowShift = 0.25

  let radius: Double
  /// From its own coordinates to the layer's.
  let toLayer: Projection
  /// The box around the page as it lay flat.
  let page: Rect
  /// Of what has been lifted.
  let opacity: Double

  /// `direction` is a unit vector toward the edge that lifts.
  init(page area: Rect, direction: Point, progress: Double) {
    // A side lifts from its lower corner, and the top or the bottom from its right one.
    let lean = direction.x == 0 ? Point(1, 0) : Point(0, 1)
    let across = direction * cos(Self.tilt) + lean * sin(Self.tilt)
    let halfLength = (abs(across.x) * area.width + abs(across.y) * area.height) / 2
    let halfWidth = (abs(across.y) * area.width + abs(across.x) * area.height) / 2
    let growth = min(2 * progress, 1).squareRoot()
    radius = min(area.width, area.height) * Self.firstRadius.mixed(with: Self.middleRadius, by: growth)
    let fold = halfLength.mixed(with: -halfLength - radius, by: progress)
    let origin = area.center + across * fold
    toLayer = Projection(SIMD3(across.x, across.y, 0), SIMD3(-across.y, across.x, 0), SIMD3(origin.x, origin.y, 1))
    page = Rect(minX: -halfLength - fold, minY: -halfWidth, maxX: halfLength - fold, maxY: halfWidth)
    opacity = ((1 - progress) / Self.fadingPart).clamped(0, 1)
  }

  var shadowSigma: Double { radius * Self.shadowSoftness }
  var shadowOffset: Double { radius * Self.shadowShift }

  /// The x at which the point of the page shows that lay at `x`.
  func shown(_ x: Double) -> Double { x <= 0 ? x : x < .pi * radius ? radius * sin(x / radius) : .pi * radius - x }

  /// The box around what has been lifted of `area`, with its shadow. Both are in the layer's coordinates.
  func liftedExtent(of area: Rect) -> Rect {
    guard page.maxX > 0, let fromLayer = toLayer.inverse else { return .null }
    var lifted = Polygon(area)
    lifted.keep(fromLayer.pullBack(SIMD3(1, 0, 0)))
    // A point shows between the fold's far side and where it would if the page were creased there.
    var extent = Rect.null
    for index in 0..<lifted.count {
      let point = fromLayer.lift(Point(lifted[index].x, lifted[index].y))
      extent = extent.union(toLayer.project(Point(-point.x, point.y)) ?? area.center)
      extent = extent.union(toLayer.project(Point(radius, point.y)) ?? area.center)
    }
    return extent.outset(by: Blur.reach * shadowSigma + shadowOffset)
  }
}
