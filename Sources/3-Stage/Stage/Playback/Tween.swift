import Geometry
import Glibc
import Layers
import Motion

/// How far along an animation is.
struct Progress {
  var fraction: Double
  /// How far a unit of starting velocity has carried a spring.
  var impulse: Double = 0
  /// The number of repeats that are over.
  var iteration: Double = 0
}

/// A property animation with its values resolved for one layer. Applying it allocates nothing.
final class Tween {
  private enum Samples {
    /// An end that is relative is added to whatever lies beneath the animation at that moment.
    case pair(from: SIMD4<Double>, to: SIMD4<Double>, isRelative: (from: Bool, to: Bool))
    case vectors([SIMD4<Double>])
    case transforms([TransformValue], [Decomposition])
    case objects([Value])
    case path(MotionPath)
  }

  let path: PropertyPath
  /// The parts of the property that this still drives; newer implicit animations take theirs away.
  var coverage: UInt16
  let updatesModel: Bool
  private var samples: Samples
  private let schedule: KeyframeSchedule?
  let isAdditive: Bool
  private let isCumulative: Bool
  private let isColor: Bool
  private let isDiscrete: Bool
  private var velocity: SIMD4<Double> = .zero
  private var transformVelocity: [Decomposition] = []
  /// Takes back from an additive value what `updatesModel` has already added to the model.
  private var modelOffset: Value = .none
  private var rotationOffset = 0.0

  /// `shown` stands in for a missing start value. If it is nil, a vector starts from whatever lies beneath it.
  init(_ animation: PropertyAnimation, shown: Value?, model: LayerValues) {
    path = animation.path
    coverage = path.coverage
    isAdditive = animation.isAdditive
    isCumulative = animation.isCumulative
    updatesModel = animation.updatesModel
    isColor = if case .color = path.kind { !animation.isAdditive } else { false }
    isDiscrete = path.interpolation == .discrete
    switch animation.source {
    case .path(let motion):
      samples = .path(motion)
      schedule = nil
    case .keyframes(let values, let keyframes):
      samples = Self.samples(values, path)
      schedule = keyframes
    case .basic(let from, let to, let by):
      schedule = nil
      if path.lanes.isEmpty {
        let neutral: Value? = isAdditive ? .transform(TransformValue()) : nil
        let ends = Self.ends(
          from, to, by, start: neutral ?? shown ?? model[path], end: neutral ?? model[path], size: model.size)
        samples = Self.samples(ends, path)
      } else {
        samples = Self.pair(from?.vector, to?.vector, by?.vector, start: isAdditive ? .zero : shown?.vector, isAdditive)
      }
    }
  }

  /// For a binding, which chooses the place among the values itself.
  convenience init(mixing values: [Value], at path: PropertyPath, on model: LayerValues) {
    let schedule = KeyframeSchedule(count: values.count, mode: .linear)
    self.init(PropertyAnimation(path: path, source: .keyframes(values, schedule)), shown: nil, model: model)
  }

  var hasKeyframes: Bool { schedule != nil }

  /// Whether it writes the same value from start to end.
  var isConstant: Bool {
    guard case .pair(let from, let to, let isRelative) = samples else { return false }
    return from == to && isRelative.from == isRelative.to && velocity == .zero && !isCumulative
  }

  /// The stretch of progress in which keyframes give the value that they give at `fraction`, if they stay the same.
  func flatStretch(around fraction: Double) -> ClosedRange<Double>? {
    guard let schedule, !schedule.mode.isCubic else { return nil }
    let index = schedule.place(at: fraction).index
    func repeats(_ keys: [some Equatable]) -> Bool { keys[index] == keys[min(index + 1, keys.count - 1)] }
    let isFlat =
      switch samples {
      case .vectors(let keys): repeats(keys)
      case .transforms(let keys, _): repeats(keys)
      case .objects(let keys): repeats(keys)
      case .pair, .path: false
      }
    return isFlat || schedule.mode == .discrete ? schedule.stretch(from: index) : nil
  }

  var rotatesLayer: Bool { if case .path(let motion) = samples { motion.rotation != .none } else { false } }

  func forEachImage(_ visit: (ImageSlot) -> Void) {
    guard path.property == .contents, case .objects(let values) = samples else { return }
    for value in values { value.forEachImage(visit) }
  }

  /// The ends of a tween that does no more than mix the numbers in `drivenLanes`, each by itself.
  var plainEnds: (from: SIMD4<Double>, to: SIMD4<Double>)? {
    guard case .pair(let from, let to, (false, false)) = samples, path.cell.isEmpty, path.form != .frame,
      path.form != .number, !isDiscrete,
      !isAdditive, !isCumulative, !updatesModel, velocity == .zero, !isColor || (from.w != 0 && to.w != 0)
    else { return nil }
    return (from, to)
  }

