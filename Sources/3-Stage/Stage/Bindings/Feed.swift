import Dates
import Geometry
import Layers
import Motion

/// A number that bindings follow. All that follow the same one share it, so it is read once.
final class Feed {
  /// All that the commonest kind of link needs, as plain data, so that a frame does not have to visit the link itself.
  struct Shortcut {
    /// Nil unless the link writes one stored number, along one straight line.
    let line: NumberMap.Line?
    let slot: Int32
    let lane: UInt8
    let change: Node.Changes
    let moves: Bool
  }

  /// In seconds. Changes that come closer together than this are one movement.
  static let restingTime: Double = 0.1
  /// In seconds. It carries a countdown past the border at which it rounds to the next number.
  private static let countdownMargin: Double = 1e-5

  /// Nil for the wall clock. The node owns the feed, and has its followers let go before it goes.
  unowned(unsafe) let node: Node?
  let path: PropertyPath?
  /// Nil while a variable holds no number.
  var value: Double?
  /// These three have an entry for each link. Removing either node ends the cycle of references that they make.
  private(set) var followers: [Link] = []
  private(set) var targets: [Node] = []
  private(set) var shortcuts: [Shortcut] = []
  /// For the wall clock: when to read it again.
  private(set) var wakeTime: Double = -.infinity
  private(set) var lastChange: Double = -.infinity
  /// Whether it keeps changing, and moves a layer. What that layer holds is then not rasterised anew for each frame.
  var isMoving: Bool = false
  private var hasMovedLayers: Bool = false

  init(node: Node?, path: PropertyPath?) {
    self.node = node
    self.path = path
  }

  func add(_ link: Link, isIndependent: Bool) {
    let target = link.binding.target
    let isPlain =
      isIndependent && link.binding.outputs.isEmpty && target.lanes.count == 1 && target.cell.isEmpty
      && (target.form == .vector || target.form == .component) && target.property != .timeOffset
      && link.node.particles == nil && link.node.model.type != .scroll
    link.feed = self
    link.followerIndex = followers.count
    followers.append(link)
    targets.append(link.node)
    shortcuts.append(
      Shortcut(
        line: isPlain ? link.binding.map.line : nil, slot: Int32(target.slot),
        lane: UInt8(target.lanes.lowerBound), change: link.change, moves: target.moves))
    if target.moves { hasMovedLayers = true }
  }

  func remove(_ link: Link) {
    func remove(from list: inout [some Any]) {
      list.swapAt(link.followerIndex, list.count - 1)
      list.removeLast()
    }
    followers.last?.followerIndex = link.followerIndex
    remove(from: &followers)
    remove(from: &targets)
    remove(from: &shortcuts)
    link.feed = nil
  }

  /// Returns whether the feed has begun to move with this change.
  func noteChange(at time: Double) -> Bool {
    let previous = exchange(&lastChange, with: time)
    guard hasMovedLayers, !isMoving, time > previous, time - previous < Self.restingTime else { return false }
    isMoving = true
    return true
  }

  /// What the node shows now.
  func readNode() -> Double? {
    guard let node, let path else { return nil }
    if let name = path.variable { return node.shown.number(named: name) }
    let vector = path.cell.isEmpty && path.form != .frame ? node.shown.vector(path) : node.shown.reported(path).vector
    let number = path.form == .frame ? node.shown.frame[path.lanes.lowerBound] : vector[path.lanes.lowerBound]
    return ValueKind.real.clamping(SIMD4(repeating: number)).x
  }

  /// What the wall clock gives the one link that follows it. Also sets `wakeTime`.
  func readClock(at now: Instant) -> Double? {
    guard let binding = followers.first?.binding else { return nil }
    switch binding.source {
    case .value: return nil
    case .clock(let clock):
      wakeTime = clock.nextChange(after: now.date) - now.epoch
      return now.date
    case .secondsUntil(let date):
      let seconds = date - now.epoch - now.time
      let wait = seconds - binding.map.nextChange(below: seconds, resolution: binding.format?.resolution ?? 0)
      wakeTime = now.time + (wait > 0 ? wait + Self.countdownMargin : 0)
      return seconds
    }
  }
}
