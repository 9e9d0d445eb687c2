import Geometry
import Glibc
import Layers
import Stage

/// Where a layer is: its `position` and its `transform.rotation.z`.
public struct Pose: Equatable, Sendable {
  public var position: Point
  public var rotation: Double

  public init(position: Point, rotation: Double = 0) {
    self.position = position
    self.rotation = rotation
  }
}

/// What the simulation needs to know about a layer.
public struct Placement: Equatable, Sendable {
  public var pose: Pose
  public var size: Size
  public var anchorPoint: Point

  public init(pose: Pose, size: Size, anchorPoint: Point = Point(0.5, 0.5)) {
    self.pose = pose
    self.size = size
    self.anchorPoint = anchorPoint
  }
}

/// A layer that at least one behavior moves.
public final class Item {
  private static let masses: ClosedRange<Double> = 1e-6...1e6
  /// In square points. At a density of 1 it has a mass of 1.
  private static let unitArea: Double = 100 * 100
  /// The most by which the mass times the square of a joint's lever may exceed the inertia.
  private static let mostLeverage: Double = 1000
  /// In pt/s². A free item that accelerates more than this is kept awake.
  private static let wakingAcceleration: Double = 0.5
  /// In points.
  private static let leastVisibleMove: Double = 0.1
  /// In radians. Past this, single precision would make a rotation uneven.
  private static let largestBodyAngle: Double = 64
  /// Box2D moves nothing farther in a step anyway.
  private static let longestStep: Double = 200
  static let topSpeed: Double = longestStep / World.tick
  static let topSpin: Double = .pi / 2 / World.tick

  public var id: String { body.name }
  /// As of the last step.
  public var pose: Pose { placement.pose }
  /// As of the step before.
  public private(set) var previousPose: Pose
  public var velocity: Point { dragConstraint?.throwVelocity ?? motion.velocity }
  public var angularVelocity: Double { motion.spin }

  let body: Body
  private(set) var placement: Placement
  private(set) var influences: Influences = Influences()
  private(set) var shape: CollisionShape
  private(set) var mass: Double = 1
  private(set) var inertia: Double = 1
  private(set) var motion: Motion = Motion(center: .zero, angle: 0)
  /// Whole turns that are kept out of the body's angle, which has only single precision.
  private(set) var turns: Double = 0
  /// The layer's position, from the centre of mass in the item's frame.
  private(set) var pivot: Point = .zero
  /// Taken out of the simulation for now: lost in the distance, or waiting for room.
  private(set) var isParked: Bool = false
  var dragConstraint: DragConstraint?
  /// How many times its inner radius it will move in the next step.
  var radiiPerStep: Double = 0
  /// The layer that it moves, where there is a stage.
  var node: Node?
  /// Where it was when it last made a move that could be seen.
  private var lastVisibleMotion: Motion = Motion(center: .zero, angle: 0)

  init(id: String, at placement: Placement, in solver: Solver) {
    body = Body(in: solver, name: id, isBoundary: false)
    self.placement = placement
    previousPose = placement.pose
    shape = CollisionShape(.rectangle, size: placement.size)
    pivot = Self.pivot(of: placement, shape)
    teleport(to: pose)
  }

  /// The pose `fraction` of the way from the step before to the last one.
  public func pose(at fraction: Double) -> Pose {
    Pose(
      position: previousPose.position.mixed(with: pose.position, by: fraction),
      rotation: previousPose.rotation.mixed(with: pose.rotation, by: fraction))
  }

  var isMovable: Bool { !influences.material.anchored }
  var canTurn: Bool { isMovable && influences.material.allowsRotation }
  var angle: Double { turns + motion.angle }
  var isLost: Bool { max(abs(motion.center.x), abs(motion.center.y)) > Behavior.reach }

  /// Brings the body in line with its behaviors and its layer's size, and leaves alone what has not changed.
  func adopt(_ next: Influences, _ layer: Placement) {
    let isReshaped = next.material.shape != influences.material.shape || layer.size != placement.size
    placement.size = layer.size
    placement.anchorPoint = layer.anchorPoint
    if isReshaped { shape = CollisionShape(next.material.shape, size: layer.size) }
    let nextPivot = Self.pivot(of: placement, shape)
    let startsSnapping = next.snap != nil && influences.snap == nil
    if nextPivot != pivot || (startsSnapping && abs(pose.rotation) > .pi) {
      pivot = nextPivot
      teleport(to: Pose(position: pose.position, rotation: startsSnapping ? pose.rotation.wrapped : pose.rotation))
    }
    if isReshaped || next.groups.isEmpty != influences.groups.isEmpty {
      park(if: !next.groups.isEmpty && influences.groups.isEmpty)
      body.setShapes(next.groups.isEmpty ? [] : shape.pieces)
    }
    influences = next
    body.groups = next.groups
    mass = (shape.area / Self.unitArea * next.material.density).clamped(Self.masses.lowerBound, Self.masses.upperBound)
    inertia = mass * shape.gyration
    body.setMatter(next.material, mass: mass, inertia: inertia)
    motion = body.motion
  }

