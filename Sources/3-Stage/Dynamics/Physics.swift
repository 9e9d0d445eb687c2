import Geometry
import Layers
import Stage

/// Runs the behaviors of every layer on the stage.
public final class Physics: Simulator, BodyDragging {
  /// In the order in which they began.
  private var simulations: [Simulation] = []
  /// By the serial of the layer that holds the behaviors.
  private var byHolder: [Int: Simulation] = [:]
  /// By the serial of an item's layer, which has its new parent already when a move is noted.
  private var byItem: [Int: Simulation] = [:]

  public init() {}

  public var isActive: Bool { simulations.contains(where: \.isActive) }

  public func note(_ change: NodeChange, on node: Node, in stage: Stage) {
    switch change {
    case .behavior(let key, let behavior): simulation(heldBy: node).world.setBehavior(behavior, forKey: key)
    case .moved: dismiss(node)
    case .removed:
      dismiss(node)
      byHolder[node.serial]?.end()
    case .set(let path): if path.property == .bounds { byHolder[node.serial]?.world.bounds = node.model.bounds }
    case .added, .animated, .shifted, .focus: break
    }
    node.parent.flatMap { byHolder[$0.serial] }?.note(change, onSublayer: node)
  }

  public func commitDidEnd(in stage: Stage) {
    catchUp()
    for simulation in simulations { simulation.present(in: stage) }
  }

  public func tick(to time: Double, in stage: Stage) {
    catchUp()
    for simulation in simulations { simulation.step(to: time, in: stage) }
  }

  public func present(fraction: Double, in stage: Stage) {
    catchUp()
    for simulation in simulations {
      simulation.fraction = fraction
      simulation.present(in: stage)
    }
  }

  /// As `World.hold`. Returns false if the layer is no dynamic item.
  public func hold(_ node: Node, at position: Point, handle: Point) -> Bool {
    guard let world = byItem[node.serial]?.world, let item = node.id.flatMap({ world[$0] }) else { return false }
    world.hold(item, at: position, handle: handle)
    return true
  }

  public func release(_ node: Node, velocity: Point) {
    guard let world = byItem[node.serial]?.world, let item = node.id.flatMap({ world[$0] }) else { return }
    world.release(item, velocity: velocity)
  }

  private func simulation(heldBy node: Node) -> Simulation {
    if let running = byHolder[node.serial] { return running }
    let new = Simulation(holder: node)
    byHolder[node.serial] = new
    simulations.append(new)
    return new
  }

  private func dismiss(_ node: Node) {
    guard let simulation = byItem.removeValue(forKey: node.serial) else { return }
    if let id = node.id, simulation.world[id]?.node === node { simulation.world.forget(id) }
    node.isSimulated = false
    node.velocity = .zero
    node.angularVelocity = 0
  }

  /// Passes on what has been noted. A finished animator changes layers too, outside any commit.
  private func catchUp() {
    for simulation in simulations {
      simulation.teleportWhatWasSet()
      guard simulation.isStale else { continue }
      let (left, joined) = simulation.update()
      for node in left where byItem[node.serial] === simulation { dismiss(node) }
      for node in joined {
        byItem[node.serial] = simulation
        node.isSimulated = true
      }
    }
    for simulation in simulations where simulation.isOver { byHolder[simulation.holder.serial] = nil }
    simulations.removeAll(where: \.isOver)
  }
}
