/// How to take back each step of an edit.
final class UndoLog {
  private var steps: [() -> Void] = []
  /// A layer's state is saved once in each epoch. A new one begins with every edit and every mark.
  private(set) var epoch: Int = 0

  /// Returns a point to roll back to.
  func mark() -> Int {
    epoch += 1
    return steps.count
  }

  func onRollBack(_ step: @escaping () -> Void) { steps.append(step) }

  /// Call this before changing the layer's state.
  func save(_ layer: ModelLayer) {
    guard layer.savedEpoch != epoch else { return }
    layer.savedEpoch = epoch
    onRollBack { [state = layer.state] in
      layer.state = state
      layer.updateLoad()
    }
  }

  func rollBack(to mark: Int = 0) {
    while steps.count > mark { steps.removeLast()() }
    epoch += 1
  }

  /// Makes the steps so far final.
  func clear() {
    steps = []
    epoch += 1
  }
}
