import Geometry
import Layers
import Motion

/// Samples the nodes whose animations are all plain numbers in mid-run, from flat arrays. Nothing can start or end for
/// such a node before its entry's `until`, so a frame need not look at its playbacks or its model at all.
struct ScalarSampler {
  /// What `MediaTiming` and `Track` do for a playback that runs forward, with all else worked out beforehand.
  private struct Timing: Equatable {
    /// Fits an `Int`.
    @inline(__always) private static var mostCycles: Double { 0x1p62 }
    /// Beyond these, the shortcut's rounding would differ from that of `MediaTiming`.
    private static let fastestPace: Double = 1000
    private static let largestPhase: Double = 1e9

    private let beginTime: Double
    /// In cycles per second, and cycles.
    private let pace: Double
    private let phase: Double
    private let curve: Bezier?
    private let autoreverses: Bool

    init?(_ playback: borrowing Playback, on clock: TimeMap, at time: Double) {
      let timing = playback.track.timing
      guard playback.hasStarted, !playback.isDriven, playback.track.spring == nil, timing.speed > 0,
        timing.timeOffset >= 0
      else { return nil }
      switch playback.track.curve {
      case .linear: curve = nil
      case .bezier(let bezier): curve = bezier
      default: return nil
      }
      let cycle = timing.duration * (timing.autoreverses ? 2 : 1)
      beginTime = clock.global(timing.beginTime)
      pace = timing.speed / cycle
      phase = timing.timeOffset / cycle
      autoreverses = timing.autoreverses
      guard beginTime <= time, pace < Self.fastestPace, phase < Self.largestPhase else { return nil }
    }

    @inline(__always) func progress(at time: Double) -> Double {
      let cycles = (time - beginTime) * pace + phase
      let within = max(cycles - Double(Int((cycles + MediaTiming.tolerance * pace).clamped(0, Self.mostCycles))), 0)
      let fraction = min(autoreverses ? 1 - abs(1 - 2 * within) : within, 1)
      return curve?.y(atX: fraction) ?? fraction
    }
  }

  /// One animated number.
  private struct Lane {
    let from: Double
    let to: Double
    /// Where the number is stored: a vector's index times four, plus its lane.
    let place: Int32
    /// Counted from the entry's first. The numbers of a point, and those that one commit sets, share their timing.
    let timing: Int32
  }

  private struct Entry {
    let node: Node
    /// The entry holds while the node has this ticket.
    let ticket: Int
    let until: Double
    let timingCount: Int32
    let laneCount: Int32
    let change: Node.Changes
  }

  private var entries: [Entry] = []
  private var timings: [Timing] = []
  /// Of each timing, at the last sampling.
  private var progresses: [Double] = []
  private var lanes: [Lane] = []
  private var lastTicket = 0

  var isEmpty: Bool { entries.isEmpty }

  /// Takes over a node that has just been sampled, if it can.
  mutating func admit(_ node: Node, at time: Double, change: Node.Changes) -> Bool {
    let clock = node.clock
    guard clock.rate == 1, node.timeSpread == 0, node.particles == nil, !node.isBound else { return false }
    let playbacks = node.playbacks
    let firstTiming = timings.count
    let firstLane = lanes.count
    var until = Double.infinity
    var isPlain = true
    for index in playbacks.indices where isPlain {
      guard let timing = Timing(playbacks[index], on: clock, at: time) else {
        isPlain = false
        break
      }
      if timings.count == firstTiming || timing != timings.last { timings.append(timing) }
      isPlain = addLanes(of: playbacks[index].track.body, on: node, timing: timings.count - 1 - firstTiming)
      until = min(until, clock.global(playbacks[index].track.timing.endTime) - 2 * MediaTiming.tolerance)
    }
    guard isPlain, until > time else {
      timings.removeLast(timings.count - firstTiming)
      lanes.removeLast(lanes.count - firstLane)
      return false
    }
    lastTicket += 1
    node.samplerTicket = lastTicket
    entries.append(
      Entry(
        node: node, ticket: lastTicket, until: until, timingCount: Int32(timings.count - firstTiming),
        laneCount: Int32(lanes.count - firstLane), change: change))
    progresses.append(contentsOf: repeatElement(0, count: timings.count - firstTiming))
    return true
  }

