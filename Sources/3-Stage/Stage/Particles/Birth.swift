import Geometry
import Glibc
import Layers

/// What an emitter and one of its cells give the particles that are born in one tick.
struct Birth {
  private let emitter: LayerValues
  private let cell: LayerValues
  private let shape: EmitterShape
  private let mode: EmitterMode
  private let size: SIMD3<Double>
  private let center: SIMD3<Double>

  init(emitter: LayerValues, cell: LayerValues) {
    self.emitter = emitter
    self.cell = cell
    shape = emitter.choice(.emitterShape)
    mode = emitter.choice(.emitterMode)
    size = SIMD3(emitter.vectors[Property.emitterSize.slot].lowHalf, emitter[.emitterDepth])
    center = SIMD3(emitter.vectors[Property.emitterPosition.slot].lowHalf, emitter[.emitterZPosition])
  }

  /// Particles per second.
  var rate: Double { emitter.birthRate(of: cell) }

  /// The emitter's age, or for a nested cell its parent's, during which the cell emits.
  var window: (start: Double, end: Double) { cell.emissionWindow }

  /// A particle of a nested cell starts where its parent is, and takes on its colour.
  func particle(at time: Double, parent: Particle?, _ random: inout RandomStream) -> Particle {
    func varied(_ value: Property, _ range: Property) -> Double { cell[value] + random.spread(cell[range]) }
    let life = varied(.lifetime, .lifetimeRange) * emitter[.lifetime]
    let speed = varied(.velocity, .velocityRange) * emitter[.velocity]
    let scale = varied(.scale, .scaleRange) * emitter[.scale]
    let spin = varied(.spin, .spinRange) * emitter[.spin]
    var color = cell.vectors[Property.color.slot]
    color.lowHalf += SIMD2(random.spread(cell[.redRange]), random.spread(cell[.greenRange]))
    color.highHalf += SIMD2(random.spread(cell[.blueRange]), random.spread(cell[.alphaRange]))
    var particle = Particle(
      birth: time, lifetime: Float(life.clamped(0, LayerValues.maximumParticleLife)), spin: Float(spin),
      origin: SIMD4<Float>(SIMD4(parent == nil ? center + offset(&random) : .zero, scale)),
      velocity: SIMD4<Float>(SIMD4(direction(&random) * speed, cell[.scaleSpeed] * emitter[.scale])),
      acceleration: SIMD4<Float>(SIMD4(cell[.xAcceleration], cell[.yAcceleration], cell[.zAcceleration], 0)),
      color: SIMD4<Float>(color),
      colorSpeed: SIMD4<Float>(SIMD4(cell[.redSpeed], cell[.greenSpeed], cell[.blueSpeed], cell[.alphaSpeed])))
    if let parent {
      let age = Float(time - parent.birth)
      particle.origin += parent.place(at: age) * SIMD4(1, 1, 1, 0)
      particle.color *= parent.color(at: age)
    }
    return particle
  }

  /// A flat emitter fans its particles out in its plane; one that keeps depth fills a cone.
  private func direction(_ random: inout RandomStream) -> SIMD3<Double> {
    let latitude = cell[.emissionLatitude]
    let range = cell[.emissionRange]
    let longitude = cell[.emissionLongitude] + (emitter.flag(.preservesDepth) ? 0 : random.spread(range))
    let flat = SIMD3(cos(longitude), sin(longitude), 0)
    let axis = latitude == 0 ? flat : flat * cos(latitude) + SIMD3(0, 0, sin(latitude))
    guard emitter.flag(.preservesDepth), range != 0 else { return axis }
    let side = SIMD3(-flat.y, flat.x, 0)
    let along = 1 - random.unit() * (1 - cos(min(abs(range) / 2, .pi)))
    let turn = random.unit() * 2 * .pi
    let across: SIMD3<Double> = side * cos(turn) + axis.cross(side) * sin(turn)
    return axis * along + across * max(1 - along * along, 0).squareRoot()
  }

  /// Where on the shape a particle starts, from the shape's centre.
  private func offset(_ random: inout RandomStream) -> SIMD3<Double> {
    switch shape {
    case .point: return .zero
    case .line: return boxOffset(SIMD3(size.x, 0, 0), freeAxes: mode == .points ? 0 : 1, &random)
    case .rectangle:
      return boxOffset(SIMD3(size.x, size.y, 0), freeAxes: mode == .points ? 0 : mode == .outline ? 1 : 3, &random)
    case .cuboid:
      return boxOffset(size, freeAxes: mode == .points ? 0 : mode == .outline ? 1 : mode == .surface ? 2 : 3, &random)
    case .circle, .sphere:
      guard mode != .points else { return .zero }
      let turn = random.unit() * 2 * .pi
      let height = shape == .sphere && mode != .outline ? random.spread(2) : 0
      let isFilled = mode == .volume || (mode == .surface && shape == .circle)
      let reach: Double = isFilled ? pow(random.unit(), shape == .circle ? 1.0 / 2 : 1.0 / 3) : 1
      let ring = (1 - height * height).squareRoot()
      let direction = SIMD3<Double>(cos(turn) * ring, sin(turn) * ring, height)
      return direction * (reach * size.x)
    }
  }

  /// A point on the corners (no free axis), the edges (one), the faces (two) or the inside of a box, spread evenly.
  private func boxOffset(_ size: SIMD3<Double>, freeAxes: Int, _ random: inout RandomStream) -> SIMD3<Double> {
    var point = SIMD3(random.spread(1), random.spread(1), random.spread(1))
    guard freeAxes < 3 else { return point * size }
    let weights = freeAxes == 1 ? size : SIMD3(size.y * size.z, size.x * size.z, size.x * size.y)
    let pick = random.unit() * weights.sum()
    let chosen = pick < weights.x ? 0 : pick < weights.x + weights.y ? 1 : 2
    for axis in 0..<3 where freeAxes == 0 || (axis == chosen) == (freeAxes == 2) {
      point[axis] = point[axis] < 0 ? -0.5 : 0.5
    }
    return point * size
  }
}
