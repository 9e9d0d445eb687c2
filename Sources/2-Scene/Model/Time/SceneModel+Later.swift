import Dates
import Layers
import Wire

// The commits that the op `later` leaves waiting.
extension SceneModel {
  /// In seconds. All later transactions wait behind one that is not due yet, so this bounds the wait even if the wall
  /// clock has just been set back.
  private static let longestHold: Double = 0.1

  /// Those that are due by `time`, in the order in which they take effect. The agenda then tells of the others only.
  public func pendingCommits(dueBy time: Double, epoch: UnixTime) -> [PendingCommit] {
    var due: [PendingCommit] = []
    agenda.forgetDueTimes()
    for scene in scenes.values {
      for pending in scene.pendingCommits.values {
        if pending.time(epoch: epoch) <= time { due.append(pending) } else { agenda.note(pending) }
      }
    }
    return due.sorted { ($0.time(epoch: epoch), $0.serial) < ($1.time(epoch: epoch), $1.serial) }
  }

  /// Oldest first.
  public func pendingCommits(ofScene name: String) -> [PendingCommit] {
    scenes[name]?.pendingCommits.values.sorted { $0.serial < $1.serial } ?? []
  }

  /// False once it has been carried out, replaced or cancelled.
  public func isPending(_ pending: PendingCommit) -> Bool {
    scenes[pending.scene]?.pendingCommits[pending.key] === pending
  }

  /// Has the content of a pending commit made, and changes nothing. False means that it is not ready yet.
  public func prepare(_ commit: Commit, content: any ContentProvider) throws -> Bool {
    try rehearse(content, makesPixels: true) { try Editor(edit: $0).perform(commit) }
  }

  /// Carries out `commit`, which is `pending` as decoded now. Nil means that content is not ready.
  public func carryOut(_ pending: PendingCommit, as commit: Commit, content: any ContentProvider) throws -> Transaction?
  {
    try edit(content) { edit in
      guard isPending(pending) else { return }
      edit.now.time = min(pending.time(epoch: edit.now.epoch), edit.now.time + Self.longestHold)
      edit.transaction.dueTime = edit.now.time
      try edit.setPendingCommit(nil, forKey: pending.key, in: edit.enter(scene(pending.scene)))
      try Editor(edit: edit).perform(commit)
    }
  }

  /// For one that has failed.
  public func drop(_ pending: PendingCommit) {
    guard isPending(pending) else { return }
    scenes[pending.scene]?.pendingCommits[pending.key] = nil
    agenda.pendingCount -= 1
  }

  /// Tries each `later` of a commit on the scenes as that commit leaves them. False means that content is not ready.
  func checkLaterOps(of commit: Commit, content: any ContentProvider) throws -> Bool {
    guard !commit.isRestoring, !commit.laterCommits.isEmpty else { return true }
    return try rehearse(content, makesPixels: false) { try performWithLaterOps(commit, in: $0) }
  }

  private func performWithLaterOps(_ commit: Commit, in edit: Edit) throws {
    try Editor(edit: edit).perform(commit)
    for (index, later) in commit.laterCommits {
      let mark = edit.undo.mark()
      try at(.key("ops")) { try at(.index(index)) { try performWithLaterOps(later, in: edit) } }
      edit.undo.rollBack(to: mark)
      edit.transaction.changes.removeAll()
    }
  }
}

extension Commit {
  fileprivate var laterCommits: [(index: Int, commit: Commit)] {
    ops.indices.compactMap { if case .later(_, _, let later?) = ops[$0] { ($0, later.commit) } else { nil } }
  }
}

extension Edit {
  /// Nil cancels.
  func setPendingCommit(_ later: Later?, forKey key: String, in scene: ModelScene) throws {
    let limit = model.limits.pendingCommits
    if later != nil, scene.pendingCommits[key] == nil, model.agenda.pendingCount >= limit, !isRestoring {
      throw RequestError.limit("pendingCommits", limit, "the number of commits that wait for their time")
    }
    model.agenda.lastSerial += 1
    let serial = model.agenda.lastSerial
    replace(
      key, in: scene,
      with: try later.map { try PendingCommit($0, scene: scene.name, key: key, serial: serial, now: now) })
  }

  func cancelPendingCommits(of scene: ModelScene) {
    for key in Array(scene.pendingCommits.keys) { replace(key, in: scene, with: nil) }
  }

  private func replace(_ key: String, in scene: ModelScene, with new: PendingCommit?) {
    let old = exchange(&scene.pendingCommits[key], with: new)
    let growth = (new == nil ? 0 : 1) - (old == nil ? 0 : 1)
    model.agenda.pendingCount += growth
    if let new { model.agenda.note(new) }
    undo.onRollBack { [model] in
      scene.pendingCommits[key] = old
      model.agenda.pendingCount -= growth
    }
  }
}
