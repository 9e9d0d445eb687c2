import Dates
import Layers

// Hides and shows the layers that have a `schedule`.
extension SceneModel {
  public var hasSchedules: Bool { load.schedules > 0 }

  /// Brings every scheduled layer to `now`. Nil means that content is not ready.
  public func followSchedules(to now: Instant, content: any ContentProvider) throws -> Transaction? {
    try edit(content) { edit in
      edit.now = now
      let old = exchange(&agenda.nextBoundary, with: .infinity)
      edit.undo.onRollBack { [self] in agenda.nextBoundary = old }
      for scene in scenes.values.sorted(by: { $0.age < $1.age }) { followSchedules(below: scene.root, in: edit) }
    }
  }

  /// Has the agenda call for `followSchedules` at `date`.
  public func planToFollowSchedules(at date: UnixTime) { agenda.nextBoundary = date }

  private func followSchedules(below layer: ModelLayer, in edit: Edit) {
    guard layer.load.schedules > 0 else { return }
    let values = layer.state.specified
    if let schedule = values.schedule {
      agenda.nextBoundary = min(agenda.nextBoundary, schedule.nextBoundary(after: edit.now.date))
      if schedule.contains(edit.now.date) == layer.state.isOffSchedule, let scene = edit.enterScene(of: layer) {
        let assignment = Assignment(path: .whole(.schedule), value: .schedule(schedule))
        edit.attempt { try DerivePass(edit: edit, scene: scene).set([assignment], on: layer, action: nil) }
      }
    }
    layer.forEachChild { followSchedules(below: $0, in: edit) }
  }
}

extension Edit {
  /// Call this before storing a layer's values.
  func followSchedule(of layer: ModelLayer, _ values: LayerValues) {
    let schedule = values.hasObjects ? values.schedule : nil
    if let schedule {
      model.agenda.nextBoundary = min(model.agenda.nextBoundary, schedule.nextBoundary(after: now.date))
    }
    let isOff = schedule?.contains(now.date) == false
    guard isOff != layer.state.isOffSchedule else { return }
    change(layer) { $0.isOffSchedule = isOff }
    if layer.state.layout.role != .none { layout.note(layer) }
  }
}