  /// Makes the item hard enough to turn for a joint `lever` away from its centre of mass. The solver could not invert
  /// the joint's matrix otherwise, and the joint hides the difference.
  func limitLeverage(forLever lever: Double) {
    let least = mass * lever * lever / Self.mostLeverage
    guard inertia < least else { return }
    inertia = least
    body.setMatter(influences.material, mass: mass, inertia: inertia)
  }

  /// Keeps the velocity.
  func teleport(to target: Pose) {
    placement.pose = target
    previousPose = target
    let angle = target.rotation.wrapped
    turns = target.rotation - angle
    body.place(center: (target.position - pivot.rotated(by: angle)).limited(to: 2 * Behavior.reach), angle: angle)
    motion = body.motion
    park(if: !influences.groups.isEmpty)
  }

  func setVelocity(_ velocity: Point, spin: Double) {
    body.setVelocity(velocity.limited(to: Self.topSpeed), spin: canTurn ? spin.clamped(-Self.topSpin, Self.topSpin) : 0)
    motion = body.motion
  }

  /// Gives it one second's worth of a thrust at once.
  func applyImpulse(_ thrust: Thrust) {
    setVelocity(motion.velocity + thrust.force / mass, spin: motion.spin + torque(of: thrust) / inertia)
  }

  func torque(of thrust: Thrust) -> Double {
    shape.centroid == .zero
      ? thrust.torque : thrust.torque - shape.centroid.rotated(by: motion.angle).cross(thrust.force)
  }

  func setAwake(_ isAwake: Bool) {
    body.setAwake(isAwake)
    motion = body.motion
    if !isAwake { previousPose = pose }
  }

  /// Takes a lost item out of the simulation, and one that would join a crowd if `mindsCrowds`; else puts it back.
  func park(if mindsCrowds: Bool) {
    isParked = isLost || (mindsCrowds && body.solver.isCrowded(at: motion.center))
    body.setEnabled(!isParked)
    if isLost { setAwake(false) }
  }

  /// Reads the result of a step. Returns whether the item has moved far enough, since it last did, to be seen.
  func finishStep() -> Bool {
    previousPose = pose
    let before = motion
    motion = body.motion
    guard motion.center != before.center || motion.angle != before.angle else { return false }
    placement.pose = Pose(
      position: pivot == .zero ? motion.center : motion.center + pivot.rotated(by: angle), rotation: angle)
    if isLost { park(if: false) }
    // Box2D would put it to sleep at the slow end of a gentle swing.
    if body.contactCount == 0, (motion.velocity - before.velocity).length > Self.wakingAcceleration * World.tick {
      body.setAwake(true)
    }
    let distance =
      (motion.center - lastVisibleMotion.center).length + abs(motion.angle - lastVisibleMotion.angle)
      * shape.outerRadius
    guard distance > Self.leastVisibleMove else { return false }
    lastVisibleMotion = motion
    return true
  }

  /// Moves whole turns out of the body's angle once there are many. Returns whether it did.
  func unwind() -> Bool {
    guard abs(motion.angle) > Self.largestBodyAngle else { return false }
    let angle = motion.angle.wrapped
    turns += motion.angle - angle
    body.place(center: motion.center, angle: angle)
    motion = body.motion
    return true
  }

  private static func pivot(of placement: Placement, _ shape: CollisionShape) -> Point {
    let anchor = placement.anchorPoint
    let size = placement.size
    let fromCenter = Point((anchor.x - 0.5) * size.width, (anchor.y - 0.5) * size.height)
    return (fromCenter - shape.centroid).limited(to: Behavior.reach)
  }
}

extension Double {
  /// The same angle within half a turn of zero.
  var wrapped: Double { remainder(dividingBy: 2 * .pi) }
}

extension Point {
  func rotated(by angle: Double) -> Point {
    let (sine, cosine) = (sin(angle), cos(angle))
    return Point(x * cosine - y * sine, x * sine + y * cosine)
  }

  /// No longer than `limit`. What is not finite becomes zero.
  func limited(to limit: Double) -> Point {
    let length = length
    return length <= limit ? self : length.isFinite ? self * (limit / length) : .zero
  }
}
