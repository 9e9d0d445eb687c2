import Layers
import Motion

extension Node {
  /// In seconds. Frames go on through a shorter rest, and start again this long before its end, so that none is late.
  private static let shortestRest: Double = 0.1
  private static let wakingTime: Double = 0.04

  /// What sampling found out beside the values.
  struct Reading {
    var wakeTime: Double = .infinity
    /// A playback has started, ended or expired.
    var needsReview: Bool = false
    var isMoving: Bool = false
    var changesAppearance: Bool = false
  }

  /// Shows the node as it is at `time`, or `delay` of its own time earlier. Nothing is reported or retired.
  @discardableResult func sample(at time: Double, delay: Double = 0) -> Reading {
    shown.restore(from: &model)
    var reading = Reading()
    let local = clock.local(time) - delay
    let spread = timeSpread + MediaTiming.tolerance
    // The elements of a constant array are borrowed where they lie, and not copied.
    let playbacks = playbacks
    for index in playbacks.indices {
      if playbacks[index].change == .appearance { reading.changesAppearance = true }
      guard !playbacks[index].isDriven else {
        sampleDriven(index, at: time, delay: delay, &reading)
        continue
      }
      let timing = playbacks[index].track.timing
      let moment = timing.moment(at: local)
      if timing.shows(moment.phase) { playbacks[index].track.apply(moment, to: &shown) }

      let end = timing.endTime
      if !playbacks[index].hasStarted, moment.phase != .before { reading.needsReview = true }
      if local >= end - MediaTiming.tolerance, !(playbacks[index].hasStopped && playbacks[index].staysWhenDone) {
        reading.needsReview = true
      }
      guard clock.rate != 0 else { continue }
      if local < timing.beginTime - spread {
        if clock.rate > 0 { reading.wakeTime = min(reading.wakeTime, clock.global(timing.beginTime - timeSpread)) }
      } else if local > end + spread {
        if clock.rate < 0 { reading.wakeTime = min(reading.wakeTime, clock.global(end + timeSpread)) }
      } else if playbacks[index].mayRest, let end = endOfRest(of: playbacks[index].track, at: local) {
        reading.wakeTime = min(reading.wakeTime, end)
      } else if timing.speed != 0 {
        reading.wakeTime = time
        if playbacks[index].moves, local < end - MediaTiming.tolerance { reading.isMoving = true }
      }
    }
    if isBound, let links {
      links.write(to: &shown)
      if links.isMoving { reading.isMoving = true }
    }
    return reading
  }

  /// When to sample again a track that holds its value for a while. Nil if it does not.
  private func endOfRest(of track: Track, at local: Double) -> Double? {
    guard clock.rate > 0, timeSpread == 0, case let seconds = track.rest(at: local) / clock.rate,
      seconds >= Self.shortestRest
    else { return nil }
    return clock.global(local) + seconds - Self.wakingTime
  }

  /// Shows one of a replicator's copies, which runs `delay` late in the node's own time. Zero shows the node itself.
  public func showCopy(at time: Double, delay: Double) {
    sample(at: time, delay: delay)
  }

  /// The node's time as a playback sees it.
  func localTime(of playback: Playback, at time: Double) -> Double {
    guard playback.isDriven, let run = playback.run else { return clock.local(time) }
    return clock.local(run.start + run.elapsed(at: time))
  }

  /// Applies one playback. A controlled animator holds both ends of its playbacks.
  func apply(_ playback: Playback, at time: Double, delay: Double = 0, to values: inout LayerValues) {
    let timing = playback.track.timing
    let moment = timing.moment(at: localTime(of: playback, at: time) - delay)
    let animator = playback.isDriven ? playback.run : nil
    guard timing.shows(moment.phase) || animator?.isControlled == true else { return }
    playback.track.apply(moment, pacing: animator?.pacing(of: timing, on: clock) ?? .natural, to: &values)
  }

  private func sampleDriven(_ index: Int, at time: Double, delay: Double, _ reading: inout Reading) {
    let playback = playbacks[index]
    apply(playback, at: time, delay: delay, to: &shown)
    reading.needsReview = true
    guard playback.run?.rate != 0, clock.rate != 0 else { return }
    reading.wakeTime = time
    if playback.moves { reading.isMoving = true }
  }
}
