import CBox2D
import Geometry

/// Box2D's world. It and its bodies and joints speak in points, and are the only code that knows about metres.
final class Solver {
  /// A body that hides under more shapes than this waits, since finding their pairs takes quadratic time.
  private static let deepestPile: Int32 = 64
  /// Past this many pairs of near shapes, items pass through each other instead of stalling the frame.
  private static let mostContacts: Int = 60_000

  let handle: OpaquePointer
  var contacts: ContactTracker = ContactTracker()
  private var bodiesMade: Int = 0

  init() {
    handle = physics_world_create(
      { a, b in Body.owner(a).solver.letsCollide(Body.owner(a), Body.owner(b)) },
      { a, b, began, point in
        let (a, b) = (Body.owner(a), Body.owner(b))
        if began { a.solver.contacts.begin(a, b, at: Point(metres: point)) } else { a.solver.contacts.end(a, b) }
      })
  }

  deinit { physics_world_destroy(handle) }

  /// Pairs of shapes that touch or nearly do.
  var contactCount: Int { Int(physics_world_contact_count(handle)) }

  func nextSerial() -> Int {
    bodiesMade += 1
    return bodiesMade
  }

  func step(seconds: Double) {
    contacts.forgetChanges()
    physics_world_step(handle, Float(seconds))
    contacts.reportEnds()
  }

  func isCrowded(at point: Point) -> Bool {
    physics_world_count_shapes(handle, point.metres, Self.deepestPile) >= Self.deepestPile
  }

  private func letsCollide(_ a: Body, _ b: Body) -> Bool {
    let count = contactCount
    guard a.isBoundary || b.isBoundary else {
      return count < Self.mostContacts && a.groups.withItems.contains(where: b.groups.withItems.contains)
    }
    return count < 2 * Self.mostContacts && a.groups.withBoundaries.contains(where: b.groups.withBoundaries.contains)
  }
}

extension Double {
  /// Box2D is tuned for bodies of about a metre, and at this scale its units of mass and force are UIKit's.
  static let pointsPerMetre: Double = 100
  /// Leaves room for products in single precision.
  private static let largestForSolver: Double = 1e24

  /// In single precision and never NaN or infinite.
  var bounded: Float { isNaN ? 0 : Float(clamped(-Self.largestForSolver, Self.largestForSolver)) }
  var metres: Float { (self / .pointsPerMetre).bounded }
  var squareMetres: Float { (self / .pointsPerMetre).metres }
}

extension Point {
  init(metres: PhysicsVector) { self = Point(Double(metres.x), Double(metres.y)) * .pointsPerMetre }

  var metres: PhysicsVector { PhysicsVector(x: x.metres, y: y.metres) }
}
