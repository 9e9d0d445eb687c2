import Geometry
import Wire

/// Plane geometry on flattened paths.
enum Outline {
  /// The most straight pieces that the paths of one behavior may need.
  static let mostSegments: Int = 10_000
  /// The most corners that an item's shape keeps.
  static let mostCorners: Int = 32
  /// A longer hull is thinned out evenly first, since dropping corners one by one takes quadratic time.
  private static let mostHullCorners: Int = 256
  /// In points. A corner that stands out less is dropped.
  private static let leastCornerHeight: Double = 0.1
  /// The share by which the area of a convex outline may differ from that of its hull.
  private static let convexityTolerance: Double = 0.01
  /// How far a straight piece may lie from the curve that it stands for, in points.
  static let flatteningTolerance: Double = 0.2

  static func checkSize(_ segments: Int) throws {
    guard segments > mostSegments else { return }
    throw RequestError(
      .invalidValue, "too intricate: a behavior's paths may flatten to at most \(mostSegments) segments")
  }

  /// The corners of a convex outline, clockwise on the screen and no closer together than the solver can tell apart.
  static func convexCorners(of outlines: [[Point]]) throws -> [Point] {
    let drawn = outlines.filter { $0.count > 1 }
    guard drawn.count == 1 else {
      throw RequestError(.invalidValue, "a shape needs exactly one subpath, but this has \(drawn.count)")
    }
    let hull = convexHull(of: drawn[0])
    let corners = simplified(hull)
    guard corners.count >= 3, area(of: corners) >= 1 else {
      throw RequestError(.invalidValue, "the shape has no area; it must enclose at least one square point")
    }
    guard abs(abs(area(of: drawn[0])) / area(of: hull) - 1) < convexityTolerance else {
      throw RequestError(.invalidValue, "the shape is not convex; it must have no dents and must not cross itself")
    }
    return corners
  }

  private static func area(of corners: [Point]) -> Double {
    corners.indices.reduce(0) { $0 + corners[$1].cross(corners[($1 + 1) % corners.count]) } / 2
  }

  /// Andrew's monotone chain.
  private static func convexHull(of points: [Point]) -> [Point] {
    func half(_ ordered: [Point]) -> ArraySlice<Point> {
      var chain: [Point] = []
      for point in ordered {
        while chain.count >= 2, turn(chain[chain.count - 2], chain[chain.count - 1], point) <= 0 { chain.removeLast() }
        chain.append(point)
      }
      return chain.dropLast()
    }
    let sorted = points.sorted { ($0.x, $0.y) < ($1.x, $1.y) }
    return Array(half(sorted) + half(sorted.reversed()))
  }

  /// Drops the corners that stand out least from the line between their neighbours.
  private static func simplified(_ hull: [Point]) -> [Point] {
    let step = hull.count / mostHullCorners + 1
    var corners = stride(from: 0, to: hull.count, by: step).map { hull[$0] }
    while corners.count >= 3 {
      let heights = corners.indices.map { index in
        let (before, after) = (
          corners[(index + corners.count - 1) % corners.count], corners[(index + 1) % corners.count]
        )
        return turn(before, corners[index], after) / (after - before).length
      }
      guard let least = heights.indices.min(by: { heights[$0] < heights[$1] }),
        corners.count > mostCorners || heights[least] < leastCornerHeight
      else { break }
      corners.remove(at: least)
    }
    return corners
  }

  private static func turn(_ a: Point, _ b: Point, _ c: Point) -> Double { (b - a).cross(c - a) }
}
