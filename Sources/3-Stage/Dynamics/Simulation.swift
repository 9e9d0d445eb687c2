import Geometry
import Layers
import Stage

/// Joins a world to the layer that holds its behaviors, and its items to that layer's sublayers.
final class Simulation {
  private static let position: PropertyPath = .whole(.position)
  private static let rotation: PropertyPath = .known("transform.rotation.z")

  let holder: Node
  let world: World = World()
  /// How far the stage is between the last two steps.
  var fraction: Double = 1
  private var isHolderGone: Bool = false
  private var setNodes: [Node] = []
  /// Whether the layers lag behind a world that has come to rest.
  private var isUnshown: Bool = false

  init(holder: Node) {
    self.holder = holder
    world.bounds = holder.model.bounds
  }

  var isStale: Bool { !world.changes.isEmpty }
  var isActive: Bool { !world.isAtRest || isStale || !setNodes.isEmpty }
  /// A world that loses its last behavior still reports that it rests.
  var isOver: Bool { !isStale && world.behaviors.isEmpty && (world.isAtRest || isHolderGone) }

  func end() {
    world.removeAllBehaviors()
    isHolderGone = true
  }

  func note(_ change: NodeChange, onSublayer node: Node) {
    guard let id = node.id else { return }
    switch change {
    case .added, .moved: world.noteChange(ofLayer: id)
    case .set(let path):
      if path.property == .position || path.property == .transform, node.isSimulated { setNodes.append(node) }
      if path.property == .bounds || path.property == .anchorPoint { world.noteChange(ofLayer: id) }
    case .removed, .behavior, .animated, .shifted, .focus: break
    }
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

  /// Returns the layers that have stopped being items, and those that have begun.
  func update() -> (left: [Node], joined: [Node]) {
    var sublayers: [String: Node]?
    func sublayer(_ id: String) -> Node? {
      if sublayers == nil {
        sublayers = Dictionary(holder.sublayers.compactMap { node in node.id.map { ($0, node) } }) { first, _ in first }
      }
      return sublayers?[id]
    }
    let left = world.update { (world[$0]?.node ?? sublayer($0)).map(Self.placement) }
    let joined = world.items.reversed().prefix { $0.node == nil }
    for item in joined { item.node = sublayer(item.id) }
    return (left.compactMap(\.node), joined.compactMap(\.node))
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
    for item in world.items {
      guard let node = item.node else { continue }
      let pose = item.pose(at: fraction)
      stage.place(Self.position, of: node, at: SIMD4(pose.position.x, pose.position.y, 0, 0))
      stage.place(Self.rotation, of: node, at: SIMD4(0, 0, pose.rotation, 0))
      node.velocity = item.velocity
      node.angularVelocity = item.angularVelocity
    }
  }

  private static func placement(of node: Node) -> Placement {
    Placement(
      pose: Pose(position: node.model.point(.position), rotation: node.model[rotation].vector.z),
      size: node.model.bounds.size, anchorPoint: node.model.point(.anchorPoint))
  }
}
