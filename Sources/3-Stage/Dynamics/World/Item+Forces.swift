import Geometry
import Layers

extension Item {
  /// The undamped frequency of a snap in radians a second, at which it arrives in about half a second.
  private static let snapRate: Double = 16

  /// Tells the body what acts on it during the next step, which begins at `time`.
  func prepareStep(at time: Double) {
    let wanted = grip.map(motion(in:)) ?? freeMotion(at: time)
    grip?.command = wanted.velocity
    // A finger makes up for resistance, which would otherwise look like a hindrance.
    let effort = grip == nil ? 1 : 1 + influences.material.resistance * World.tick
    let change = (wanted.velocity * effort).limited(to: Self.topSpeed) - motion.velocity
    let spinChange = wanted.spin.clamped(-Self.topSpin, Self.topSpin) - motion.spin
    body.drive(
      force: change * (mass / World.tick), torque: spinChange * inertia / World.tick,
      // What one step's force adds must not count as an impact, or an elastic item would never lie still.
      bounceThreshold: grip == nil ? max(10, 3 * change.length) : .infinity)
    haste = (motion.velocity + change).length * World.tick / figure.innerRadius
  }

  private func freeMotion(at time: Double) -> (velocity: Point, spin: Double) {
    var acceleration = influences.push.force / mass
    var angularAcceleration = torque(of: influences.push) / inertia
    if let snap = influences.snap {
      // Gravity is left out, so that the item ends on the point and does not sag below it.
      let (stiffness, drag) = (Self.snapRate * Self.snapRate, 2 * Self.snapRate * 0.15.mixed(with: 1, by: snap.damping))
      let center = snap.point - (canTurn ? pivot : pivot.rotated(by: motion.angle))
      acceleration = acceleration + (center - motion.center) * stiffness - motion.velocity * drag
      angularAcceleration -= motion.angle.wrapped * stiffness + motion.spin * drag
    } else {
      acceleration = acceleration + influences.gravity
    }
    var velocity = motion.velocity + acceleration * World.tick
    for field in influences.fields {
      velocity = field.velocity(of: self, from: velocity, at: time).limited(to: Self.topSpeed)
    }
    return (velocity, motion.spin + angularAcceleration * World.tick)
  }
}
