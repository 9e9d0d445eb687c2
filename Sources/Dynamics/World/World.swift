import Geometry
import Scene

/// The simulation of one layer's sublayers. The same calls between the same steps give the same result, bit for bit.
///
/// Changes to behaviors, bounds and sizes are collected, and take effect together in `update`.
public final class World {
  /// The length of a step in seconds.
  public static let tick: Double = Stage.tickDuration
  /// After this many steps with no visible move, what Box2D still works on (a deep pile, say) is put to sleep.
  private static let patience: Int = 120

  /// The bounds of the layer that holds the behaviors.
  public var bounds: Rect = .null
  /// In the order in which the behaviors, sorted by key, name them.
  public internal(set) var items: [Item] = []
  public private(set) var isAtRest: Bool = true
  /// What began or ended in the last step.
  public var contacts: [Contact] { solver.ledger.changes }

  let solver: Solver
  private(set) var ground: Body
  var behaviors: [String: Behavior] = [:]
  /// Behaviors that were set since the last update, whose one-off effects are due.
  var freshKeys: Set<String> = []
  var itemsByID: [String: Item] = [:]
  /// Layers that a behavior names but that are not there.
  var absentIDs: Set<String> = []
  var ties: [Tie] = []
  var walls: [(key: String, walls: Walls)] = []
  private var steps: Int = 0
  private var stillSteps: Int = 0
  private var hasChanged: Bool = false

  public init() {
    solver = Solver()
    ground = Body(in: solver, name: "", isBoundary: true)
  }

  deinit { demolish() }

  public subscript(id: String) -> Item? { itemsByID[id] }

  /// Adds or replaces a behavior, or removes it for nil.
  public func setBehavior(_ behavior: Behavior?, forKey key: String) {
    behaviors[key] = behavior
    freshKeys.insert(key)
  }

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
      if item.isParked { item.park(if: true) }
      guard !item.isParked, item.isMovable else { continue }
      if item.influences.fields.contains(where: { $0.isRestless(at: item.motion.center) }) {
        item.setAwake(true)
        isStirred = true
      }
      if item.motion.isAwake { item.prepareStep(at: time) }
    }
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
    behaviors = kept
    update { placements[$0] }
    rest()
  }

  private func demolish() {
    behaviors = [:]
    update { _ in nil }
    ground.destroy()
  }
}
