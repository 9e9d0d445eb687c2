import Geometry
import Layers

extension Item {
  /// The undamped frequency of a snap in radians a second, at which it arrives in about half a second.
  private static let snapRate: Double = 16
  /// The damping ratio of a snap whose `damping` is 0.
  private static let leastSnapDamping: Double = 0.15
  /// An impact bounces only if it is faster than this, and than what so many steps of the forces add.
  private static let slowestBounce: Double = 10
  private static let stepsPerBounce: Double = 3

  /// Tells the body what acts on it during the next step, which begins at `time`.
  func prepareStep(at time: Double) {
    let wanted = dragConstraint.map(motion(in:)) ?? freeMotion(at: time)
    dragConstraint?.command = wanted.velocity
    // A finger makes up for resistance, which would otherwise look like an obstacle.
    let effort = dragConstraint == nil ? 1 : 1 + influences.material.resistance * World.tick
    let change = (wanted.velocity * effort).limited(to: Self.topSpeed) - motion.velocity
    let spinChange = wanted.spin.clamped(-Self.topSpin, Self.topSpin) - motion.spin
    body.drive(
      force: change * (mass / World.tick), torque: spinChange * inertia / World.tick,
      // What one step's force adds must not count as an impact, or an elastic item would never lie still.
      bounceThreshold: dragConstraint == nil ? max(Self.slowestBounce, Self.stepsPerBounce * change.length) : .infinity)
    radiiPerStep = (motion.velocity + change).length * World.tick / shape.innerRadius
  }

  private func freeMotion(at time: Double) -> (velocity: Point, spin: Double) {
    var acceleration = influences.push.force / mass
    var angularAcceleration = torque(of: influences.push) / inertia
    if let snap = influences.snap {
      // Gravity is left out, so that the item ends on the point and does not sag below it.
      let stiffness = Self.snapRate * Self.snapRate
      let damping = 2 * Self.snapRate * Self.leastSnapDamping.mixed(with: 1, by: snap.damping)
      let center = snap.point - (canTurn ? pivot : pivot.rotated(by: motion.angle))
      acceleration = acceleration + (center - motion.center) * stiffness - motion.velocity * damping
      angularAcceleration -= motion.angle.wrapped * stiffness + motion.spin * damping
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
