import Geometry
import Layers

/// All that the behaviors ask of one item.
struct Influences {
  /// The acceleration of a gravity of 1, in pt/s².
  static let unitGravity: Double = 1000
  /// The acceleration that a force of 1 gives a mass of 1, in pt/s².
  static let unitForce: Double = 100

  var material: Material = Material()
  var groups: Body.Groups = Body.Groups()
  var gravity: Point = .zero
  var push: Thrust = Thrust()
  var snap: Snap?
  /// The fixed point that it is pinned to.
  var axle: Point?
  var fields: [Field] = []
}

/// Pushes, summed about the centre of an item's bounds.
struct Thrust {
  private(set) var force: Point = .zero
  private(set) var torque: Double = 0

  mutating func add(_ push: Push) {
    force = force + push.direction * Influences.unitForce
    torque += push.offset.cross(push.direction * Influences.unitForce)
  }
}