  /// Shows all nodes at `time`, and hands back those that it can no longer sample.
  mutating func sample(at time: Double, handingBack expire: (Node) -> Void) {
    Self.evaluate(timings, at: time, into: &progresses)
    let areAllValid = Self.show(entries, lanes: lanes, progresses: progresses, at: time)
    if !areAllValid { dropEntries(endedAt: time, handingBack: expire) }
  }

  /// False if the track writes anything but plain numbers.
  private mutating func addLanes(of body: Track.Body, on node: Node, timing: Int) -> Bool {
    func add(slot: Int, lane: Int, from: Double, to: Double) {
      let place = 4 * node.shown.vectors.index(of: slot) + lane
      lanes.append(Lane(from: from, to: to, place: Int32(place), timing: Int32(timing)))
    }
    switch body {
    case .scalar(let slot, let lane, let from, let to):
      guard node.shown.vectors.has(slot) else { return false }
      add(slot: slot, lane: lane, from: from, to: to)
    case .tween(let tween):
      guard let (from, to) = tween.plainEnds, node.shown.vectors.has(tween.path.slot) else { return false }
      for lane in tween.path.lanes where tween.drivenLanes[lane] {
        add(slot: tween.path.slot, lane: lane, from: from[lane], to: to[lane])
      }
    case .group: return false
    }
    return true
  }

  /// In a loop of its own, where nothing keeps the processor from working on several curves at once.
  @inline(never) private static func evaluate(_ timings: [Timing], at time: Double, into progresses: inout [Double]) {
    var target = progresses.mutableSpan
    for index in timings.indices { target[index] = timings[index].progress(at: time) }
  }

  /// Returns whether every entry still holds.
  @inline(never) private static func show(_ entries: [Entry], lanes: [Lane], progresses: [Double], at time: Double)
    -> Bool
  {
    var areAllValid = true
    var firstTiming = 0
    var firstLane = 0
    for index in entries.indices {
      Node.prefetch(after: index, of: entries.count) { entries[$0].node }
      let node = entries[index].node
      let own = firstLane..<firstLane + Int(entries[index].laneCount)
      if node.samplerTicket == entries[index].ticket, time < entries[index].until {
        let hasChanged = write(own, of: lanes, progresses, firstTiming: firstTiming, to: &node.shown.vectors.stored)
        if hasChanged { node.mark(entries[index].change) }
      } else {
        areAllValid = false
      }
      firstTiming += Int(entries[index].timingCount)
      firstLane = own.upperBound
    }
    return areAllValid
  }

  /// Returns whether any number changed.
  @inline(__always) private static func write(
    _ own: Range<Int>, of lanes: [Lane], _ progresses: [Double], firstTiming: Int, to stored: inout [SIMD4<Double>]
  ) -> Bool {
    stored.withUnsafeMutableBufferPointer { vectors in
      vectors.withMemoryRebound(to: Double.self) { numbers in
        var hasChanged = false
        var target = numbers.mutableSpan
        for index in own {
          let lane = lanes[index]
          let value = lane.from.mixed(with: lane.to, by: progresses[firstTiming + Int(lane.timing)])
          if target[Int(lane.place)] != value { hasChanged = true }
          target[Int(lane.place)] = value
        }
        return hasChanged
      }
    }
  }

  private mutating func dropEntries(endedAt time: Double, handingBack expire: (Node) -> Void) {
    var kept = (entries: 0, timings: 0, lanes: 0)
    var seen = (timings: 0, lanes: 0)
    for index in entries.indices {
      let timingCount = Int(entries[index].timingCount)
      let laneCount = Int(entries[index].laneCount)
      defer { seen = (seen.timings + timingCount, seen.lanes + laneCount) }
      guard entries[index].node.samplerTicket == entries[index].ticket else { continue }
      guard time < entries[index].until else {
        expire(entries[index].node)
        continue
      }
      if kept.entries != index {
        entries.swapAt(kept.entries, index)
        for offset in 0..<timingCount { timings[kept.timings + offset] = timings[seen.timings + offset] }
        for offset in 0..<laneCount { lanes[kept.lanes + offset] = lanes[seen.lanes + offset] }
      }
      kept = (kept.entries + 1, kept.timings + timingCount, kept.lanes + laneCount)
    }
    entries.removeLast(entries.count - kept.entries)
    timings.removeLast(timings.count - kept.timings)
    progresses.removeLast(progresses.count - kept.timings)
    lanes.removeLast(lanes.count - kept.lanes)
  }
}