  /// The lanes of the path's slot that it writes.
  var drivenLanes: SIMDMask<SIMD4<Int64>> {
    let bits = Int64(coverage >> UInt16(PropertyPath.axisCount * (path.slot - path.property.slot)))
    let bitOfLane = SIMD4<Int64>(1, 2, 4, 8)
    return path.mask .& (bitOfLane & bits .!= 0)
  }

  /// The slot, lane and ends of a tween so plain that a track can run it by itself.
  var scalar: (slot: Int, lane: Int, from: Double, to: Double)? {
    guard path.lanes.count == 1, let (from, to) = plainEnds else { return nil }
    let lane = path.lanes.lowerBound
    return (path.slot, lane, from[lane], to[lane])
  }

  /// Makes a spring start at the speed of a value that went from `now` to `next` in `interval`. Returns how long the
  /// spring then takes to settle, or nil if there is no velocity to keep.
  func keepVelocity(from now: Value, to next: Value, in interval: Double, spring: Spring) -> Double? {
    func settling(distance: Double, velocity: Double) -> Double {
      let size = max(abs(distance), abs(velocity) / spring.frequency)
      guard size > 0 else { return 0 }
      return spring.settlingTime(distance: distance / size, velocity: velocity / size + spring.initialVelocity)
    }
    guard now != next else { return nil }
    switch samples {
    case .pair(let from, let to, _):
      velocity = (next.vector - now.vector) / interval
      return path.lanes.map { settling(distance: to[$0] - from[$0], velocity: velocity[$0]) }.max()
    case .transforms(_, let parts):
      let step = Decomposition(next.transform.matrix).aligned(with: parts[0]).adding(parts[0], times: -1)
      transformVelocity = [step.adding(step, times: 1 / interval - 1)]
      return settling(distance: parts[1].adding(parts[0], times: -1).magnitude, velocity: -step.magnitude / interval)
    default: return nil
    }
  }

  /// Keeps what is shown the same although the model went from `old` to `new` beneath this tween.
  func rebase(_ changed: PropertyPath, from old: Value, to new: Value, size: Size) {
    guard changed == path else {
      rotationOffset = old.vector.z - new.vector.z
      return
    }
    guard isAdditive else { return }
    modelOffset =
      path.form == .transform
      ? .transform(
        TransformValue(old.transform.matrix(for: size) * (new.transform.matrix(for: size).inverse ?? .identity)))
      : .vector(old.vector - new.vector)
  }

  /// Moves both ends along with the model, to which an additive animation has just added `step`.
  func follow(_ changed: PropertyPath, by step: SIMD4<Double>) {
    guard !isAdditive, changed.slot == path.slot, changed.cell == path.cell,
      case .pair(let from, let to, let isRelative) = samples
    else { return }
    samples = .pair(from: from + step, to: to + step, isRelative: isRelative)
  }

  func apply(_ progress: Progress, to values: inout LayerValues) {
    guard path.cell.isEmpty else { return values.withCell(at: path.cell[...]) { applyLocally(progress, to: &$0) } }
    applyLocally(progress, to: &values)
  }

  /// Shows the value that lies `fraction` of the way from keyframe `index` to the next.
  func apply(index: Int, fraction: Double, to values: inout LayerValues) {
    let place = KeyframeSchedule.Place(index: index, fraction: fraction)
    values.withCell(at: path.cell[...]) { applyLocally(Progress(fraction: 0), at: place, to: &$0) }
  }

  private func applyLocally(_ progress: Progress, at given: KeyframeSchedule.Place? = nil, to values: inout LayerValues)
  {
    var place = given ?? schedule?.place(at: progress.fraction) ?? .init(index: 0, fraction: progress.fraction)
    if isDiscrete { place.fraction = place.fraction < 0.5 ? 0 : 1 }
    let isCubic = schedule?.mode.isCubic == true && !isDiscrete
    let weights = isCubic ? schedule?.cubicWeights(at: place) : nil
    let repeats = isCumulative ? max(progress.iteration, 0) : 0
    switch samples {
    case .pair(var from, var to, let isRelative):
      if isRelative.from { from += values.vector(path) }
      if isRelative.to { to += values.vector(path) }
      write(mix(from, to, place.fraction) + velocity * progress.impulse + to * repeats, to: &values)
    case .vectors(let keys):
      let last = keys.count - 1
      var value = mix(keys[place.index], keys[min(place.index + 1, last)], place.fraction)
      if let weights {
        value = (0..<4).reduce(.zero) { $0 + keys[min(max(place.index + $1 - 1, 0), last)] * weights[$1] }
      }
      write(value + keys[last] * repeats, to: &values)
    case .path(let motion):
      let (point, tangent) = motion.place(at: progress.fraction)
      write(SIMD4(repeats > 0 ? point + motion.place(at: 1).point * repeats : point), to: &values)
      guard motion.rotation != .none else { return }
      let angle = atan2(tangent.y, tangent.x) + (motion.rotation == .autoReverse ? .pi : 0) + rotationOffset
      values.setVector(.rotationZ, values.vector(.rotationZ) + angle, lanes: PropertyPath.rotationZ.mask)
    case .transforms(let keys, let parts):
      var value = transform(keys, parts, at: place, weights: weights, impulse: progress.impulse)
      if repeats > 0 {
        let size = values.size
        value = TransformValue(value.matrix(for: size) * keys[keys.count - 1].matrix(for: size).raised(to: repeats))
      }
      write(value, to: &values)
    case .objects(let keys):
      let next = keys[min(place.index + 1, keys.count - 1)]
      values[blend: path.property] = Blend(from: keys[place.index], to: next, fraction: place.fraction)
    }
  }

