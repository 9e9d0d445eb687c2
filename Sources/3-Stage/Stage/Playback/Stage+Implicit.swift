import Geometry
import Layers
import Motion

// Changes of model values, and the implicit animations that carry them.
extension Stage {
  /// The step over which the velocity of an interrupted animation is measured.
  private static let probeInterval = 1e-5

  /// Changes the model, and moves there from whatever is shown.
  func set(
    _ path: PropertyPath, of node: Node, to given: Value, from source: Change.Source, animation: Animation?,
    run: CommitRun
  ) {
    if !node.divergences.isEmpty { queueWriteBack(of: node) }
    let yieldsToFinger = source == .description || (source == .derived && path.property == .position)
    let value = yieldsToFinger ? keepingHeldPart(of: given, at: path, on: node) : given
    // Setting a Lottie layer's source plays it from its start, even if it is the same one.
    let restarts = path.property == .source && source == .set && node.model.type == .lottie
    guard node.model[path] != value || restarts else { return }
    if path.property == .variables {
      // `Change.animateVariable` has started any animation.
      let old = node.model.variables
      node.model[path] = value
      bindings.noteVariables(old: old, new: node.model.variables, onlyOneChanged: path.variable != nil)
    } else {
      let isTeleport = node.isSimulated && (path.property == .position || path == .rotationZ)
      beginChange(
        of: path, on: node, to: value, by: isTeleport ? nil : animation, isDerived: source == .derived, run: run)
      node.model[path] = value
    }
    modelDidChange(path, of: node)
    notify(.set(path), on: node)
  }

  /// Starts the animation that carries a change, in place of older ones. The model still has the old value.
  func beginChange(
    of path: PropertyPath, on node: Node, to value: Value, by animation: Animation?, isDerived: Bool = false,
    run: CommitRun
  ) {
    if path.form == .component { mergeAdditiveChanges(of: path.property, on: node) }
    var track = animation.flatMap { additiveTrack(path, of: node, to: value, by: $0) }
    if track == nil {
      track = animation.map { changeTrack(path, of: node, to: value, by: $0) }
      supersede(path, on: node)
    }
    guard let track else { return }
    var playback = Playback(track, key: path.name, origin: .implicit, paths: [path])
    playback.isDerived = isDerived
    add(playback, to: node, animation, run: run)
  }

  /// What a finger holds stays where it is, and the model is told so.
  private func keepingHeldPart(of value: Value, at path: PropertyPath, on node: Node) -> Value {
    guard let held = node.heldPath, held.overlaps(path) else { return value }
    noteDivergence(Node.Divergence(path: held), of: node)
    var values = node.model
    values[path] = value
    values[held] = node.model[held]
    return values[path]
  }

  /// A track that adds the difference between the old model value and the new one, and lets that fade to nothing. The
  /// changes under way go on beneath it. Nil unless the animation asks for this and the values can be added.
  private func additiveTrack(_ path: PropertyPath, of node: Node, to value: Value, by animation: Animation) -> Track? {
    guard animation.isAdditiveChange, path.form != .object, path.interpolation == .continuous else {
      return nil
    }
    let underWay = node.playbacks.filter { $0.origin == .implicit && $0.paths.contains(where: path.sharesProperty) }
    let tweens = underWay.compactMap(\.track.tween)
    let source: PropertyAnimation.Source
    if path.form == .transform {
      // Matrices do not commute, so the difference is taken after the changes under way have been applied.
      var old = node.model
      var new = node.model
      new[path] = value
      for playback in underWay {
        node.apply(playback, at: time, to: &old)
        node.apply(playback, at: time, to: &new)
      }
      guard tweens.allSatisfy(\.isAdditive), let inverse = new[path].transform.matrix(for: new.size).inverse else {
        return nil
      }
      let difference = TransformValue(old[path].transform.matrix(for: old.size) * inverse)
      source = .basic(from: .transform(difference), to: .transform(TransformValue()), by: nil)
    } else {
      guard !tweens.contains(where: { $0.path.form == .transform }) else { return nil }
      let step = value.vector - node.model[path].vector
      for tween in tweens { tween.follow(path, by: step) }
      source = .basic(from: .vector(-step), to: .vector(.zero), by: nil)
    }
    var change = PropertyAnimation(path: path, source: source)
    change.isAdditive = true
    return implicitTrack(change, of: node, by: animation)
  }

  /// An added matrix cannot give up one of its components, so one ordinary change takes over from all that are left.
  private func mergeAdditiveChanges(of transform: Property, on node: Node) {
    let whole = PropertyPath.whole(transform)
    let added = node.playbacks.filter {
      $0.origin == .implicit && $0.paths == [whole] && $0.track.tween?.isAdditive == true
    }
    guard let end = added.map(\.track.timing.endTime).max() else { return }
    let remaining = end - node.clock.local(time)
    let duration = remaining.isFinite ? max(remaining, Self.probeInterval) : Animation.defaultDuration
    let animation = Animation(.implicit, timing: MediaTiming(duration: duration), curve: .easeOut)
    let track = changeTrack(whole, of: node, to: node.model[whole], by: animation)
    supersede(whole, on: node)
    add(Playback(track, key: whole.name, origin: .implicit, paths: [whole]), to: node, nil, run: nil)
  }

  private func implicitTrack(_ change: PropertyAnimation, of node: Node, by animation: Animation) -> Track {
    var track = Track(animation, body: .tween(Tween(change, shown: nil, model: node.model)))
    track.timing.fillsBackwards = true
    // It ends on the model's value, so holding that would only hide later changes.
    track.timing.fillsForwards = false
    return track
  }

  /// A track from the value shown to `value`, which for a spring keeps the velocity shown.
  func changeTrack(_ path: PropertyPath, of node: Node, to value: Value, by animation: Animation) -> Track {
    refresh(node)
    let crossFades = path.form == .object && path.cell.isEmpty && path.property.row.interpolation == .crossFade
    let start = crossFades ? node.shown[blend: path.property].interrupted : node.shown[path]
    let change = PropertyAnimation(path: path, source: .basic(from: start, to: value, by: nil))
    var track = implicitTrack(change, of: node, by: animation)
    keepVelocity(of: path, on: node, in: &track)
    return track
  }

  /// Takes `path` away from older implicit animations, and ends those that have nothing left.
  func supersede(_ path: PropertyPath, on node: Node) {
    guard node.isAnimated else { return }
    end(on: node, finished: false) { playback in
      guard playback.origin == .implicit, let tween = playback.track.tween, tween.path.sharesProperty(with: path) else {
        return false
      }
      tween.coverage &= ~path.coverage
      return tween.coverage == 0
    }
  }

  func keepVelocity(of path: PropertyPath, on node: Node, in track: inout Track) {
    guard track.spring != nil, node.isAnimated else { return }
    let now = node.shown[path]
    let later = time + Self.probeInterval
    var values = node.model
    for playback in node.playbacks { node.apply(playback, at: later, to: &values) }
    // An animation of this value that starts, ends or wraps around within the step jumps, which is no velocity.
    let jumps = node.playbacks.contains { playback in
      guard playback.paths.contains(where: { $0.overlaps(path) }) else { return false }
      let timing = playback.track.timing
      let first = timing.moment(at: node.localTime(of: playback, at: time))
      let second = timing.moment(at: node.localTime(of: playback, at: later))
      return first.phase != second.phase || first.iteration != second.iteration
    }
    if !jumps { track.keepVelocity(from: now, to: values[path], in: (later - time) * node.clock.rate) }
  }
}
