import Geometry

/// The time of one use of a composition, which precomps shift, stretch and remap.
final class Timeline {
  enum Map {
    /// The outermost composition.
    case identity
    case linear(start: Double, stretch: Double)
    /// The keyframes give seconds.
    case remapped(KeyedNumbers, frameRate: Double, lastFrame: Double)
  }

  private static let bisectionSteps: Int = 48

  /// Where the map itself may jump or bend.
  private(set) var keyTimes: KeyTimes
  private let outer: Timeline?
  private let map: Map
  private let budget: ImportBudget
  private var knownRootFrames: [Double: [Double]] = [:]

  init(_ map: Map, within outer: Timeline? = nil, _ budget: ImportBudget) {
    self.map = map
    self.outer = outer
    self.budget = budget
    keyTimes = outer?.keyTimes ?? KeyTimes()
    if case .remapped(let seconds, _, _) = map, let outer { keyTimes.formUnion(outer.keyTimes(of: seconds)) }
  }

  /// Its own frame at a frame of the outermost composition.
  func frame(at root: Double) -> Double {
    let outerFrame = outer?.frame(at: root) ?? root
    switch map {
    case .identity: return outerFrame
    case .linear(let start, let stretch): return (outerFrame - start) / stretch
    case .remapped(let seconds, let frameRate, let lastFrame):
      let frame = seconds.value(at: outerFrame)[padded: 0] * frameRate
      // A remap that ends with its layer would otherwise end on an empty frame.
      return frame == lastFrame ? frame - 1 : frame
    }
  }

  func keyTimes(of numbers: KeyedNumbers) -> KeyTimes {
    guard numbers.keys.count > 1 else { return KeyTimes() }
    var times = keyTimes(at: [])
    for key in numbers.keys {
      for root in rootFrames(at: key.frame) { times.add(root, curves: key.curves) }
    }
    return times
  }

  func keyTimes(at frames: [Double]) -> KeyTimes {
    var times = budget.spend(keyTimes.curves.count) ? keyTimes : KeyTimes()
    for root in frames.flatMap(rootFrames) { times.add(root) }
    return times
  }

  /// All the frames of the outermost composition at which this one passes `frame`.
  private func rootFrames(at frame: Double) -> [Double] {
    guard let outer else { return [frame] }
    switch map {
    case .identity: return outer.rootFrames(at: frame)
    case .linear(let start, let stretch): return outer.rootFrames(at: frame * stretch + start)
    case .remapped(let seconds, let frameRate, _):
      let roots = knownRootFrames[frame] ?? passes(of: seconds, through: frame / frameRate).flatMap(outer.rootFrames)
      knownRootFrames[frame] = roots
      return budget.spend(roots.count) ? roots : []
    }
  }

  private func passes(of seconds: KeyedNumbers, through wanted: Double) -> [Double] {
    guard budget.spend(seconds.keys.count) else { return [] }
    return zip(seconds.keys, seconds.keys.dropFirst()).compactMap { key, next in
      let (first, last) = (key.value[padded: 0], key.end[padded: 0])
      guard min(first, last) < wanted, wanted < max(first, last), budget.spend(Self.bisectionSteps) else { return nil }
      var (early, late) = (key.frame, next.frame)
      for _ in 0..<Self.bisectionSteps {
        let middle = (early + late) / 2
        if (seconds.value(at: middle)[padded: 0] < wanted) == (first < last) { early = middle } else { late = middle }
      }
      return late
    }
  }
}
