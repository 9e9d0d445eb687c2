import Geometry

/// The large opaque quadrangles of one pass that are rotated or in perspective. A backend can cut them out of one
/// another.
public struct RotatedOcclusion {
  private struct Occluder {
    /// In the pass's pixels. Each is the distance from an edge, and positive inside.
    let edges: InlineArray<4, SIMD3<Double>>
    /// It is drawn only within this.
    let box: PixelRect
    let bounds: PixelRect
    let primitive: Int
  }

  /// By so many pixels the parts of a quadrangle overlap, so that rounding leaves no crack between them.
  public static let overlap: Double = 0.01
  /// A smaller quadrangle does not repay the cutting.
  private static let leastArea = 32768
  /// A corner with less weight is too near to the viewer for its edges to be exact.
  private static let leastWeight = 0.01
  private static let mostOccluders = 64
  private static let mostCuts = 6
  /// Each edge of an occluder can add one vertex to a piece.
  private static let verticesPerCut = 4

  /// From front to back.
  private var occluders: [Occluder] = []

  public var isEmpty: Bool { occluders.isEmpty }

  mutating func removeAll() { occluders.removeAll(keepingCapacity: true) }

  /// Nothing may show through the primitives, and they must be added from front to back.
  @inline(__always) mutating func add(_ primitive: borrowing Primitive, at index: Int, clip: borrowing Clip) {
    guard occluders.count < Self.mostOccluders, let shape = primitive.shape, clip.shape == nil else { return }
    let rect = shape.rect.outset(x: -shape.radius, y: 0).intersection(primitive.region)
    let map = primitive.toTarget
    guard !rect.isEmpty, case let bounds = PixelRect(covering: map.bounds(of: rect)).intersection(clip.box),
      bounds.area >= Self.leastArea, (0..<4).allSatisfy({ map.lift(rect.corner($0)).z > Self.leastWeight })
    else { return }
    let edges = InlineArray<4, SIMD3<Double>> { side in
      let line = map.lift(rect.corner(side)).cross(map.lift(rect.corner((side + 1) & 3)))
      let length = Point(line.x, line.y).length * (line.dot(map.lift(rect.center)) < 0 ? -1 : 1)
      return line / length - SIMD3(0, 0, RoundedRect.edgeWidth)
    }
    guard edges.indices.allSatisfy({ edges[$0].sum().isFinite }) else { return }
    occluders.append(Occluder(edges: edges, box: clip.box, bounds: bounds, primitive: index))
  }

  /// Visits the parts of an opaque piece of a primitive that remain to be drawn. They overlap a little.
  public func carve(
    _ piece: Polygon, of index: Int, by map: Projection, within bounds: PixelRect, _ visit: (Polygon) -> Void
  ) {
    var cutsLeft = Self.mostCuts
    func carve(_ piece: Polygon, from first: Int) {
      for number in first..<occluders.count where cutsLeft > 0 && piece.count + Self.verticesPerCut <= piece.capacity {
        guard occluders[number].primitive > index else { break }
        let occluder = occluders[number]
        guard occluder.bounds.intersection(bounds).area >= Occlusion.leastArea, occluder.box.contains(bounds) else {
          continue
        }
        var rest = piece
        for side in 0..<4 { rest.keep(map.pullBack(occluder.edges[side])) }
        guard rest.area(seenThrough: map) >= Double(Occlusion.leastArea) else { continue }
        rest = piece
        cutsLeft -= 1
        for side in 0..<4 {
          var part = rest
          part.keep(map.pullBack(SIMD3(0, 0, Self.overlap) - occluder.edges[side]))
          if part.count > 2 { carve(part, from: number + 1) }
          rest.keep(map.pullBack(occluder.edges[side]))
        }
        return
      }
      visit(piece)
    }
    carve(piece, from: 0)
  }
}
