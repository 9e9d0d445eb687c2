import Motion

/// Where the keyframes behind a signal lie. Times are frames of the outermost composition.
struct KeyTimes {
  /// For each time, the easing curves that start there.
  var curves: [Double: [TimingFunction]] = [:]

  var isEmpty: Bool { curves.isEmpty }

  mutating func add(_ time: Double, curves new: [TimingFunction] = []) {
    // So many are tried for each interval.
    let mostCurves = 4
    var known = curves[time] ?? []
    for curve in new where known.count < mostCurves && !known.contains(curve) { known.append(curve) }
    curves[time] = known
  }

  mutating func formUnion(_ other: KeyTimes) {
    guard !isEmpty else {
      self = other
      return
    }
    for (time, curves) in other.curves { add(time, curves: curves) }
  }
}

protocol AnySignal: AnyObject {
  var keyTimes: KeyTimes { get }
}

/// A value as a function of the frame of the outermost composition. Between its key times it changes smoothly.
final class Signal<Output>: AnySignal {
  let keyTimes: KeyTimes
  /// What `KeyframeFitter` has made of it, for the next layer that shows the same.
  var fitted: [Keyframe]?
  private let evaluate: ((Double) -> Output)?
  private var last: (frame: Double, value: Output)

  init(constant value: Output) {
    keyTimes = KeyTimes()
    evaluate = nil
    last = (0, value)
  }

  /// Without key times it is constant.
  init(keyTimes: KeyTimes, _ evaluate: @escaping (Double) -> Output) {
    self.keyTimes = keyTimes
    self.evaluate = keyTimes.isEmpty ? nil : evaluate
    last = (0, evaluate(0))
  }

  /// `evaluate` may read the `sources`, and no other signal.
  convenience init(from sources: [any AnySignal], _ budget: ImportBudget, _ evaluate: @escaping (Double) -> Output) {
    var keyTimes = KeyTimes()
    for source in sources where budget.spend(source.keyTimes.curves.count) { keyTimes.formUnion(source.keyTimes) }
    self.init(keyTimes: keyTimes) { frame in
      budget.spend(sources.count)
      return evaluate(frame)
    }
  }

  /// Nil if it changes.
  var constant: Output? { evaluate == nil ? last.value : nil }

  subscript(frame: Double) -> Output {
    if let evaluate, frame != last.frame { last = (frame, evaluate(frame)) }
    return last.value
  }

  func map<Other>(_ transform: @escaping (Output) -> Other) -> Signal<Other> {
    Signal<Other>(keyTimes: keyTimes) { transform(self[$0]) }
  }
}
