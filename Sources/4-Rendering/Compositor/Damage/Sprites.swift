import Geometry
import Glibc
import Layers
import Rasters
import Stage

/// An emitter's particles as they are drawn.
enum Sprites {
  /// A particle with less weight is at the viewer or behind.
  private static let leastWeight = 0.01

  /// Visits the living particles of one of an emitter's pools.
  @inline(__always) static func forEach(of node: Node, pool: Int, withAppearance: Bool, _ visit: (Sprite) -> Void) {
    guard let system = node.particles else { return }
    let now = system.shownAge
    let depth = depthMap(of: node)
    let mode: RenderMode = node.shown.choice(.renderMode)
    for particle in system.pools[pool].particles {
      let age = Float(now - particle.birth)
      guard age >= 0, age < particle.lifetime else { continue }
      let place = particle.place(at: age)
      var sprite = Sprite(center: place.lowHalf, axis: SIMD2(place.w, 0), color: .zero, rank: 0, pool: Int32(pool))
      if let depth {
        let seen = depth.plane.apply(to: depth.flatten(SIMD4<Double>(place)))
        guard seen.z > leastWeight else { continue }
        sprite.center = SIMD2(Float(seen.x / seen.z), Float(seen.y / seen.z))
        sprite.axis /= Float(seen.z)
      }
      guard sprite.axis.x > 0 else { continue }
      if withAppearance {
        let color = particle.color(at: age)
        sprite.color = SIMD4(color.x, color.y, color.z, 1) * color.w
        if particle.spin != 0 {
          sprite.axis = SIMD2(cos(particle.spin * age), sin(particle.spin * age)) * sprite.axis.x
        }
        sprite.rank = mode == .backToFront ? place.z : mode == .oldestLast ? age : -age
      }
      visit(sprite)
    }
  }

  static func extent(of node: Node) -> Rect {
    var (low, high) = (SIMD2<Float>(repeating: .infinity), SIMD2<Float>(repeating: -.infinity))
    for (index, pool) in (node.particles?.pools ?? []).enumerated() {
      let cell = node.shown.cell(at: pool.address)
      let size = SpriteImage(cell.spriteImage, cell: cell).size
      let radius = Float(Point(size.width, size.height).length / 2)
      forEach(of: node, pool: index, withAppearance: false) { sprite in
        let (near, far) = (sprite.center - sprite.axis.x * radius, sprite.center + sprite.axis.x * radius)
        low.replace(with: near, where: near .< low)
        high.replace(with: far, where: far .> high)
      }
    }
    return Rect(minX: Double(low.x), minY: Double(low.y), maxX: Double(high.x), maxY: Double(high.y))
      .intersection(.everything)
  }

  private struct DepthMap {
    let matrix: Matrix
    /// From the parent's plane back to the emitter's.
    let plane: Projection

    func flatten(_ place: SIMD4<Double>) -> SIMD3<Double> {
      let seen = matrix.apply(to: SIMD4(place.x, place.y, place.z, 1))
      return SIMD3(seen.x, seen.y, seen.w)
    }
  }

  /// An emitter that keeps depth shows each particle where the parent's perspective puts it.
  private static func depthMap(of node: Node) -> DepthMap? {
    guard node.shown.flag(.preservesDepth) else { return nil }
    let matrix = node.matrixToParent
    return matrix.flattened.inverse.map { DepthMap(matrix: matrix, plane: $0) }
  }
}
