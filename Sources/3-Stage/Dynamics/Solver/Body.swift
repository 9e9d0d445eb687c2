import CBox2D
import Geometry

/// Where a body's centre of mass is and how it moves.
struct Motion: Equatable {
  /// Anything larger means that the solver has overflowed.
  private static let largestSum: Double = 1e9

  var center: Point
  var angle: Double
  var velocity: Point = .zero
  var spin: Double = 0
  var isAwake: Bool = true

  /// False for NaN too.
  var isValid: Bool { center.length + velocity.length + abs(angle) + abs(spin) < Self.largestSum }
}

/// A rigid body. Destruction is explicit because its order changes Box2D's results.
final class Body {
  /// The collision behaviors that the body takes part in. Two bodies collide if they share one.
  struct Groups: Equatable {
    var withItems: [Int] = []
    var withBoundaries: [Int] = []

    var isEmpty: Bool { withItems.isEmpty && withBoundaries.isEmpty }
  }

  /// Resting shapes sink half a point into each other, so each reaches this far beyond what is drawn and they meet.
  private static let overlap: Double = 0.25
  /// The rounded rim of a polygon, which swept collision needs.
  private static let polygonSkin: Double = 1
  /// How far inside what is drawn the corners of a polygon belong.
  static let polygonInset: Double = polygonSkin - overlap
  static let mostPolygonCorners: Int = 8

  unowned let solver: Solver
  /// A layer's id or a boundary's name.
  let name: String
  let isBoundary: Bool
  let serial: Int
  /// How many other bodies it touches.
  var contactCount: Int = 0
  var groups: Groups = Groups() {
    didSet { if groups != oldValue { physics_body_refilter(handle) } }
  }
  /// Whether its path is checked against moving bodies. It always is against fixed ones.
  var isSwept: Bool = false {
    didSet { if isSwept != oldValue { physics_body_set_swept(handle, isSwept) } }
  }
  let handle: OpaquePointer

  init(in solver: Solver, name: String, isBoundary: Bool) {
    self.solver = solver
    self.name = name
    self.isBoundary = isBoundary
    serial = solver.nextSerial()
    handle = physics_body_create(solver.handle)
    physics_body_set_owner(handle, Unmanaged.passUnretained(self).toOpaque())
  }

  static func owner(_ pointer: UnsafeMutableRawPointer) -> Body { Unmanaged.fromOpaque(pointer).takeUnretainedValue() }

  func destroy() { physics_body_destroy(handle) }

  var motion: Motion {
    let motion = physics_body_motion(handle)
    return Motion(
      center: Point(metres: motion.position), angle: Double(motion.angle), velocity: Point(metres: motion.velocity),
      spin: Double(motion.spin), isAwake: motion.awake)
  }

  /// Set the matter afterwards.
  func setShapes(_ pieces: [CollisionShape.Piece]) {
    physics_body_clear_shapes(handle)
    for piece in pieces {
      switch piece {
      case .circle(let radius): physics_body_add_circle(handle, (radius + Self.overlap).metres)
      case .polygon(let corners):
        physics_body_add_polygon(handle, corners.map(\.metres), Int32(corners.count), Self.polygonSkin.metres)
      }
    }
  }

  /// Adds a line that is solid from both sides, as a loop of one-sided edges. Box2D's two-sided edges know nothing of
  /// their neighbours, and trip whatever rolls from one to the next.
  func addLine(_ points: [Point]) {
    let isClosed = points.count > 3 && points.first == points.last
    let (there, back) = (Array(points.dropLast()), Array(points.dropFirst().reversed()))
    for loop in isClosed ? [there, back] : [there + back] {
      for start in loop.indices {
        physics_body_add_edge(handle, (0..<4).map { loop[(start + $0) % loop.count].metres }, Self.overlap.metres)
      }
    }
  }

  func setMatter(_ material: Material, mass: Double, inertia: Double) {
    let matter = PhysicsMatter(
      mass: mass.bounded, inertia: material.allowsRotation ? inertia.squareMetres : 0,
      friction: material.friction.bounded, restitution: material.elasticity.bounded,
      damping: material.resistance.bounded, spinDamping: material.angularResistance.bounded,
      anchored: material.anchored)
    physics_body_set_matter(handle, matter)
  }

  func setEnabled(_ isEnabled: Bool) { physics_body_set_enabled(handle, isEnabled) }
  func setAwake(_ isAwake: Bool) { physics_body_set_awake(handle, isAwake) }
  func setVelocity(_ velocity: Point, spin: Double) { physics_body_set_velocity(handle, velocity.metres, spin.bounded) }
  func place(center: Point, angle: Double) { physics_body_place(handle, center.metres, angle.bounded) }

  func drive(force: Point, torque: Double, bounceThreshold: Double) {
    let drive = PhysicsDrive(
      force: force.metres, torque: torque.squareMetres, bounceThreshold: bounceThreshold.metres)
    physics_body_drive(handle, drive)
  }
}
