import Geometry
import Motion

// Starts and ends animations.
extension Stage {
  /// The step over which the velocity of an interrupted animation is measured.
  private static let probeInterval = 1e-5

  /// Changes the model, and moves there from whatever is shown.
  func set(_ path: PropertyPath, of node: Node, to value: Value, animation: Animation?, run: CommitRun) {
    if !node.divergedPaths.isEmpty { queueWriteBack(of: node) }
    guard node.model[path] != value else { return }
    let isTeleport = node.isSimulated && (path.property == .position || path == .rotationZ)
    let track = isTeleport ? nil : animation.map { glide(path, of: node, to: value, by: $0) }
    node.model[path] = value
    supersede(path, on: node)
    if let track {
      add(Playback(track, key: path.name, origin: .implicit, paths: [path]), to: node, animation, run: run)
    }
    modelDidChange(path, of: node)
    notify(.set(path), on: node)
  }

  /// A track from the value shown to `value`, which for a spring keeps the velocity shown.
  func glide(_ path: PropertyPath, of node: Node, to value: Value, by animation: Animation) -> Track {
    refresh(node)
    let crossFades = path.form == .object && path.cell.isEmpty && path.property.row.interpolation == .crossFade
    let start = crossFades ? node.shown[blend: path.property].interrupted : node.shown[path]
    let change = PropertyAnimation(path: path, source: .basic(from: start, to: value, by: nil))
    var track = Track(animation, body: .tween(Tween(change, shown: nil, model: node.model)))
    keepVelocity(of: path, on: node, in: &track)
    track.timing.fillsBackwards = true
    // It ends on the model's value, so holding that would only hide later changes.
    track.timing.fillsForwards = false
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

  func play(
    _ animation: Animation, on node: Node, key: String?, origin: Playback.Origin, run: CommitRun, oldLook: Node?
  ) {
    let replaces = key != nil && node.playbacks.contains { $0.key == key }
    if replaces || !animation.isSelfContained { refresh(node) }
    var track = Track(animation, shown: node.shown, model: node.model, startsFromShown: replaces)
    if replaces, case .property(let property) = animation.effect, !property.isAdditive,
      case .basic(nil, let to, let by) = property.source, to == nil || by == nil
    {
      keepVelocity(of: property.path, on: node, in: &track)
    }
    if replaces { end(on: node, finished: false) { $0.key == key } }
    if animation.updatesModel, !origin.isRestored { writeEndValues(of: track, to: node) }

    var paths: [PropertyPath] = animation.transition == nil ? [] : [.whole(.transitionProgress)]
    track.forEachTween { _, tween in
      paths.append(tween.path)
      if tween.turnsLayer { paths.append(.rotationZ) }
    }
    track.simplify()
    var playback = Playback(track, key: key, origin: origin, paths: paths)
    playback.staysWhenDone = !animation.removedOnCompletion
    if let transition = animation.transition {
      end(on: node, finished: false) { $0.isTransition }
      node.transition = Node.RunningTransition(transition: transition, oldLook: oldLook)
      playback.isTransition = true
    }
    add(playback, to: node, animation, run: run)
  }

  func add(_ new: Playback, to node: Node, _ animation: Animation?, run: CommitRun?) {
    // Animations without a key replace nothing, so only this keeps them from piling up.
    if node.playbacks.count >= SceneLimits.entriesPerLayer {
      var isFirst = true
      end(on: node, finished: false) { _ in exchange(&isFirst, with: false) }
    }
    var playback = new
    playback.track.timing.beginTime += animation?.beginTime ?? node.clock.local(time)
    playback.run = run
    if playback.isEndless { run?.endless += 1 } else { run?.unfinished += 1 }
    if let run, run.name != nil { enlist(&playback, on: node, in: run) }
    // Playbacks are large and few, so doubling would waste much.
    if node.playbacks.count < 4 { node.playbacks.reserveCapacity(node.playbacks.count + 1) }
    node.playbacks.append(playback)
    animationCount += 1
    node.mark(playback.changesLook ? .look : .placement)
    disturb(node)
  }

  func stop(_ key: String?, on node: Node, hold: Bool) {
    func isMeant(_ playback: Playback) -> Bool { playback.origin != .pressed && (key == nil || playback.key == key) }
    if hold { holdValues(on: node, of: isMeant) }
    end(on: node, finished: false, where: isMeant)
  }

  /// Writes to the model what the chosen playbacks make of it now. Other additive animations go on from there.
  func holdValues(on node: Node, of isChosen: (Playback) -> Bool) {
    let paths = node.playbacks.filter(isChosen).flatMap(\.paths).filter { $0.property.row.scope != .derived }
    var values = node.model
    for playback in node.playbacks where isChosen(playback) {
      node.apply(playback, at: time, to: &values)
    }
    for path in paths { decide(path, of: node, values[path]) }
  }

  /// Removes playbacks, and reports the end of those that had not ended.
  func end(on node: Node, finished: Bool, at when: Double? = nil, where isMeant: (Playback) -> Bool) {
    var index = 0
    while index < node.playbacks.count {
      guard isMeant(node.playbacks[index]) else {
        index += 1
        continue
      }
      reportEnd(of: index, on: node, finished: finished, at: when ?? time)
      let playback = node.playbacks.remove(at: index)
      animationCount -= 1
      if playback.isTransition { node.transition = nil }
      node.mark(playback.changesLook ? .look : .placement)
      disturb(node)
    }
  }

  /// Reports what has started or ended since `previous`, and removes what has expired.
  func review(_ node: Node, since previous: Double) {
    func when(_ local: Double) -> Double {
      node.clock.rate > 0 ? node.clock.global(local).clamped(previous, time) : time
    }
    for index in node.playbacks.indices {
      let (timing, isDriven) = (node.playbacks[index].track.timing, node.playbacks[index].isDriven)
      let isControlled = isDriven && node.playbacks[index].run?.isControlled == true
      let local = node.localTime(of: node.playbacks[index], at: time) + MediaTiming.tolerance
      if !node.playbacks[index].hasStarted, local >= timing.beginTime {
        node.playbacks[index].hasStarted = true
        let start = isControlled ? time : when(timing.beginTime)
        report(.animationStarted(key: node.playbacks[index].key), of: index, on: node, at: start)
      }
      if local >= timing.endTime, !isControlled {
        reportEnd(of: index, on: node, finished: true, at: when(timing.endTime))
      }
    }
    // Time that is scrubbed or runs backward may yet return to an animation that it has passed.
    guard node.clock.rate > 0 else { return }
    let local = node.clock.local(time) - node.timeSpread - MediaTiming.tolerance
    end(on: node, finished: true) { !$0.staysWhenDone && !$0.isDriven && local > $0.track.timing.endTime }
  }

  func reportEnd(of index: Int, on node: Node, finished: Bool, at when: Double) {
    guard !node.playbacks[index].hasStopped else { return }
    node.playbacks[index].hasStopped = true
    report(.animationStopped(key: node.playbacks[index].key, finished: finished), of: index, on: node, at: when)
    if node.playbacks[index].origin == .leaving { departed.append(node) }
    guard let run = node.playbacks[index].run else { return }
    if node.playbacks[index].isEndless {
      run.endless -= 1
    } else {
      run.unfinished -= 1
      run.allFinished = run.allFinished && finished
    }
    run.lastEnd = max(run.lastEnd, when)
    conclude(run)
  }

  private func report(_ kind: StageEvent.Kind, of index: Int, on node: Node, at when: Double) {
    guard reportsAnimations, node.playbacks[index].run != nil else { return }
    events.append(StageEvent(kind, time: when, node: node))
  }

  private func keepVelocity(of path: PropertyPath, on node: Node, in track: inout Track) {
    guard track.spring != nil, node.isAnimated else { return }
    let (now, later) = (node.shown[path], time + Self.probeInterval)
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

  private func writeEndValues(of track: Track, to node: Node) {
    track.forEachTween { track, tween in
      guard tween.updatesModel else { return }
      var values = node.model
      track.apply(track.finalMoment, to: &values)
      for path in tween.turnsLayer ? [tween.path, .rotationZ] : [tween.path] {
        let old = node.model[path]
        decide(path, of: node, values[path])
        let new = node.model[path]
        tween.rebase(path, from: old, to: new)
        // An implicit animation that is still under way would otherwise end on a value that the model has left.
        guard tween.isAdditive else {
          supersede(path, on: node)
          continue
        }
        for playback in node.playbacks where playback.origin == .implicit {
          playback.track.tween?.follow(path, by: new.vector - old.vector)
        }
      }
    }
  }
}

extension Animation {
  /// Whether it can start without knowing what the layer shows.
  fileprivate var isSelfContained: Bool {
    guard case .property(let property) = effect else { return false }
    return !property.path.lanes.isEmpty && !property.updatesModel
  }
}
