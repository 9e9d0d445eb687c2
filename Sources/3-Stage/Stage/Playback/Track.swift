import Geometry
import Layers
import Motion

/// An animation made ready for one layer: its timing, its curve, and what it writes.
struct Track {
  enum Body {
    /// One number between two ends. Most animations are this, and it needs nothing but the track.
    case scalar(slot: Int, lane: Int, from: Double, to: Double)
    case tween(Tween)
    case group([Track])
  }

  /// How a property animator bends the curve.
  enum Pacing {
    case natural
    case linear
    /// Linear up to this fraction, where scrubbing left off; the curve is fitted into what lies on either side.
    case resumed(from: Double)
  }

  var timing: MediaTiming
  let curve: TimingFunction
  let spring: Spring?
  private(set) var body: Body

  init(_ animation: Animation, body: Body) {
    timing = animation.timing
    curve = animation.curve
    spring = animation.spring
    self.body = body
  }

  /// `startsFromShown` pins missing start values to what `shown` has now.
  init(_ animation: Animation, shown: LayerValues, model: LayerValues, startsFromShown: Bool) {
    switch animation.effect {
    case .group(let children):
      let tracks = children.map { Track($0, shown: shown, model: model, startsFromShown: startsFromShown) }
      self.init(animation, body: .group(tracks))
    case .property(let property):
      let isPinned = startsFromShown || property.updatesModel || property.path.lanes.isEmpty
      self.init(animation, body: .tween(Tween(property, shown: isPinned ? shown[property.path] : nil, model: model)))
    case .transition, .implicit:
      self.init(animation, body: .scalar(slot: Property.transitionProgress.slot, lane: 0, from: 0, to: 1))
    }
  }

  /// Does without the tween where it can.
  mutating func simplify() {
    if let (slot, lane, from, to) = tween?.scalar { body = .scalar(slot: slot, lane: lane, from: from, to: to) }
  }

  /// Makes a spring start at the speed of a value that went from `now` to `next` in `interval`.
  mutating func keepVelocity(from now: Value, to next: Value, in interval: Double) {
    guard let spring, timing.beginTime == 0, interval > 0, timing.speed > 0,
      let duration = tween?.keepVelocity(from: now, to: next, in: interval * timing.speed, spring: spring),
      duration.isFinite, duration > 0
    else { return }
    timing.activeDuration *= duration / timing.duration
    timing.duration = duration
  }

  func forEachTween(_ visit: (Track, Tween) -> Void) {
    if let tween { visit(self, tween) }
    if case .group(let children) = body { for child in children { child.forEachTween(visit) } }
  }

  func forEachImage(_ visit: (ImageSlot) -> Void) { forEachTween { $1.forEachImage(visit) } }

  /// Where the track ends; for an endless one, where its first run does.
  var finalMoment: MediaTiming.Moment {
    timing.endTime.isFinite
      ? timing.moment(at: timing.endTime) : MediaTiming.Moment(phase: .active, time: timing.duration, iteration: 0)
  }

  var tween: Tween? { if case .tween(let tween) = body { tween } else { nil } }

  @inline(__always) func apply(_ moment: MediaTiming.Moment, pacing: Pacing = .natural, to values: inout LayerValues) {
    var progress = paced(moment, pacing)
    switch body {
    case .scalar(let slot, let lane, let from, let to):
      if slot < Property.firstPlainSlot { values.splitTransform(holding: slot) }
      values.vectors[slot][lane & 3] = from.mixed(with: to, by: progress.fraction)
    case .tween(let tween):
      progress.iteration = moment.iteration
      tween.apply(progress, to: &values)
    case .group(let children):
      // A curve that overshoots must not carry the children out of their runs.
      Self.apply(children, at: progress.fraction.clamped(0, 1) * timing.duration, to: &values)
    }
  }

  private static func apply(_ tracks: [Track], at time: Double, to values: inout LayerValues) {
    for index in tracks.indices {
      let moment = tracks[index].timing.moment(at: time)
      if tracks[index].timing.shows(moment.phase) { tracks[index].apply(moment, to: &values) }
    }
  }

  @inline(__always) private func paced(_ moment: MediaTiming.Moment, _ pacing: Pacing) -> Progress {
    switch pacing {
    case .natural: progress(at: moment.time, isWaiting: moment.phase == .before)
    case .linear: Progress(fraction: moment.time / timing.duration)
    case .resumed(let pivot): Progress(fraction: resumed(at: moment.time / timing.duration, from: pivot))
    }
  }

  private func resumed(at fraction: Double, from pivot: Double) -> Double {
    guard fraction != pivot else { return pivot }
    let end: Double = fraction > pivot ? 1 : 0
    let along = progress(at: (fraction - pivot) / (end - pivot) * timing.duration, isWaiting: false)
    return pivot.mixed(with: end, by: along.fraction)
  }

  @inline(__always) private func progress(at time: Double, isWaiting: Bool) -> Progress {
    let eased = curve.progress(at: time / timing.duration, isWaiting: isWaiting)
    guard let spring else { return Progress(fraction: eased) }
    guard time < timing.duration - MediaTiming.tolerance else { return Progress(fraction: 1) }
    let (displacement, impulse) = spring.response(at: timing.duration.isFinite ? max(eased, 0) * timing.duration : time)
    return Progress(fraction: 1 - displacement + spring.initialVelocity * impulse, impulse: impulse)
  }
}

extension LayerValues {
  /// Makes the transform that owns `slot` consist of components, so that one of them can be written.
  @inline(__always) mutating func splitTransform(holding slot: Int) {
    let first = slot - slot % TransformValue.slotCount
    guard vectors.has(first), vectors[first].w != 0, let property = Property.allCases.first(where: { $0.slot == first })
    else { return }
    self[transform: property] = self[transform: property].components
  }
}
