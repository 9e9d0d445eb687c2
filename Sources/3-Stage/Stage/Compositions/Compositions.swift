import Layers

/// Plays the Lottie layers, once their own values have been sampled.
final class Compositions: Simulator {
  /// By the serial number of the node.
  private var players: [Int: CompositionPlayer] = [:]
  private(set) var deadline: Double = .infinity

  var isActive: Bool { false }

  func note(_ change: NodeChange, on node: Node, in stage: Stage) {
    guard node.model.type == .lottie else { return }
    switch change {
    case .added: players[node.serial] = CompositionPlayer(for: node, in: stage)
    case .set(let path): players[node.serial]?.noteChange(of: path.property, on: node, in: stage)
    default: break
    }
  }

  func tick(to time: Double, in stage: Stage) {}
  func present(fraction: Double, in stage: Stage) {}

  /// A layer that has been removed plays on during its `onOrderOut` action.
  func didSample(in stage: Stage) {
    deadline = .infinity
    var hasEnded = false
    for player in players.values {
      guard let node = player.node, node.isOnStage(stage) else {
        hasEnded = true
        continue
      }
      player.show(on: node, in: stage)
      deadline = min(deadline, player.deadline)
    }
    if hasEnded { players = players.filter { $0.value.node?.isOnStage(stage) == true } }
  }
}

extension Node {
  fileprivate func isOnStage(_ stage: Stage) -> Bool { isLeaving || handle.flatMap(stage.node) === self }
}
