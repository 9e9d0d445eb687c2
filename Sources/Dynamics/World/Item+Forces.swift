import Geometry
import Scene

/// A finger's hold on an item.
struct Grip {
  /// Where the finger wants the layer's position.
  var target: Point
  /// The velocity that was asked for in the last step.
  var command: Point
  /// Set once the finger has lifted.
  var throwVelocity: Point?
}

extension Item {
  /// The undamped frequency of a snap in radians a second, at which it arrives in about half a second.
  private static let snapRate: Double = 16
  /// A held item that meets resistance pulls this gently, or it would tremble and crush what is in its way.
  private static let strainRate: Double = 15
  private static let topStrainSpeed: Double = 1500

  /// Tells the body what acts on it during the next step, which begins at `time`.
  func prepareStep(at time: Double) {
    let wanted = grip == nil ? freeMotion(at: time) : heldMotion()
    let change = wanted.velocity.limited(to: Self.topSpeed) - motion.velocity
    let spinChange = wanted.spin.clamped(-Self.topSpin, Self.topSpin) - motion.spin
    body.drive(
      force: change * (mass / World.tick), torque: spinChange * inertia / World.tick,
      // What one step's force adds must not count as an impact, or an elastic item would never lie still.
      bounceThreshold: grip == nil ? max(10, 3 * change.length) : .infinity,
      isFast: (motion.velocity + change).length * World.tick > figure.innerRadius)
  }

  func throwIfReleased() {
    guard let velocity = grip?.throwVelocity else { return }
    grip = nil
    setVelocity(velocity, spin: motion.spin)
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

  /// A free item reaches the finger in one step.
  private func heldMotion() -> (velocity: Point, spin: Double) {
    guard let grip else { return (motion.velocity, motion.spin) }
    let gap = grip.target + (grip.throwVelocity ?? .zero) * World.tick - pose.position
    let isHindered = (motion.velocity - grip.command).length > 0.2 * grip.command.length + 1
    let command =
      isHindered
      ? (gap * Self.strainRate).limited(to: Self.topStrainSpeed) : (gap / World.tick).limited(to: Self.topSpeed)
    self.grip?.command = command
    // Resistance is made up for, since it would otherwise look like a hindrance.
    return (command * (1 + influences.material.resistance * World.tick), motion.spin * 0.9)
  }
}
