import Motion

// Finds the stretches in which a running animation shows one value, so that they need no frames.
extension Track {
  /// In the track's own seconds: the step by which to tell which way it runs.
  private static let probeStep: Double = 1e-4

  /// False means that `rest` is always 0.
  var mayRest: Bool {
    if isConstant { return true }
    guard spring == nil else { return false }
    if case .steps = curve { return true }
    guard curve == .linear else { return false }
    if case .group = body { return true }
    return tween?.hasKeyframes == true
  }

  /// For how long after `time` it will certainly show what it shows then. Both are in its parent's time.
  func rest(at time: Double) -> Double {
    let moment = timing.moment(at: time)
    guard moment.phase != .before else { return timing.beginTime - time }
    guard moment.phase == .active, timing.speed != 0 else { return .infinity }
    let remaining = max(timing.endTime - time, 0)
    guard !isConstant else { return remaining }
    guard spring == nil else { return 0 }
    let runsForward = timing.moment(at: time + Self.probeStep / abs(timing.speed)).time > moment.time
    return min(remaining, ownRest(at: moment.time, runsForward: runsForward) / abs(timing.speed))
  }

  private var isConstant: Bool {
    if case .scalar(_, _, let from, let to) = body { return from == to }
    return tween?.isConstant == true
  }

  /// Within one run, and in the track's own time.
  private func ownRest(at time: Double, runsForward: Bool) -> Double {
    let fraction = time / timing.duration
    let flat: ClosedRange<Double>?
    switch (curve, body) {
    case (.steps(let count, _, _), _):
      let step = (fraction * Double(count) + MediaTiming.tolerance).rounded(.down)
      flat = step / Double(count)...(step + 1) / Double(count)
    case (.linear, .tween(let tween)): flat = tween.flatStretch(around: fraction)
    case (.linear, .group(let children)) where runsForward:
      return children.reduce(timing.duration - time) { min($0, $1.rest(at: time)) }
    default: flat = nil
    }
    guard let flat else { return 0 }
    return max(runsForward ? min(flat.upperBound, 1) - fraction : fraction - flat.lowerBound, 0) * timing.duration
  }
}
