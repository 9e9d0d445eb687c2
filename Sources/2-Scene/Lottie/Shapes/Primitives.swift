import Geometry
import Glibc
import Wire

// Paths, rectangles, ellipses and stars. Where each starts and which way it runs matters to trims and to holes.
extension Scope {
  private static let reversedDirection: Int = 3
  private static let polygonType: Int = 2
  private static let mostStarPoints: Double = 1000
  /// A vertex and its two handles.
  private static let numbersPerVertex: Int = 6

  /// Nil for an item that is no path.
  func primitive(_ item: JSON) -> Signal<Path>? {
    let contour: Signal<Contour>
    switch item.text("ty") {
    case "sh": return bezier(item["ks"], isClosed: item["closed"]?.bool)
    case "rc": contour = rectangle(item)
    case "el": contour = ellipse(item)
    case "sr": contour = star(item)
    default: return nil
    }
    let isReversed = item.integer("d") == Self.reversedDirection
    return contour.map { [budget] in
      budget.spend(segments: $0.vertices.count) ? Path([isReversed ? $0.reversed : $0]) : Path()
    }
  }

  /// Older files say beside the property whether the path is closed.
  func bezier(_ property: JSON?, isClosed: Bool?) -> Signal<Path> {
    numbers(property) { Self.numbers(ofBezier: $0.array?.first ?? $0, isClosed: isClosed) }.map { [budget] numbers in
      guard numbers.count > Self.numbersPerVertex, budget.spend(segments: numbers.count / Self.numbersPerVertex) else {
        return Path()
      }
      let vertices = stride(from: 1, to: numbers.count, by: Self.numbersPerVertex).map { start in
        func point(_ offset: Int) -> Point { Point(numbers[start + offset], numbers[start + offset + 1]) }
        return Contour.Vertex(point: point(0), inward: point(2), outward: point(4))
      }
      return Path([Contour(vertices: vertices, isClosed: numbers[0] > 0.5)])
    }
  }

  /// 1 if it is closed, and then each vertex with its handles.
  private static func numbers(ofBezier json: JSON, isClosed: Bool?) -> [Double] {
    let lists = [json.list("v"), json.list("i"), json.list("o")]
    var numbers: [Double] = [isClosed ?? json.flag("c") ? 1 : 0]
    for index in lists[0].indices {
      for list in lists {
        let point = index < list.count ? list[index].numbers.point : .zero
        numbers.append(point.x)
        numbers.append(point.y)
      }
    }
    return numbers
  }

  /// Clockwise from the top of its right side.
  private func rectangle(_ item: JSON) -> Signal<Contour> {
    let (center, size, rounding) = (point(item["p"]), point(item["s"]), number(item["r"]))
    return Signal(from: [center, size, rounding], budget) { frame in
      let half = Point(abs(size[frame].x), abs(size[frame].y)) / 2
      let corners = [Point(1, -1), Point(1, 1), Point(-1, 1), Point(-1, -1)].map {
        center[frame] + Point($0.x * half.x, $0.y * half.y)
      }
      guard rounding.constant != 0 else {
        return Contour(vertices: corners.map { Contour.Vertex(point: $0) }, isClosed: true)
      }
      let radius = rounding[frame].clamped(0, min(half.x, half.y))
      let sides = [Point(0, 1), Point(-1, 0), Point(0, -1), Point(1, 0)]
      let vertices = sides.indices.flatMap { index in
        let (reach, handle) = (sides[index] * radius, sides[index] * (radius * Contour.circleHandle))
        return [
          Contour.Vertex(point: corners[index] + reach, inward: -handle),
          Contour.Vertex(point: corners[(index + 1) % corners.count] - reach, outward: handle),
        ]
      }
      return Contour(vertices: vertices, isClosed: true)
    }
  }

  /// Clockwise from its top.
  private func ellipse(_ item: JSON) -> Signal<Contour> {
    let (center, size) = (point(item["p"]), point(item["s"]))
    return Signal(from: [center, size], budget) { frame in
      func stretched(_ unit: Point) -> Point { Point(unit.x * size[frame].x, unit.y * size[frame].y) / 2 }
      let vertices = [Point(0, -1), Point(1, 0), Point(0, 1), Point(-1, 0)].map { arm in
        let handle = stretched(Point(-arm.y, arm.x)) * Contour.circleHandle
        return Contour.Vertex(point: center[frame] + stretched(arm), inward: -handle, outward: handle)
      }
      return Contour(vertices: vertices, isClosed: true)
    }
  }

  /// A star or a polygon, clockwise from its top.
  private func star(_ item: JSON) -> Signal<Contour> {
    let (center, count, rotation) = (point(item["p"]), number(item["pt"]), number(item["r"]))
    var rings = [(radius: number(item["or"]), rounding: number(item["os"]))]
    if item.integer("sy") != Self.polygonType { rings.append((number(item["ir"]), number(item["is"]))) }
    return Signal(from: [center, count, rotation] + rings.flatMap { [$0.radius, $0.rounding] }, budget) {
      [rings] frame in
      let points = Int(floorOf: count[frame].clamped(0, Self.mostStarPoints))
      let vertices = (0..<points * rings.count).map { index in
        let ring = rings[index % rings.count]
        let angle = rotation[frame].radians - .pi / 2 + 2 * .pi * Double(index) / Double(points * rings.count)
        let arm = Point(cos(angle), sin(angle)) * ring.radius[frame]
        let handle = Point(-arm.y, arm.x) * (ring.rounding[frame].share * .pi / Double(2 * points))
        return Contour.Vertex(point: center[frame] + arm, inward: -handle, outward: handle)
      }
      return Contour(vertices: vertices, isClosed: true)
    }
  }
}
