import Geometry
import Motion

/// Samples the nodes whose animations are all plain numbers in mid-run, from flat arrays. Nothing can start or end for
/// such a node until `until`, so a frame need not look at its playbacks or its model at all.
struct Cruise {
  private struct Lane {
    /// In the stage's time.
    let timing: MediaTiming
    let curve: Bezier?
    let from: Double
    let to: Double
    /// Where the number is stored: a vector's index times four, plus its lane.
    let place: Int
  }

  private struct Entry {
    let node: Node
    /// The entry holds while the node has this ticket.
    let ticket: Int
    let laneCount: Int
    let until: Double
    let change: Node.Changes
  }

  private var entries: [Entry] = []
  private var lanes: [Lane] = []
  private var lastTicket = 0

  var isEmpty: Bool { entries.isEmpty }

  /// Takes over a node that has just been sampled, if it can.
  mutating func admit(_ node: Node, at time: Double, change: Node.Changes) -> Bool {
    let clock = node.clock
    guard clock.rate == 1, node.timeSpread == 0, node.particles == nil else { return false }
    let firstLane = lanes.count
    var until = Double.infinity
    for playback in node.playbacks {
      guard case .scalar(let slot, let lane, let from, let to) = playback.track.body, playback.hasStarted,
        !playback.isDriven, playback.track.spring == nil, node.shown.vectors.has(slot)
      else { break }
      var (timing, curve) = (playback.track.timing, Bezier?.none)
      if case .bezier(let bezier) = playback.track.curve {
        curve = bezier
      } else if playback.track.curve != .linear {
        break
      }
      timing.beginTime = clock.global(timing.beginTime)
      guard timing.beginTime <= time else { break }
      until = min(until, timing.endTime - 2 * MediaTiming.tolerance)
      lanes.append(
        Lane(timing: timing, curve: curve, from: from, to: to, place: 4 * node.shown.vectors.index(of: slot) + lane))
    }
    guard lanes.count - firstLane == node.playbacks.count, until > time else {
      lanes.removeLast(lanes.count - firstLane)
      return false
    }
    lastTicket += 1
    node.cruiseTicket = lastTicket
    entries.append(Entry(node: node, ticket: lastTicket, laneCount: node.playbacks.count, until: until, change: change))
    return true
  }

  /// Shows all nodes at `time`, and hands back those that can cruise no longer.
  mutating func sample(at time: Double, handingBack expire: (Node) -> Void) {
    var (keptEntries, keptLanes, next) = (0, 0, 0)
    for index in entries.indices {
      let entry = entries[index]
      let own = next..<next + entry.laneCount
      next = own.upperBound
      guard entry.node.cruiseTicket == entry.ticket else { continue }
      guard time < entry.until else {
        expire(entry.node)
        continue
      }
      if write(own, at: time, to: &entry.node.shown.vectors.stored) { entry.node.mark(entry.change) }
      if keptEntries != index {
        entries[keptEntries] = entry
        for (offset, lane) in own.enumerated() { lanes[keptLanes + offset] = lanes[lane] }
      }
      (keptEntries, keptLanes) = (keptEntries + 1, keptLanes + entry.laneCount)
    }
    entries.removeLast(entries.count - keptEntries)
    lanes.removeLast(lanes.count - keptLanes)
  }

  /// Returns whether any number changed.
  @inline(__always) private func write(_ own: Range<Int>, at time: Double, to stored: inout [SIMD4<Double>]) -> Bool {
    var hasChanged = false
    for index in own {
      let lane = lanes[index]
      let fraction = lane.timing.moment(at: time).time / lane.timing.duration
      let value = lane.from.mixed(with: lane.to, by: lane.curve?.y(atX: fraction) ?? fraction)
      if stored[lane.place >> 2][lane.place & 3] != value { hasChanged = true }
      stored[lane.place >> 2][lane.place & 3] = value
    }
    return hasChanged
  }
}
