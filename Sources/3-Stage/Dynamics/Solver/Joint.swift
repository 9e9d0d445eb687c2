import CBox2D
import Geometry

/// A constraint between two bodies. It must be destroyed before either of them.
struct Joint {
  enum Rule: Equatable {
    case rod(length: Double)
    case spring(length: Double, stiffness: Double, damping: Double)
    case rope(length: Double)
    case weld
    /// The torque is in UIKit's units: a force of 1 at 100 pt.
    case hinge(frictionTorque: Double, angles: ClosedRange<Double>?)
    /// The axis is in the first body's frame.
    case slider(axis: Point, range: ClosedRange<Double>?)
  }

  struct Plan: Equatable {
    var rule: Rule
    /// From each body's centre of mass, in its frame.
    var anchorA: Point
    var anchorB: Point
    /// The second body's angle less the first's, in the neutral position.
    var referenceAngle: Double
    var bodiesCollide: Bool
  }

  let plan: Plan
  private let handle: OpaquePointer

  init(_ plan: Plan, between a: Body, _ b: Body) {
    var native = PhysicsJointPlan()
    native.anchorA = plan.anchorA.metres
    native.anchorB = plan.anchorB.metres
    native.referenceAngle = plan.referenceAngle.bounded
    native.bodiesCollide = plan.bodiesCollide
    switch plan.rule {
    case .rod(let length):
      native.kind = .rod
      native.length = length.metres
    case .rope(let length):
      native.kind = .rope
      native.length = length.metres
    case .spring(let length, let stiffness, let damping):
      native.kind = .spring
      native.length = length.metres
      native.stiffness = stiffness.bounded
      native.damping = damping.bounded
    case .weld: native.kind = .weld
    case .hinge(let frictionTorque, let angles):
      native.kind = .hinge
      native.frictionTorque = frictionTorque.bounded
      native.limited = angles != nil
      if let angles {
        native.lower = angles.lowerBound.bounded
        native.upper = angles.upperBound.bounded
      }
    case .slider(let axis, let range):
      native.kind = .slider
      native.limited = range != nil
      native.axisA = PhysicsVector(x: axis.x.bounded, y: axis.y.bounded)
      if let range {
        native.lower = range.lowerBound.metres
        native.upper = range.upperBound.metres
      }
    }
    self.plan = plan
    handle = physics_joint_create(a.handle, b.handle, native)
  }

  func destroy() { physics_joint_destroy(handle) }
}
