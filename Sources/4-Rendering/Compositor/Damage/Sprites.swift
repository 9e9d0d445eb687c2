import Geometry
import Glibc
import Layers
import Rasters
import Stage

/// An emitter's particles as they are drawn.
enum Sprites {
  /// A particle with less weight is at the viewer or behind.
  private static let leastWeight = 0.01
  /// Sprites are appended blank and then filled in, so many at a time that they are still in the processor's cache.
  private static let particlesPerBlock = 256

  /// Appends the living particles of one of an emitter's pools.
  static func append(of node: Node, pool: Int, to sprites: inout [Sprite]) {
    guard let system = node.particles else { return }
    let mode: RenderMode = node.shown.choice(.renderMode)
    let view = View(node, system)
    let particles = system.pools[pool].particles
    let blank = Sprite(center: .zero, axis: .zero, color: .zero, rank: 0, pool: Int32(pool))
    for start in stride(from: 0, to: particles.count, by: particlesPerBlock) {
      let block = start..<min(start + particlesPerBlock, particles.count)
      let first = sprites.count
      sprites.append(contentsOf: repeatElement(blank, count: block.count))
      let end = write(particles[block], in: view, mode: mode, to: &sprites, from: first)
      sprites.removeLast(sprites.count - end)
    }
  }

  /// Fills in one sprite for each particle that shows, and returns the index after the last.
  @inline(never) private static func write(
    _ particles: ArraySlice<Particle>, in view: View, mode: RenderMode, to sprites: inout [Sprite], from first: Int
  ) -> Int {
    let ranksByDepth = mode == .backToFront
    let rankPerAge: Float = mode == .oldestLast ? 1 : -1
    let source = particles.span
    var target = sprites.mutableSpan
    var next = first
    for index in source.indices {
      let (age, place) = view.state(of: source[index])
      guard place.w > 0 else { continue }
      let color = source[index].color(at: age)
      target[next].color = color * SIMD4(color.w, color.w, color.w, 1)
      target[next].center = SIMD2(place.x, place.y)
      target[next].rank = ranksByDepth ? place.z : age * rankPerAge
      let spin = source[index].spin
      target[next].axis = spin == 0 ? SIMD2(place.w, 0) : SIMD2(cos(spin * age), sin(spin * age)) * place.w
      next += 1
    }
    return next
  }

  static func extent(of node: Node) -> Rect {
    guard let system = node.particles else { return .null }
    let view = View(node, system)
    var extent = Rect.null
    for pool in system.pools {
      let cell = node.shown.cell(at: pool.address)
      let size = SpriteImage(cell.spriteImage, cell: cell).size
      let radius = Float(Point(size.width, size.height).length / 2)
      extent = extent.union(self.extent(of: pool.particles, radius: radius, in: view))
    }
    return extent.intersection(.everything)
  }

  /// `radius` is that of a particle of scale 1.
  @inline(never) private static func extent(of particles: [Particle], radius: Float, in view: View) -> Rect {
    var (left, top, right, bottom) = (Float.infinity, Float.infinity, -Float.infinity, -Float.infinity)
    for index in particles.indices {
      let place = view.state(of: particles[index]).place
      guard place.w > 0 else { continue }
      let reach = place.w * radius
      if place.x - reach < left { left = place.x - reach }
      if place.y - reach < top { top = place.y - reach }
      if place.x + reach > right { right = place.x + reach }
      if place.y + reach > bottom { bottom = place.y + reach }
    }
    return Rect(minX: Double(left), minY: Double(top), maxX: Double(right), maxY: Double(bottom))
  }

  /// When and from where an emitter's particles are seen.
  private struct View {
    private let now: Double
    private let depth: DepthMap?
    /// Quicker to test than `depth`.
    private let isFlat: Bool

    init(_ node: Node, _ system: ParticleSystem) {
      now = system.shownAge
      depth = node.shown.flag(.preservesDepth) ? DepthMap(node.matrixToParent) : nil
      isFlat = depth == nil
    }

    /// `place` has x and y as they are seen, z, and the scale, which is 0 for a particle that does not show.
    @inline(__always) func state(of particle: Particle) -> (age: Float, place: SIMD4<Float>) {
      let age = Float(now - particle.birth)
      guard age >= 0, age < particle.lifetime else { return (age, .zero) }
      let place = particle.place(at: age)
      return (age, isFlat ? place : project(place))
    }

    @inline(never) private func project(_ place: SIMD4<Float>) -> SIMD4<Float> { depth?.project(place) ?? place }
  }

  /// An emitter that keeps depth shows each particle where the parent's perspective puts it.
  private struct DepthMap {
    private let matrix: Matrix
    /// From the parent's plane back to the emitter's.
    private let plane: Projection

    init?(_ matrix: Matrix) {
      guard let plane = matrix.flattened.inverse else { return nil }
      self.matrix = matrix
      self.plane = plane
    }

    /// The scale is 0 for a particle that is at the viewer or behind.
    func project(_ place: SIMD4<Float>) -> SIMD4<Float> {
      let inSpace = matrix.apply(to: SIMD4(Double(place.x), Double(place.y), Double(place.z), 1))
      let seen = plane.apply(to: SIMD3(inSpace.x, inSpace.y, inSpace.w))
      guard seen.z > leastWeight else { return .zero }
      return SIMD4(Float(seen.x / seen.z), Float(seen.y / seen.z), place.z, place.w / Float(seen.z))
    }
  }
}
