import Layers
import Platform
import Stage
import Wire

// Passes on what the render thread reports: to the model, the log and the subscribers.
extension Daemon {
  func take(_ frame: FrameRecord) {
    let isDrawn = frame.damagePixels > 0
    if isDrawn { statistics.count(frame) }
    switch settings.logFrames {
    case .all: log.write(frame.logRecord)
    case .summary where isDrawn: statistics.addToSummary(frame, now: monotonicTime())
    case .summary, .off: break
    }
    server.broadcast(.frame, of: CollectionOfOne(nil), superseded: true) { _ in .object(frame.fields) }
  }

  func take(_ event: StageEvent) {
    switch event.kind {
    case .completed(let number, _, let finished): commits.completed(number, finished: finished, time: event.time)
    case .animatorEnded(let number, let name): host.model.forgetAnimator(named: name, transaction: number)
    case .animationStarted(let key): announce(.animationStarted, event, ["key": key.map(JSON.string) ?? .null])
    case .animationStopped(let key, let finished):
      announce(.animationStopped, event, ["key": key.map(JSON.string) ?? .null, "finished": .bool(finished)])
    case .simulation(let detail):
      if let name = EventName(rawValue: detail.name) {
        announce(name, event, detail.fields, superseded: detail.isPassing)
      }
    case .other(let name, let fields):
      let isMotion = fields["phase"] == "move" || fields["state"] == "changed"
      if let name = EventName(rawValue: name) { announce(name, event, fields, superseded: isMotion) }
    }
  }

  func take(_ new: OutputList, time: Double) {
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
      params.members += fields().members
      return .object(params)
    }
  }
}
