import Geometry
import Glibc
import Layers

/// An item's shape at its present size: what it weighs, and the convex pieces that collide in its place.
struct CollisionShape: Equatable {
  enum Piece: Equatable {
    case circle(radius: Double)
    case polygon([Point])
  }

  /// Layers outside this range of sides collide as if they were at its ends.
  private static let sides: ClosedRange<Double> = 1...1e5
  private static let ellipseCorners: Int = 32
  /// An ellipse whose radii differ by less than this, in points, collides as a circle.
  private static let roundnessTolerance: Double = 0.1
  /// The least cosine between a side and the same side of the inset outline.
  private static let leastAlignment: Double = 0.99

  /// Measured from the centre of mass.
  let pieces: [Piece]
  let area: Double
  /// The centre of mass, from the centre of the layer's bounds.
  let centroid: Point
  /// The moment of inertia for each unit of mass.
  let gyration: Double
  /// The least and the greatest distance from the centre of mass to the outline.
  let innerRadius: Double
  let outerRadius: Double

  init(_ shape: ItemProperties.Shape, size: Size) {
    let x = abs(size.width).clamped(Self.sides.lowerBound, Self.sides.upperBound) / 2
    let y = abs(size.height).clamped(Self.sides.lowerBound, Self.sides.upperBound) / 2
    let corners: [Point]
    switch shape {
    case .rectangle:
      corners = [Point(-x, -y), Point(x, -y), Point(x, y), Point(-x, y)]
      area = 4 * x * y
      centroid = .zero
      gyration = (x * x + y * y) / 3
    case .ellipse:
      corners = (0..<Self.ellipseCorners).map { index in
        let angle = 2 * .pi * (Double(index) + 0.5) / Double(Self.ellipseCorners)
        return Point(x * cos(angle), y * sin(angle))
      }
      area = .pi * x * y
      centroid = .zero
      gyration = (x * x + y * y) / 4
    case .polygon(let outline):
      let moments = Self.moments(of: outline)
      corners = outline.map { $0 - moments.centroid }
      area = moments.area
      centroid = moments.centroid
      gyration = Self.moments(of: corners).gyration
    }
    let distances = corners.indices.map { Self.normal(after: $0, in: corners).dot(corners[$0]) }
    innerRadius = distances.min() ?? 0
    outerRadius = corners.map(\.length).max() ?? 0
    pieces =
      shape == .ellipse && abs(x - y) < Self.roundnessTolerance
      ? [.circle(radius: x)] : Self.pieces(of: corners, innerRadius)
  }

  /// The gyration is about the origin.
  private static func moments(of corners: [Point]) -> (area: Double, centroid: Point, gyration: Double) {
    var area = 0.0
    var first = Point.zero
    var second = 0.0
    for index in corners.indices {
      let (a, b) = (corners[index], corners[(index + 1) % corners.count])
      let triangle = a.cross(b) / 2
      area += triangle
      first = first + (a + b) * (triangle / 3)
      second += (a.dot(a) + a.dot(b) + b.dot(b)) * triangle / 6
    }
    return (area, first / area, second / area)
  }

  /// Points out of the side that starts at `index`.
  private static func normal(after index: Int, in corners: [Point]) -> Point {
    let side = corners[(index + 1) % corners.count] - corners[index]
    return Point(side.y, -side.x) / side.length
  }

  /// Insets the outline, and cuts it into a fan of polygons with few enough corners.
  private static func pieces(of corners: [Point], _ innerRadius: Double) -> [Piece] {
    let inset = min(Body.polygonInset, innerRadius / 2)
    var inner = corners.indices.map { index in
      let before = normal(after: (index + corners.count - 1) % corners.count, in: corners)
      let after = normal(after: index, in: corners)
      return corners[index] - (before + after) * (inset / (1 + before.dot(after)))
    }
    // A side shorter than the inset turns inside out. Shrinking is less exact, but always keeps the outline convex.
    let isValid = inner.indices.allSatisfy {
      normal(after: $0, in: inner).dot(normal(after: $0, in: corners)) > leastAlignment
    }
    if !isValid { inner = corners.map { $0 * (1 - inset / (corners.map(\.length).max() ?? 1)) } }
    return stride(from: 1, to: inner.count - 1, by: Body.mostPolygonCorners - 2).map { start in
      .polygon([inner[0]] + inner[start..<min(start + Body.mostPolygonCorners - 1, inner.count)])
    }
  }
}
