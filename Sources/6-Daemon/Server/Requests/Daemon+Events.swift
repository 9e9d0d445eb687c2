import Engine
import Layers
import Model
import Platform
import Stage
import Wire

// Passes on what the render thread reports: to the model, the log and the subscribers.
extension Daemon {
  /// Write-backs and the views of lists have been absorbed before.
  func take(_ event: RenderEvent) throws {
    switch event {
    case .frame(let frame): take(frame)
    case .stage(let event): take(event)
    case .outputs(let outputs, let time): take(outputs, time: time)
    case .writeBack: break
    case .presented(let transaction, let time, let lit):
      commits.presented(upTo: transaction, time: time) { outputs?.index(ofSceneOutput: $0).map(lit.contains) ?? false }
    case .started(let origin):
      timekeeper.noteStart(origin: origin)
      if render.clock == .real { host.library.videos.noteStart(origin: origin) }
    case .alarm(let time, let end): followUps.whenDone { [timedChanges] in timedChanges.takeAlarm(at: time, end: end) }
    case .heartbeat: Systemd.notify("WATCHDOG=1")
    case .log(.info, let event, let message): log.info(event, message)
    case .log(.warning, let event, let message): log.warning(event, message)
    case .status(let text): Systemd.setStatus(text)
    case .failed(let message): throw Failure(message)
    case .answer(let ticket, let value): inbox.resume(ticket: ticket, with: value)
    }
  }

  /// For a commit that `later` has made, or failed to make.
  func take(_ pending: PendingCommit, _ result: Result<Transaction, any Error>) {
    var params: JSONObject = ["time": .number(timekeeper.now.time), "scene": .string(pending.scene)]
    params["key"] = .string(pending.key)
    switch result {
    case .success(let transaction):
      commits.ownership.noteEnds(in: transaction)
      if let due = transaction.dueTime { params["time"] = .number(max(due, 0)) }
    case .failure(let cause):
      let error = (cause as? ImageFailure)?.located(in: pending.params) ?? RequestError(cause)
      params["error"] = error.json
      log.warning("later", "the commit \(pending.key.quoted) of the scene \(pending.scene.quoted) has failed: \(error)")
    }
    server.broadcast(.later, of: CollectionOfOne(pending.scene)) { _ in .object(params) }
  }

  private func take(_ frame: FrameRecord) {
    let isDrawn = frame.damagePixels > 0
    if isDrawn { statistics.count(frame) }
    switch settings.logFrames {
    case .all: unloggedFrames.append(frame)
    case .summary where isDrawn: statistics.addToSummary(frame, now: monotonicTime())
    case .summary, .off: break
    }
    server.broadcast(.frame, of: CollectionOfOne(nil), superseded: true) { _ in .object(frame.fields) }
  }

  private func take(_ event: StageEvent) {
    switch event.kind {
    case .completed(let number, _, let finished):
      followUps.whenDone { [commits] in commits.completed(number, finished: finished, time: event.time) }
    case .listView: break
    case .fieldEdit(let field, let edit): typing.perform(edit, in: field) { [self] in announce(.text, event, $0) }
    case .reveal(let layer): followUps.reveal(layer)
    case .needsKeymap: typing.compileKeymap(layout: settings.keyboardLayout)
    case .animatorEnded(let number, let name): commits.ownership.animatorEnded(named: name, transaction: number)
    case .animatorAwaitsRewind(let number, let name): followUps.rewind(animator: name, transaction: number)
    case .animationStarted(let key): announce(.animationStarted, event, ["key": key.map(JSON.string) ?? .null])
    case .animationStopped(let key, let finished):
      announce(.animationStopped, event, ["key": key.map(JSON.string) ?? .null, "finished": .bool(finished)])
    case .simulation(let detail):
      if let name = EventName(rawValue: detail.name) {
        announce(name, event, detail.fields, superseded: detail.isPassing)
      }
    case .other(let name, let fields):
      let isMotion = fields["phase"] == "move" || fields["state"] == "changed"
      guard let name = EventName(rawValue: name) else { return }
      typing.afterEdits { [self] in announce(name, event, fields, superseded: isMotion) }
    }
  }

  private func take(_ new: OutputList, time: Double) {
    let old = outputs.take()
    outputs = new
    if new.areas != old?.areas { host.setOutputs(new.areas) }
    for output in new.all where old?.all.contains(output) == false {
      server.broadcast(.output, of: CollectionOfOne(nil)) { _ in
        .object(JSONObject([("time", .number(time))] + output.fields.members))
      }
    }
  }

  private func announce(
    _ name: EventName, _ event: StageEvent, _ fields: @autoclosure () -> JSONObject, superseded: Bool = false
  ) {
    server.broadcast(name, of: CollectionOfOne(event.scene), superseded: superseded) { scene in
      var params: JSONObject = ["time": .number(event.time)]
      params["scene"] = scene.map(JSON.string)
      params["id"] = event.id.map(JSON.string)
      params["item"] = event.item.map(JSON.string)
      params.members += fields().members
      return .object(params)
    }
  }
}

extension OutputList {
  /// The output that a scene names, or the default one for nil. Nil if it is absent.
  fileprivate func index(ofSceneOutput name: String?) -> Int? {
    name.map { name in all.firstIndex { $0.name == name } } ?? defaultIndex
  }
}
