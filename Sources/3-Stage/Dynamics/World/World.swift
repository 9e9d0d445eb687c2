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
  private static let patience: Int = 120

  /// Box2D goes through all contacts for each impact of a swept item. This bounds the product of the two.
  private static let sweepBudget: Int = 20_000

  /// The bounds of the layer that holds the behaviors.
  public var bounds: Rect = .null {
    didSet { if bounds != oldValue, !walls.isEmpty { changes.hasNewBounds = true } }
  }
  /// In the order in which they joined.
  public internal(set) var items: [Item] = []
  public private(set) var isAtRest: Bool = true
  /// What began or ended in the last step.
  public var contacts: [Contact] { solver.ledger.changes }

  let solver: Solver
  private(set) var ground: Body
  var behaviors: [String: Behavior] = [:]
  /// For each layer's id, the sorted keys of the behaviors that name it.
  var mentions: [String: [String]] = [:]
  var changes: Changes = Changes()
  // Dictionaries are only for looking up. Their order differs between runs, and would change the result.
  var itemsByID: [String: Item] = [:]
  var ties: [Tie] = []
  var tiesByKey: [String: Tie] = [:]
  var walls: [String: Walls] = [:]
  private var steps: Int = 0
  private var stillSteps: Int = 0
  private var hasChanged: Bool = false

  public init() {
    solver = Solver()
    ground = Body(in: solver, name: "", isBoundary: true)
  }

  deinit { demolish() }

  public subscript(id: String) -> Item? { itemsByID[id] }

  /// Puts an item somewhere else at once. It keeps its velocity.
  public func teleport(_ item: Item, to pose: Pose) {
    item.teleport(to: pose)
    wake()
  }

  /// Leads an item to `position` as a finger does: it pushes what it meets, and walls and attachments hold it back.
  /// `handle` leads from that position to the finger.
  public func hold(_ item: Item, at position: Point, handle: Point = .zero) {
    guard item.isMovable else { return teleport(item, to: Pose(position: position, rotation: item.pose.rotation)) }
    item.lead(to: position, handle: handle)
    wake()
  }

  /// Lets a held item go. Its flight starts from where it was last led, which it may not have reached yet.
  public func release(_ item: Item, velocity: Point) {
    item.grip?.throwVelocity = velocity.limited(to: Item.topSpeed)
    wake()
  }

  public func step() {
    let time = Double(steps) * Self.tick
    steps += 1
    if hasChanged {
      // Any change may take away what an item was lying on.
      for item in items where !item.isLost { item.setAwake(true) }
      for tie in ties { tie.fasten(ground: ground) }
      hasChanged = false
    }
    for tie in ties { tie.brace() }
    var isStirred = false
    for item in items {
      item.haste = 0
      if item.isParked { item.park(if: true) }
      guard !item.isParked, item.isMovable else { continue }
      if item.influences.fields.contains(where: { $0.isRestless(at: item.motion.center) }) {
        item.setAwake(true)
        isStirred = true
      }
      if item.motion.isAwake { item.prepareStep(at: time) }
    }
    sweepFastItems()
    solver.step(seconds: Self.tick)
    guard ties.isEmpty || items.allSatisfy(\.body.motion.isSound) else { return startOver() }

    var (isAwake, hasUnwound) = (false, false)
    for item in items {
      if item.finishStep() { isStirred = true }
      item.throwIfReleased()
      if item.unwind() { hasUnwound = true }
      if item.motion.isAwake, !item.isParked, item.isMovable { isAwake = true }
    }
    if hasUnwound { for tie in ties { tie.fasten(ground: ground) } }
    stillSteps = isStirred ? 0 : stillSteps + 1
    if !(isAwake || solver.ledger.hasEndsToReport) || stillSteps >= Self.patience { rest() }
  }

  /// Has the items that could jump over another swept against them; in a crowd, only the fastest.
  private func sweepFastItems() {
    let affordable = max(Self.sweepBudget / (solver.contactCount + items.count + 1), 2)
    var bar = 1.0
    while items.count(where: { $0.haste > bar }) > affordable { bar *= 1.5 }
    for item in items { item.body.isSwept = item.haste > bar }
  }

  func wake() { (stillSteps, isAtRest, hasChanged) = (0, false, true) }

  private func rest() {
    isAtRest = true
    for item in items { item.setAwake(false) }
  }

  /// Attachments that contradict each other by miles can overflow the solver, which spoils every body that they touch.
  /// The world is then built again as it was before the step, and stays still until something changes.
  private func startOver() {
    let placements = itemsByID.mapValues(\.placement)
    let kept = behaviors
    demolish()
    ground = Body(in: solver, name: "", isBoundary: true)
    changes.behaviors = kept
    update { placements[$0] }
    rest()
  }

  private func demolish() {
    removeAllBehaviors()
    update { _ in nil }
    ground.destroy()
  }
}
