import Geometry
import Layers

/// Runs all emitter layers on the fixed tick.
final class Emitters: Simulator {
  private struct Entry {
    let node: Node
    let system: ParticleSystem
    /// The time of its last tick, or nil if it was at rest then.
    var lastTick: Double?
    var wasShown: Bool = false

    var isActive: Bool {
      node.clock.rate > 0 && (system.isEmitting || system.count > 0 || (node.wakeTime < .infinity && node.isAnimated))
    }
  }

  /// An emitter's time runs no faster than this, whatever its layer's `speed`.
  private static let fastestRate: Double = 1000
  /// Seconds that are simulated before the oldest living particle was born, so that the dead have been swept.
  private static let lookBackMargin: Double = 1

  private var entries: [Entry] = []

  var isActive: Bool { entries.contains { $0.isActive } }

  var lookBack: Double {
    entries.reduce(0) { most, entry in
      guard entry.isActive else { return most }
      // The first tick is never skipped, since later ones count from it.
      guard entry.lastTick != nil else { return .infinity }
      let life = max(entry.node.model.longestParticleLife, entry.node.shown.longestParticleLife)
      return max(most, life / entry.node.clock.rate + Self.lookBackMargin)
    }
  }

  func note(_ change: NodeChange, on node: Node, in stage: Stage) {
    guard node.model.type == .emitter else { return }
    switch change {
    case .added:
      let system = ParticleSystem()
      system.configure(for: node.model)
      node.particles = system
      entries.append(Entry(node: node, system: system))
    case .set(let path) where path.property == .emitterCells: node.particles?.configure(for: node.model)
    case .set: node.particles?.wake()
    default: break
    }
  }

  func commitDidEnd(in stage: Stage) {
    dropRemoved(from: stage)
    for index in entries.indices where !entries[index].isActive { entries[index].lastTick = nil }
  }

  func tick(to time: Double, in stage: Stage) {
    var room = entries.reduce(stage.limits.particles) { $0 - $1.system.count }
    for index in entries.indices {
      let node = entries[index].node
      let system = entries[index].system
      guard entries[index].isActive else {
        entries[index].lastTick = nil
        continue
      }
      if node.isAnimated {
        // Sampled at the tick and not at the frame, so that the particles do not depend on the refresh rate.
        node.sample(at: time)
        stage.invalidate(node)
      }
      let step = min(node.clock.rate, Self.fastestRate) * Stage.tickDuration
      let gap = entries[index].lastTick.map { ((time - $0) * Stage.ticksPerSecond).rounded() - 1 } ?? 0
      if gap > 0 { system.skip(ticks: UInt64(gap), step: step, emitter: node.shown) }
      let before = system.count
      system.tick(step: step, emitter: node.shown, room: room)
      room -= system.count - before
      entries[index].lastTick = time
    }
  }

  func present(fraction: Double, in stage: Stage) {
    dropRemoved(from: stage)
    for index in entries.indices where entries[index].node.clock.rate > 0 {
      let system = entries[index].system
      let age = entries[index].system.shownAge
      system.present(fraction: entries[index].lastTick == nil ? 1 : fraction)
      let isShown = system.count > 0
      if isShown ? system.shownAge != age : entries[index].wasShown { entries[index].node.mark(.appearance) }
      entries[index].wasShown = isShown
    }
  }

  /// An emitter goes on emitting during its `onOrderOut` action.
  private func dropRemoved(from stage: Stage) {
    entries.removeAll { !$0.node.isLeaving && $0.node.handle.flatMap(stage.node) == nil }
  }
}
