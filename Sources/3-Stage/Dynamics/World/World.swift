import Geometry
import Layers
import Stage

/// The simulation of one layer's sublayers. The same calls between the same steps give the same result, bit for bit.
///
/// Changes to behaviors, bounds and sizes are collected, and take effect together in `update`.
public final class World {
  /// The length of a step in seconds.
  public static let tick: Double = Stage.tickDuration
  /// After this many steps with no visible move, what Box2D still works on (a deep pile, say) is put to sleep.
  private static let mostStillSteps: Int = 120

  /// Box2D goes through all contacts for each impact of a swept item. This bounds the product of the two.
  private static let sweepBudget: Int = 20_000
  private static let leastSweptItems: Int = 2
  /// The speed above which items are swept grows by this factor until few enough are left.
  private static let thresholdGrowth: Double = 1.5

  /// The bounds of the layer that holds the behaviors.
  public var bounds: Rect = .null {
    didSet { if bounds != oldValue, !walls.isEmpty { changes.hasNewBounds = true } }
  }
  /// In the order in which they joined.
  public internal(set) var items: [Item] = []
  public private(set) var isAtRest: Bool = true
  /// What began or ended in the last step.
  public var contacts: [Contact] { solver.contacts.changes }

  let solver: Solver
  private(set) var ground: Body
  var behaviors: [String: Behavior] = [:]
  /// For each layer's id, the sorted keys of the behaviors that name it.
  var behaviorKeys: [String: [String]] = [:]
  var changes: Changes = Changes()
  // Dictionaries are only for looking up. Their order differs between runs, and would change the result.
  var itemsByID: [String: Item] = [:]
  var joints: [AttachmentJoint] = []
  var jointsByKey: [String: AttachmentJoint] = [:]
  var walls: [String: Walls] = [:]
  private var steps: Int = 0
  private var stillSteps: Int = 0
  private var hasChanged: Bool = false

  public init() {
    solver = Solver()
    ground = Body(in: solver, name: "", isBoundary: true)
  }

  deinit { destroyBodies() }

  public subscript(id: String) -> Item? { itemsByID[id] }

  /// Puts an item somewhere else at once. It keeps its velocity.
  public func teleport(_ item: Item, to pose: Pose) {
    item.teleport(to: pose)
    wake()
  }

  /// Drags an item to `position` as a finger does: it pushes what it meets, and walls and attachments hold it back.
  /// `handle` leads from that position to the finger.
  public func hold(_ item: Item, at position: Point, handle: Point = .zero) {
    guard item.isMovable else { return teleport(item, to: Pose(position: position, rotation: item.pose.rotation)) }
    item.drag(to: position, handle: handle)
    wake()
  }

  /// Lets a held item go. Its flight starts from where it was last dragged to, which it may not have reached yet.
  public func release(_ item: Item, velocity: Point) {
    item.dragConstraint?.throwVelocity = velocity.limited(to: Item.topSpeed)
    wake()
  }

  public func step() {
    let time = Double(steps) * Self.tick
    steps += 1
    if hasChanged {
      // Any change may take away what an item was lying on.
      for item in items where !item.isLost { item.setAwake(true) }
      for joint in joints { joint.connect(ground: ground) }
      hasChanged = false
    }
    for joint in joints { joint.limitLeverage() }
    var hasMoved = false
    for item in items {
      item.radiiPerStep = 0
      if item.isParked { item.park(if: true) }
      guard !item.isParked, item.isMovable else { continue }
      if item.influences.fields.contains(where: { $0.isRestless(at: item.motion.center) }) {
        item.setAwake(true)
        hasMoved = true
      }
      if item.motion.isAwake { item.prepareStep(at: time) }
    }
    sweepFastItems()
    solver.step(seconds: Self.tick)
    guard joints.isEmpty || items.allSatisfy(\.body.motion.isValid) else { return startOver() }

    var isAwake = false
    var hasUnwound = false
    for item in items {
      if item.finishStep() { hasMoved = true }
      item.throwIfReleased()
      if item.unwind() { hasUnwound = true }
      if item.motion.isAwake, !item.isParked, item.isMovable { isAwake = true }
    }
    if hasUnwound { for joint in joints { joint.connect(ground: ground) } }
    stillSteps = hasMoved ? 0 : stillSteps + 1
    if !(isAwake || solver.contacts.hasEndsToReport) || stillSteps >= Self.mostStillSteps { rest() }
  }

  /// Has the items that could jump over another swept against them; in a crowd, only the fastest.
  private func sweepFastItems() {
    let affordable = max(Self.sweepBudget / (solver.contactCount + items.count + 1), Self.leastSweptItems)
    var threshold = 1.0
    while items.count(where: { $0.radiiPerStep > threshold }) > affordable { threshold *= Self.thresholdGrowth }
    for item in items { item.body.isSwept = item.radiiPerStep > threshold }
  }

  func wake() {
    stillSteps = 0
    isAtRest = false
    hasChanged = true
  }

  private func rest() {
    isAtRest = true
    for item in items { item.setAwake(false) }
  }

  /// Attachments that contradict each other by far can overflow the solver, which spoils every body that they touch.
  /// The world is then built again as it was before the step, and stays still until something changes.
  private func startOver() {
    let placements = itemsByID.mapValues(\.placement)
    let kept = behaviors
    destroyBodies()
    ground = Body(in: solver, name: "", isBoundary: true)
    changes.behaviors = kept
    update { placements[$0] }
    rest()
  }

  private func destroyBodies() {
    removeAllBehaviors()
    update { _ in nil }
    ground.destroy()
  }
}
