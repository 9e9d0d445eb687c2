import Layers
import Model

/// The edits that the stage calls for: deriving values from write-backs, making the rows that a list scrolls to, and
/// taking back a commit that was reversed. They may have to wait for text, and so may the replies that should reflect them.
final class FollowUps {
  /// A drag can call for one round after another, so replies wait for no more than this many.
  private static let mostRounds: Int = 256

  private let host: SceneHost
  private let render: RenderThread
  /// Those under way. Each counts until the stage has answered its transaction, which may call for the next.
  private var unfinished: Int = 0
  private var isDeriving: Bool = false
  /// How many have finished since the waiters last ran.
  private var rounds: Int = 0
  private var waiters: [() -> Void] = []
  /// Those that wait for one more round of rows. A list that never rests must not keep them waiting for ever.
  private var overdueWaiters: [() -> Void] = []

  init(host: SceneHost, render: RenderThread) {
    self.host = host
    self.render = render
  }

  /// Runs `body` once none is under way.
  func whenDone(_ body: @escaping () -> Void) {
    if unfinished == 0 { body() } else { waiters.append(body) }
  }

  /// Runs `body` once the model reflects all that the stage has made of the transactions so far.
  func settle(then body: @escaping () -> Void) { render.synchronize { [self] in whenDone(body) } }

  func deriveIfNeeded() {
    guard host.model.hasDirtyLayers, !isDeriving else { return }
    isDeriving = true
    unfinished += 1
    host.edit { [model = host.model] in
      try model.deriveFromWriteBacks(content: $0)
    } then: { [self] result in
      if case .failure = result { host.model.forgetDirtyLayers() }
      isDeriving = false
      finish()
    }
  }

  /// While another edit is under way, this is put off until that has finished.
  func moveListWindowsIfNeeded() {
    guard host.model.hasStaleLists, unfinished == 0 else { return }
    unfinished += 1
    host.edit { [model = host.model] in
      try model.moveListWindows(content: $0)
    } then: { [self] result in
      if case .failure = result { host.model.forgetStaleLists() }
      finish()
    }
  }

  func rewind(animator name: String, transaction: Int) {
    unfinished += 1
    host.edit { [model = host.model] in
      try model.rewindAnimator(named: name, transaction: transaction, content: $0)
    } then: { [self] result in
      if case .failure = result { host.accept(host.model.skipRewind(named: name, transaction: transaction)) }
      finish()
    }
  }

  /// Scrolls to a layer that has got the focus.
  func reveal(_ layer: LayerHandle) {
    run { [host] done in
      host.edit {
        try host.model.reveal(layer, content: $0)
      } then: { _ in
        done()
      }
    }
  }

  /// Counts other work as under way, until it calls the function that it is given.
  func run(_ work: (_ done: @escaping () -> Void) -> Void) {
    unfinished += 1
    work(finish)
  }

  private func finish() {
    render.synchronize { [self] in
      unfinished -= 1
      rounds += 1
      guard unfinished == 0 || (isDeriving && rounds >= Self.mostRounds) else { return }
      rounds = 0
      var ready = exchange(&overdueWaiters, with: exchange(&waiters, with: []))
      moveListWindowsIfNeeded()
      if unfinished == 0 { ready += exchange(&overdueWaiters, with: []) }
      for waiter in ready { waiter() }
    }
  }
}
