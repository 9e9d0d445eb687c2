import Layers
import Motion

// Named commits as property animators, and the completion of all commits.
extension Stage {
  func enlist(_ playback: inout Playback, on node: Node, in run: CommitRun) {
    playback.isDriven = true
    if run.nodes.last !== node { run.nodes.append(node) }
    guard node.clock.rate > 0 else { return }
    let timing = playback.track.timing
    if !playback.isEndless {
      run.duration = max(run.duration, node.clock.global(timing.endTime) - run.start)
    } else if timing.duration.isFinite {
      run.cycle = max(run.cycle, timing.duration / node.clock.rate)
    }
  }

  func control(_ run: CommitRun, _ control: AnimatorControl) {
    guard !run.awaitsRewind || control.finish == .start else { return }
    run.control(control, at: time)
    run.lastEnd = time
    for node in run.nodes { invalidate(node) }
    guard let position = control.finish else { return }
    finish(run, finished: position == .end, at: time) { _ in true }
  }

  func finishArrivedAnimators() {
    while let run = animators.values.first(where: { $0.arrival <= time + MediaTiming.tolerance }) {
      let isReversed = run.rate < 0
      if isReversed, run.needsRewind, let name = run.name {
        run.awaitRewind(since: min(run.arrival, time))
        for node in run.nodes { invalidate(node) }
        events.append(StageEvent(.animatorAwaitsRewind(transaction: run.number, name: name), time: run.lastEnd))
        continue
      }
      finish(run, finished: !isReversed, at: min(run.arrival, time)) { isReversed || !$0.isEndless }
      if animators[run.name ?? ""] === run, run.arrival <= time + MediaTiming.tolerance { release(run) }
    }
  }

  func finishRewind(of run: CommitRun) { finish(run, finished: false, at: run.lastEnd) { _ in true } }

  /// Lets the run's `onOrderOut` actions go on from where they are, by their layers' own clocks.
  func releaseRemovals(of run: CommitRun) {
    guard run.isControlled else { return }
    for node in run.nodes where node.isLeaving {
      for index in node.playbacks.indices {
        let playback = node.playbacks[index]
        guard playback.run === run, playback.isDriven, playback.origin == .leaving else { continue }
        node.playbacks[index].track.timing.beginTime += node.clock.local(time) - node.localTime(of: playback, at: time)
        node.playbacks[index].isDriven = false
      }
      invalidate(node)
    }
  }

  /// Makes way for a new commit of the same name. Nobody could resume this one, so it must not stay paused.
  func retire(_ run: CommitRun) {
    if run.isControlled { finish(run, finished: false, at: time) { _ in true } }
    release(run)
  }

  /// Reports the end of a commit's animations once there are none left.
  func conclude(_ run: CommitRun) {
    guard run.unfinished == 0 else { return }
    if !run.hasCompleted {
      run.hasCompleted = true
      let completed = StageEvent.Kind.completed(transaction: run.number, name: run.name, finished: run.allFinished)
      events.append(StageEvent(completed, time: run.lastEnd))
    }
    if run.endless == 0 { release(run) }
  }

  /// Ends the chosen playbacks where they are, and leaves the model there.
  private func finish(_ run: CommitRun, finished: Bool, at when: Double, where isChosen: (Playback) -> Bool) {
    func isMeant(_ playback: Playback) -> Bool { playback.run === run && playback.isDriven && isChosen(playback) }
    var seen: Set<Int> = []
    let nodes = run.nodes.filter { seen.insert($0.serial).inserted }
    // The run must outlast its last playback here, or that one's end would release the others half done.
    run.unfinished += 1
    for node in nodes { holdValues(on: node, of: isMeant) }
    for node in nodes { end(on: node, finished: finished, at: when, where: isMeant) }
    run.unfinished -= 1
    conclude(run)
  }

  /// Hands what is left of the playbacks back to the layers' own clocks.
  private func release(_ run: CommitRun) {
    guard let name = run.name, animators[name] === run else { return }
    animators[name] = nil
    events.append(StageEvent(.animatorEnded(transaction: run.number, name: name), time: run.lastEnd))
    for node in exchange(&run.nodes, with: []) {
      for index in node.playbacks.indices where node.playbacks[index].run === run {
        node.playbacks[index].isDriven = false
      }
      invalidate(node)
    }
  }
}
