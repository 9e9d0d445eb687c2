import Geometry
import Layers
import Motion

/// Samples the nodes whose animations are all plain numbers in mid-run, from flat arrays. Nothing can start or end for
/// such a node before its entry's `until`, so a frame need not look at its playbacks or its model at all.
struct ScalarSampler {
  /// What `MediaTiming` and `Track` do for a playback that runs forward, with all else worked out beforehand.
  private struct Lane {
    /// Fits an `Int`.
    @inline(__always) private static var mostCycles: Double { 0x1p62 }

    let beginTime: Double
    /// In cycles per second, and cycles.
    let pace: Double
    let phase: Double
    let from: Double
    let to: Double
    let curve: Bezier?
    let autoreverses: Bool
    /// Where the number is stored: a vector's index times four, plus its lane.
    let place: Int32

    init?(_ playback: Playback, on node: Node) {
      let track = playback.track
      let timing = playback.track.timing
      guard case .scalar(let slot, let lane, let from, let to) = track.body, playback.hasStarted, !playback.isDriven,
        track.spring == nil, timing.speed > 0, timing.timeOffset >= 0, node.shown.vectors.has(slot)
      else { return nil }
      switch track.curve {
      case .linear: curve = nil
      case .bezier(let bezier): curve = bezier
      default: return nil
      }
      let cycle = timing.duration * (timing.autoreverses ? 2 : 1)
      beginTime = node.clock.global(timing.beginTime)
      pace = timing.speed / cycle
      phase = timing.timeOffset / cycle
      self.from = from
      self.to = to
      autoreverses = timing.autoreverses
      place = Int32(4 * node.shown.vectors.index(of: slot) + lane)
    }

    @inline(__always) func value(at time: Double) -> Double {
      let cycles = (time - beginTime) * pace + phase
      let within = max(cycles - Double(Int((cycles + MediaTiming.tolerance * pace).clamped(0, Self.mostCycles))), 0)
      let fraction = min(autoreverses ? 1 - abs(1 - 2 * within) : within, 1)
      return from.mixed(with: to, by: curve?.y(atX: fraction) ?? fraction)
    }
  }

  private struct Entry {
    let node: Node
    /// The entry holds while the node has this ticket.
    let ticket: Int
    let laneCount: Int
    let until: Double
    let change: Node.Changes
  }

  /// Beyond these, the shortcut's rounding would differ from that of `MediaTiming`.
  private static let fastestPace: Double = 1000
  private static let largestPhase: Double = 1e9

  private var entries: [Entry] = []
  private var lanes: [Lane] = []
  private var values: [Double] = []
  private var lastTicket = 0

  var isEmpty: Bool { entries.isEmpty }

  /// Takes over a node that has just been sampled, if it can.
  mutating func admit(_ node: Node, at time: Double, change: Node.Changes) -> Bool {
    let clock = node.clock
    guard clock.rate == 1, node.timeSpread == 0, node.particles == nil else { return false }
    let firstLane = lanes.count
    var until = Double.infinity
    for playback in node.playbacks {
      guard let lane = Lane(playback, on: node), lane.beginTime <= time, lane.pace < Self.fastestPace,
        lane.phase < Self.largestPhase
      else {
        break
      }
      until = min(until, clock.global(playback.track.timing.endTime) - 2 * MediaTiming.tolerance)
      lanes.append(lane)
    }
    guard lanes.count - firstLane == node.playbacks.count, until > time else {
      lanes.removeLast(lanes.count - firstLane)
      return false
    }
    lastTicket += 1
    node.samplerTicket = lastTicket
    entries.append(Entry(node: node, ticket: lastTicket, laneCount: node.playbacks.count, until: until, change: change))
    return true
  }

  /// Shows all nodes at `time`, and hands back those that it can no longer sample.
  mutating func sample(at time: Double, handingBack expire: (Node) -> Void) {
    // In a loop of its own, where nothing keeps the processor from working on several curves at once.
    values.removeAll(keepingCapacity: true)
    for lane in lanes { values.append(lane.value(at: time)) }
    var keptEntries = 0
    var keptLanes = 0
    var next = 0
    for index in entries.indices {
      let entry = entries[index]
      let own = next..<next + entry.laneCount
      next = own.upperBound
      guard entry.node.samplerTicket == entry.ticket else { continue }
      guard time < entry.until else {
        expire(entry.node)
        continue
      }
      if write(own, to: &entry.node.shown.vectors.stored) { entry.node.mark(entry.change) }
      if keptEntries != index {
        entries[keptEntries] = entry
        for (offset, lane) in own.enumerated() { lanes[keptLanes + offset] = lanes[lane] }
      }
      keptEntries += 1
      keptLanes += entry.laneCount
    }
    entries.removeLast(entries.count - keptEntries)
    lanes.removeLast(lanes.count - keptLanes)
  }

  /// Returns whether any number changed.
  @inline(__always) private func write(_ own: Range<Int>, to stored: inout [SIMD4<Double>]) -> Bool {
    var hasChanged = false
    for index in own {
      let place = Int(lanes[index].place)
      if stored[place >> 2][place & 3] != values[index] { hasChanged = true }
      stored[place >> 2][place & 3] = values[index]
    }
    return hasChanged
  }
}
