import Geometry
import Layers
import Motion

// Starts and ends animations.
extension Stage {
  /// Up to this many, a node's list of playbacks grows by one at a time.
  private static let exactlySizedPlaybacks: Int = 4

  func play(
    _ animation: Animation, on node: Node, key: String?, origin: AnimationOrigin, run: CommitRun, snapshot: Node?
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
    if animation.updatesModel, !origin.isRestored { writeEndValues(of: track, to: node, carriedBy: animation.asChange) }

    var paths: [PropertyPath] = animation.transition == nil ? [] : [.whole(.transitionProgress)]
    track.forEachTween { _, tween in
      paths.append(tween.path)
      if tween.rotatesLayer { paths.append(.rotationZ) }
    }
    track.simplify()
    var playback = Playback(track, key: key, origin: origin, paths: paths)
    playback.staysWhenDone = !animation.removedOnCompletion
    if let transition = animation.transition {
      end(on: node, finished: false) { $0.isTransition }
      node.transition = Node.RunningTransition(transition: transition, snapshot: snapshot)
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
    let start = animation?.beginDate.map { $0 - epoch } ?? time - lateness
    playback.track.timing.beginTime += animation?.beginTime ?? node.clock.local(start)
    playback.isAnchored = animation?.beginDate != nil
    if playback.isAnchored { hasAnchoredAnimations = true }
    playback.run = run
    playback.memory = animation?.memory
    run?.playbackCount += 1
    noteImages(of: playback.track, on: node)
    if playback.isEndless { run?.endless += 1 } else { run?.unfinished += 1 }
    if let run, run.name != nil { enlist(&playback, on: node, in: run) }
    // Playbacks are large and few, so doubling would waste much.
    if node.playbacks.count < Self.exactlySizedPlaybacks { node.playbacks.reserveCapacity(node.playbacks.count + 1) }
    node.playbacks.append(playback)
    animationCount += 1
    noteStartOrEnd(of: playback, on: node)
  }

  private func noteStartOrEnd(of playback: Playback, on node: Node) {
    guard !playback.change.isEmpty else { return invalidateUnmarked(node) }
    node.mark(playback.change)
    invalidate(node)
  }

  func stop(_ key: String?, on node: Node, hold: Bool) {
    func isMeant(_ playback: Playback) -> Bool { !playback.origin.isState && (key == nil || playback.key == key) }
    if hold { holdValues(on: node, of: isMeant) }
    end(on: node, finished: false, where: isMeant)
  }

  /// Writes to the model what the chosen playbacks make of it now. Other additive animations go on from there.
  func holdValues(on node: Node, of isChosen: (Playback) -> Bool) {
    let chosen = node.playbacks.filter(isChosen)
    var values = node.model
    for playback in chosen { node.apply(playback, at: time, to: &values) }
    for playback in chosen {
      for path in playback.paths where path.property.row.scope != .derived {
        writeBack(path, of: node, values[path], isDerived: playback.isDerived)
      }
    }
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
      playback.run?.playbackCount -= 1
      playback.run?.updateMemory()
      if playback.isTransition { node.transition = nil }
      noteStartOrEnd(of: playback, on: node)
    }
  }

  /// Reports what has started or ended since `previous`, and removes what has expired.
  func review(_ node: Node, since previous: Double) {
    func when(_ local: Double) -> Double {
      node.clock.rate > 0 ? node.clock.global(local).clamped(previous, time) : time
    }
    for index in node.playbacks.indices {
      let timing = node.playbacks[index].track.timing
      let isDriven = node.playbacks[index].isDriven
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
    if node.playbacks[index].origin == .leaving { finishedLeaving.append(node) }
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

  private func writeEndValues(of track: Track, to node: Node, carriedBy animation: Animation?) {
    track.forEachTween { track, tween in
      guard tween.updatesModel else { return }
      var values = node.model
      track.apply(track.finalMoment, to: &values)
      for path in tween.rotatesLayer ? [tween.path, .rotationZ] : [tween.path] {
        let old = node.model[path]
        writeBack(path, of: node, values[path], animation: animation)
        let new = node.model[path]
        tween.rebase(path, from: old, to: new, size: node.model.size)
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
  /// The same timing, for the changes that follow from an end value. Nil if it has no end.
  fileprivate var asChange: Animation? {
    isEndless ? nil : Animation(.implicit, timing: timing, beginTime: beginTime, curve: curve, spring: spring)
  }

  /// Whether it can start without knowing what the layer shows.
  fileprivate var isSelfContained: Bool {
    guard case .property(let property) = effect else { return false }
    return !property.path.lanes.isEmpty && !property.updatesModel
  }
}
