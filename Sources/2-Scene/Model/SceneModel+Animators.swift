import Layers

// What becomes of named commits without a client's asking.
extension SceneModel {
  /// To be called when the stage reports `animatorEnded`, after which `control` no longer knows the name.
  public func forgetAnimator(named name: String, transaction: Int) {
    if animators[name]?.transaction == transaction { animators[name] = nil }
  }

  public func hasAnimator(named name: String) -> Bool { animators[name] != nil }

  /// To be called when the stage reports `animatorAwaitsRewind`. Nil means that content is not ready.
  public func rewindAnimator(named name: String, transaction: Int, content: any ContentProvider) throws -> Transaction?
  {
    try edit(content) { edit in
      edit.record(.finishRewind(name: name, transaction: transaction))
      if let rewind = animators[name], rewind.transaction == transaction { rewind.perform(in: edit) }
    }
  }

  /// Ends the commit at its start as it is, for when `rewindAnimator` fails.
  public func skipRewind(named name: String, transaction: Int) -> Transaction {
    numberedTransaction(of: .finishRewind(name: name, transaction: transaction))
  }

  /// For a commit whose client has gone. Its removed layers have no ids, so nobody else could get rid of them.
  public func releaseRemovals(ofAnimator name: String) -> Transaction {
    numberedTransaction(of: .releaseRemovals(name: name))
  }
}
