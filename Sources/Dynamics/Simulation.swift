import Geometry
import Scene

/// Joins a world to the layer that holds its behaviors, and its items to that layer's sublayers.
final class Simulation {
  private static let position: PropertyPath = .whole(.position)
  private static let rotation: PropertyPath = .known("transform.rotation.z")

  let holder: Node
  let world: World = World()
  /// The layers of the world's items, in their order.
  private(set) var nodes: [Node] = []
  /// Whether the world needs an `update`.
  var isStale: Bool = false
  /// How far the stage is between the last two steps.
  var fraction: Double = 1
  private var isHolderGone: Bool = false
  private var setNodes: [Node] = []
  /// Whether the layers lag behind a world that has come to rest.
  private var isUnshown: Bool = false

  init(holder: Node) {
    self.holder = holder
  }

  var isActive: Bool { !world.isAtRest || isStale || !setNodes.isEmpty }
  /// A world that loses its last behavior still reports that it rests.
  var isOver: Bool { !isStale && world.behaviors.isEmpty && (world.isAtRest || isHolderGone) }

  func setBehavior(_ behavior: Behavior?, forKey key: String) {
    world.setBehavior(behavior, forKey: key)
    isStale = true
  }

  func end() {
    world.behaviors = [:]
    (isStale, isHolderGone) = (true, true)
  }

  /// Takes in a new sublayer, if a behavior is waiting for its id.
  func admit(_ node: Node) {
    if let id = node.id, world.absentIDs.contains(id) { isStale = true }
  }

  func dismiss(_ node: Node) {
    if let id = node.id { world.forget(id) }
    node.isSimulated = false
    (node.velocity, node.angularVelocity) = (.zero, 0)
    isStale = true
  }

  func noteSet(of property: Property, on node: Node) {
    if property == .position || property == .transform { setNodes.append(node) }
    if property == .bounds || property == .anchorPoint { isStale = true }
  }

  func teleportWhatWasSet() {
    for node in setNodes where node.parent === holder {
      guard let item = node.id.flatMap({ world[$0] }) else { continue }
      // Setting a scale changes the transform but not the pose.
      let pose = Self.placement(of: node).pose
      if pose != item.pose(at: fraction) { world.teleport(item, to: pose) }
    }
    setNodes.removeAll(keepingCapacity: true)
  }

  func update() {
    var sublayers: [String: Node] = [:]
    for node in holder.sublayers { if let id = node.id { sublayers[id] = node } }
    world.bounds = holder.model.bounds
    world.update { sublayers[$0].map(Self.placement) }
    nodes = world.items.compactMap { sublayers[$0.id] }
    isStale = false
  }

  func step(to time: Double, in stage: Stage) {
    guard !world.isAtRest else { return }
    world.step()
    isUnshown = true
    for contact in world.contacts {
      let event = SimulationEvent.contact(
        began: contact.began, other: contact.other, isBoundary: contact.isBoundary, point: contact.point)
      stage.events.append(StageEvent(.simulation(event), time: time, scene: holder.scene, id: contact.item))
    }
    if world.isAtRest { stage.events.append(StageEvent(.other(name: "rest", fields: [:]), time: time, node: holder)) }
  }

  func present(in stage: Stage) {
    guard isUnshown || !world.isAtRest else { return }
    isUnshown = false
    for (item, node) in zip(world.items, nodes) {
      let pose = item.pose(at: fraction)
      stage.place(Self.position, of: node, at: SIMD4(pose.position.x, pose.position.y, 0, 0))
      stage.place(Self.rotation, of: node, at: SIMD4(0, 0, pose.rotation, 0))
      (node.velocity, node.angularVelocity) = (item.velocity, item.angularVelocity)
    }
  }

  private static func placement(of node: Node) -> Placement {
    Placement(
      pose: Pose(position: node.model.point(.position), rotation: node.model[rotation].vector.z),
      size: node.model.bounds.size, anchorPoint: node.model.point(.anchorPoint))
  }
}
