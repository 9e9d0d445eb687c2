import Geometry
import Glibc

/// Makes an item follow a finger.
struct DragConstraint {
  /// Where the finger wants the layer's position.
  var target: Point
  /// From `target` to the finger.
  let handle: Point
  /// Where the finger came down, and the item's angle then.
  let start: (finger: Point, angle: Double)
  /// The velocity that was asked for in the last step.
  var command: Point
  /// Set once the finger has lifted.
  var throwVelocity: Point?

  /// Where the finger will be after the next step, as far as is known.
  var finger: Point { target + handle + (throwVelocity ?? .zero) * World.tick }
}

extension Item {
  /// A held item that meets resistance pulls this gently, or it would tremble and crush what is in its way.
  private static let strainRate: Double = 15
  private static let topStrainSpeed: Double = 1500
  /// Nearer to an axle than this, a finger has no leverage.
  private static let shortestCrank: Double = 4
  /// An item is blocked if it misses the velocity that was asked for by this share, plus this many points a second.
  private static let blockedShare: Double = 0.2
  private static let blockedSpeed: Double = 1
  /// What one step leaves of a held item's spin.
  private static let spinRetention: Double = 0.9

  func drag(to target: Point, handle: Point) {
    dragConstraint = DragConstraint(
      target: target, handle: dragConstraint?.handle ?? handle,
      start: dragConstraint?.start ?? (target + handle, angle),
      command: dragConstraint?.command ?? motion.velocity)
  }

  /// A free item reaches the finger in one step, and one on an axle turns toward it.
  func motion(in constraint: DragConstraint) -> (velocity: Point, spin: Double) {
    let isBlocked =
      (motion.velocity - constraint.command).length > Self.blockedShare * constraint.command.length + Self.blockedSpeed
    let rate = isBlocked ? Self.strainRate : 1 / World.tick
    guard let axle = influences.axle else {
      let gap = constraint.finger - constraint.handle - pose.position
      return (
        (gap * rate).limited(to: isBlocked ? Self.topStrainSpeed : Self.topSpeed), motion.spin * Self.spinRetention
      )
    }
    let held = (constraint.start.finger - axle).rotated(by: angle - constraint.start.angle)
    let wanted = constraint.finger - axle
    let hasLeverage = min(held.length, wanted.length) >= Self.shortestCrank
    return turning(about: axle, at: hasLeverage ? atan2(held.cross(wanted), held.dot(wanted)) * rate / 2 : 0)
  }

  func throwIfReleased() {
    guard let held = dragConstraint, let velocity = held.throwVelocity else { return }
    dragConstraint = nil
    guard let axle = influences.axle else { return setVelocity(velocity, spin: motion.spin) }
    let crank = held.finger - axle
    let thrown = turning(
      about: axle, at: crank.length < Self.shortestCrank ? 0 : crank.cross(velocity) / crank.dot(crank))
    setVelocity(thrown.velocity, spin: thrown.spin)
  }

  private func turning(about axle: Point, at spin: Double) -> (velocity: Point, spin: Double) {
    let arm = motion.center - axle
    return (Point(-arm.y, arm.x) * spin, spin)
  }
}
