import Geometry
import Glibc

/// A convex polygon whose vertices run clockwise on the screen.
struct ConvexPolygon {
  /// So many straight pieces stand for a rounded corner.
  private static let piecesPerCorner: Int = 6

  private(set) var vertices: [Point]

  var isEmpty: Bool { vertices.count < 3 }
  var bounds: Rect { vertices.reduce(.null) { $0.union($1) } }
  var area: Double { abs(signedArea) }

  private var signedArea: Double {
    vertices.indices.reduce(0) { $0 + (vertices[$1] - vertices[0]).cross(next(after: $1) - vertices[0]) } / 2
  }

  /// `corners` has the bits of `maskedCorners`.
  init(_ rect: Rect, cornerRadius: Double = 0, corners: Int = 0) {
    let radius = cornerRadius.clamped(0, min(rect.width, rect.height) / 2)
    vertices = []
    // From the top left, with the bit of each corner.
    for (quarter, bit) in [0, 1, 3, 2].enumerated() {
      let side = Point(bit & 1 == 0 ? -1 : 1, bit & 2 == 0 ? -1 : 1)
      let corner = Point(side.x < 0 ? rect.minX : rect.maxX, side.y < 0 ? rect.minY : rect.maxY)
      guard radius > 0, corners >> bit & 1 == 1 else {
        vertices.append(corner)
        continue
      }
      for piece in 0...Self.piecesPerCorner {
        let angle = .pi + (Double(quarter) + Double(piece) / Double(Self.piecesPerCorner)) * .pi / 2
        vertices.append(corner - side * radius + Point(cos(angle), sin(angle)) * radius)
      }
    }
  }

  /// Leaves out what lies behind the viewer.
  func projected(by projection: Projection) -> ConvexPolygon {
    var result = self
    if !projection.isAffine { result.keep { projection.lift($0).z - 2 * Projection.nearestWeight } }
    result.vertices = result.vertices.compactMap(projection.project)
    if result.signedArea < 0 { result.vertices.reverse() }
    return result
  }

  func intersection(_ other: ConvexPolygon) -> ConvexPolygon {
    var inside = other.isEmpty ? other : self
    for edge in other.vertices.indices where !inside.isEmpty { inside.keep { other.depth(of: $0, behind: edge) } }
    return inside
  }

  /// The pieces that lie outside `other`.
  func subtracting(_ other: ConvexPolygon) -> [ConvexPolygon] {
    guard intersection(other).area > 0 else { return [self] }
    var pieces: [ConvexPolygon] = []
    var inside = self
    for edge in other.vertices.indices where other.vertices[edge] != other.next(after: edge) {
      var outside = inside
      outside.keep { -other.depth(of: $0, behind: edge) }
      if outside.area > 0 { pieces.append(outside) }
      inside.keep { other.depth(of: $0, behind: edge) }
    }
    return pieces
  }

  private func next(after index: Int) -> Point { vertices[(index + 1) % vertices.count] }

  /// Positive on the inner side of an edge.
  private func depth(of point: Point, behind edge: Int) -> Double {
    (next(after: edge) - vertices[edge]).cross(point - vertices[edge])
  }

  /// Keeps the part in which a linear function is not negative.
  private mutating func keep(where function: (Point) -> Double) {
    var kept: [Point] = []
    for index in vertices.indices {
      let (start, end) = (vertices[index], next(after: index))
      let (first, second) = (function(start), function(end))
      if first >= 0 { kept.append(start) }
      if first * second < 0 { kept.append(start + (end - start) * (first / (first - second))) }
    }
    vertices = kept
  }
}
