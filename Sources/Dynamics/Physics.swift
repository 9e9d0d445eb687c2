import Geometry
import Scene

/// Runs the behaviors of every layer on the stage.
public final class Physics: Simulator {
  /// In the order in which they began.
  private var simulations: [Simulation] = []
  /// By the serial of the layer that holds the behaviors.
  private var byHolder: [Int: Simulation] = [:]
  /// By the serial of an item's layer, which has its new parent already when a move is noted.
  private var byItem: [Int: Simulation] = [:]

  public init() {}

  public var isActive: Bool { simulations.contains(where: \.isActive) }

  public func note(_ change: NodeChange, on node: Node, in stage: Stage) {
    if case .behavior(let key, let behavior) = change {
      return simulation(heldBy: node).setBehavior(behavior, forKey: key)
    }
    guard !simulations.isEmpty else { return }
    switch change {
    case .added: node.parent.flatMap { byHolder[$0.serial] }?.admit(node)
    case .moved:
      byItem.removeValue(forKey: node.serial)?.dismiss(node)
      node.parent.flatMap { byHolder[$0.serial] }?.admit(node)
    case .removed:
      byItem.removeValue(forKey: node.serial)?.dismiss(node)
      byHolder[node.serial]?.end()
    case .set(let path):
      byItem[node.serial]?.noteSet(of: path.property, on: node)
      if path.property == .bounds { byHolder[node.serial]?.isStale = true }
    case .behavior: break
    }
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

  /// Passes on what has been noted. A finished animator changes layers too, outside any commit.
  private func catchUp() {
    for simulation in simulations {
      simulation.teleportWhatWasSet()
      guard simulation.isStale else { continue }
      for node in simulation.nodes where byItem[node.serial] === simulation {
        byItem[node.serial] = nil
        node.isSimulated = false
        (node.velocity, node.angularVelocity) = (.zero, 0)
      }
      simulation.update()
      for node in simulation.nodes { (byItem[node.serial], node.isSimulated) = (simulation, true) }
    }
    for simulation in simulations where simulation.isOver { byHolder[simulation.holder.serial] = nil }
    simulations.removeAll(where: \.isOver)
  }
}
