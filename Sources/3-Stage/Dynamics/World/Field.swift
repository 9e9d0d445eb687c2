import Geometry
import Glibc
import Layers

/// The laws of the ten fields.
final class Field {
  /// In points: the distance at which a field has exactly its strength, and the least that a falloff is computed for.
  private static let unitDistance: Double = 100
  private static let leastRadius: Double = 1
  /// Nearer to the centre than this, an item has no direction from it.
  private static let centerTolerance: Double = 1e-9
  /// A negative drag multiplies a velocity by at most e to this power in one step.
  private static let mostGrowthExponent: Double = 10
  /// The size of a cell of noise in points, at a smoothness of 0 and of 1.
  private static let finestNoise: Double = 20
  private static let smoothestNoise: Double = 400

  private let field: ForceField

  init(_ field: ForceField) {
    self.field = field
  }

  /// Whether it could move an item that is at rest at `center`.
  func isRestless(at center: Point) -> Bool {
    field.kind == .noise && field.animationSpeed > 0 && field.strength != 0 && covers(center)
  }

  /// What one step in the field makes of a velocity.
  func velocity(of item: Item, from velocity: Point, at time: Double) -> Point {
    let center = item.motion.center
    guard covers(center) else { return velocity }
    let offset = center - field.position
    let distance = offset.length
    let outward = distance > Self.centerTolerance ? offset / distance : .zero
    let radius = max(distance, field.minimumRadius, Self.leastRadius)
    let falloff = field.falloff == 0 ? 1 : pow(radius / Self.unitDistance, -field.falloff)
    let strength = field.strength * falloff
    let gravity = strength * Influences.unitGravity * World.tick
    let rate = strength / item.mass * World.tick
    let force = rate * Influences.unitForce
    let charge = item.influences.material.charge
    switch field.kind {
    case .linearGravity: return velocity + field.direction * gravity
    case .radialGravity: return velocity - outward * gravity
    case .velocity: return field.direction * strength
    // A spring that is too stiff for the step would gain energy.
    case .spring: return velocity - offset * min(rate, 1 / World.tick)
    case .electric: return velocity + outward * (force * charge)
    // Turning and decay are exact, so that neither can overshoot.
    case .magnetic: return velocity.rotated(by: rate * charge)
    case .drag: return field.direction + (velocity - field.direction) * exp(min(-rate, Self.mostGrowthExponent))
    case .vortex: return velocity + Point(-outward.y, outward.x) * force
    case .noise: return velocity + noise(at: offset, time) * force
    case .turbulence: return velocity + noise(at: offset, time) * (rate * velocity.length)
    }
  }

  private func covers(_ center: Point) -> Bool { field.region?.contains(center - field.position) ?? true }

  private func noise(at offset: Point, _ time: Double) -> Point {
    let cell = Self.finestNoise.mixed(with: Self.smoothestNoise, by: field.smoothness)
    return Noise.vector(at: SIMD3(offset.x / cell, offset.y / cell, time * field.animationSpeed))
  }
}

/// Smooth value noise with each component in −1…1. It depends on nothing but its argument.
enum Noise {
  private static let period: Double = 0x1p20

  static func vector(at place: SIMD3<Double>) -> Point {
    let floor = place.rounded(.down)
    let fraction = place - floor
    let blend = fraction * fraction * (3 - 2 * fraction)
    var sum = Point.zero
    for corner in 0..<8 {
      var weight = 1.0
      var hash: UInt64 = 0
      for axis in 0..<3 {
        let isUpper = corner >> axis & 1 == 1
        weight *= isUpper ? blend[axis] : 1 - blend[axis]
        let cell = Int(floorOf: (floor[axis] + (isUpper ? 1 : 0)).truncatingRemainder(dividingBy: period))
        hash = (hash ^ UInt64(truncatingIfNeeded: cell)).scrambled
      }
      sum = sum + (Point(Double(hash >> 32), Double(hash & 0xffff_ffff)) / 0x1p31 - Point(1, 1)) * weight
    }
    return sum
  }
}
