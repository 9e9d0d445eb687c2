import Layers
import Model

/// What ends when a client goes: its transient scenes, and the removals that it has left paused.
final class Ownership {
  private let host: SceneHost
  private var transientOwners: [String: Connection] = [:]
  /// By the name of a commit, the number of the client that made it or controlled it last.
  private var animatorOwners: [String: Int] = [:]

  init(host: SceneHost) { self.host = host }

  /// `animators` are the named commits that the transaction starts or controls.
  func note(_ transaction: Transaction, animators: [String], from connection: Connection) {
    for (scene, isTransient) in transaction.transience where isTransient { setOwner(of: scene, to: connection) }
    noteEnds(in: transaction)
    for name in animators { animatorOwners[name] = connection.number }
    // A client may have gone while its commit waited for content.
    if connection.socket == nil { clientLeft(connection) }
  }

  /// Releases the scenes that a transaction has ended, or made lasting.
  func noteEnds(in transaction: Transaction) {
    for scene in transaction.scenes where transientOwners[scene] != nil {
      if transaction.transience[scene] == false || !host.model.hasScene(named: scene) { setOwner(of: scene, to: nil) }
    }
  }

  func animatorEnded(named name: String, transaction: Int) {
    host.model.forgetAnimator(named: name, transaction: transaction)
    if !host.model.hasAnimator(named: name) { animatorOwners[name] = nil }
  }

  func clientLeft(_ connection: Connection) {
    for (name, owner) in animatorOwners where owner == connection.number {
      animatorOwners[name] = nil
      host.accept(host.model.releaseRemovals(ofAnimator: name))
    }
    for scene in connection.transientScenes.sorted() {
      setOwner(of: scene, to: nil)
      host.commit(Commit(ops: [.remove(LayerName(scene: scene), ifExists: true)])) { _ in }
    }
  }

  private func setOwner(of scene: String, to owner: Connection?) {
    transientOwners[scene]?.transientScenes.remove(scene)
    transientOwners[scene]?.wake()
    transientOwners[scene] = owner
    owner?.transientScenes.insert(scene)
  }
}

extension Commit {
  /// The named commits that it starts or controls.
  var animatorNames: [String] {
    var names = name.map { [$0] } ?? []
    for case .control(let name, _) in ops { names.append(name) }
    return names
  }
}