  private func mix(_ from: SIMD4<Double>, _ to: SIMD4<Double>, _ fraction: Double) -> SIMD4<Double> {
    if fraction == 1 { return to }
    return isColor ? SIMD4(Color(from).mixed(with: Color(to), by: fraction)) : from + (to - from) * fraction
  }

  private func write(_ value: SIMD4<Double>, to values: inout LayerValues) {
    values.setVector(path, isAdditive ? values.vector(path) + value + modelOffset.vector : value, lanes: drivenLanes)
  }

  private func transform(
    _ keys: [TransformValue], _ parts: [Decomposition], at place: KeyframeSchedule.Place, weights: SIMD4<Double>?,
    impulse: Double
  ) -> TransformValue {
    let last = keys.count - 1
    let next = min(place.index + 1, last)
    if impulse == 0, place.fraction == 0 || place.fraction == 1 {
      return keys[place.fraction == 0 ? place.index : next]
    }
    var mixed = parts[place.index].mixed(with: parts[next], by: place.fraction)
    if let weights {
      mixed = (0..<4).reduce(mixed.adding(mixed, times: -1)) {
        $0.adding(parts[min(max(place.index + $1 - 1, 0), last)], times: weights[$1])
      }
    }
    for velocity in transformVelocity { mixed = mixed.adding(velocity, times: impulse) }
    var value = TransformValue(mixed.normalized.matrix)
    let shares = weights ?? SIMD4(0, 1 - place.fraction, place.fraction, 0)
    for offset in shares.indices {
      value.addShifts(of: keys[min(max(place.index + offset - 1, 0), last)], times: shares[offset])
    }
    return value
  }

  private func write(_ transform: TransformValue, to values: inout LayerValues) {
    let beneath = values[transform: path.property]
    var value = transform
    if isAdditive {
      let size = values.size
      value = TransformValue(transform.matrix(for: size) * modelOffset.transform.matrix * beneath.matrix(for: size))
    }
    if coverage != path.coverage {
      let kept = beneath.components
      value = value.components
      for bit in 0..<PropertyPath.componentCount where coverage >> bit & 1 == 0 {
        let (vector, lane) = bit.quotientAndRemainder(dividingBy: PropertyPath.axisCount)
        value[vector][lane] = kept[vector][lane]
      }
    }
    values[transform: path.property] = value
  }

  private static func pair(
    _ from: SIMD4<Double>?, _ to: SIMD4<Double>?, _ by: SIMD4<Double>?, start: SIMD4<Double>?, _ isAdditive: Bool
  ) -> Samples {
    if let to, let by { return .pair(from: to - by, to: to, isRelative: (false, false)) }
    let known = from ?? start
    let end = to ?? by.map { (known ?? .zero) + $0 }
    let endIsRelative = to == nil && (by == nil ? !isAdditive : known == nil)
    return .pair(from: known ?? .zero, to: end ?? .zero, isRelative: (known == nil, endIsRelative))
  }

  private static func ends(_ from: Value?, _ to: Value?, _ by: Value?, start: Value, end: Value, size: Size) -> [Value]
  {
    guard let step = by?.transform.matrix(for: size) else { return [from ?? start, to ?? end] }
    if let to { return [.transform(TransformValue((step.inverse ?? .identity) * to.transform.matrix(for: size))), to] }
    return [from ?? start, .transform(TransformValue(step * (from ?? start).transform.matrix(for: size)))]
  }

  private static func samples(_ values: [Value], _ path: PropertyPath) -> Samples {
    guard path.form == .transform else { return path.lanes.isEmpty ? .objects(values) : .vectors(values.map(\.vector)) }
    var parts = values.map { Decomposition($0.transform.matrix) }
    for index in parts.indices.dropFirst() { parts[index] = parts[index].aligned(with: parts[index - 1]) }
    return .transforms(values.map(\.transform), parts)
  }
}
