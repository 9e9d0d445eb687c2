import Geometry
import Motion

/// The scenes as they are shown. It lives on the render thread, takes transactions from the model, and moves with time.
public final class Stage {
  public static let ticksPerSecond: Double = 120
  public static let tickDuration: Double = 1 / ticksPerSecond

  /// Never runs backward.
  public private(set) var time: Double
  /// Oldest first. Whoever takes them should keep the array's capacity.
  public var events: [StageEvent] = []
  /// Whether `events` gets the start and the stop of every animation.
  public var reportsAnimations: Bool = true
  public var simulators: [any Simulator]
  public var limits: SceneLimits
  public internal(set) var animationCount: Int = 0

  var nodes: [LayerHandle: Node] = [:]
  var roots: [String: Node] = [:]
  /// One node per output, whose sublayers are the roots of its scenes.
  var screens: [(name: String, node: Node)] = []
  /// The nodes that have a `wakeTime`.
  var awake: [Node] = []
  /// The nodes whose values or playbacks changed since they were last sampled.
  var disturbed: [Node] = []
  var animators: [String: CommitRun] = [:]
  var diverged: [Node] = []
  /// Nodes whose `onOrderOut` action has ended.
  var departed: [Node] = []
  var leavingCount: Int = 0
  var lastTransaction: Int = 0
  private var cruise = Cruise()
  private var lastSerial = 0
  private var lastTick: Int
  private var earliestWake = Double.infinity

  public init(time: Double = 0, limits: SceneLimits = SceneLimits()) {
    self.time = time
    self.limits = limits
    simulators = [Emitters()]
    lastTick = Self.tick(at: time)
  }

  /// The node that holds the scenes of an output. Its coordinates are the output's points.
  public func screen(named name: String) -> Node? { screens.first { $0.name == name }?.node }
  public func node(_ handle: LayerHandle) -> Node? { nodes[handle] }

  /// When the stage next needs `advance`: its own time while anything moves, and nil if nothing ever will.
  public var nextChange: Double? {
    if !disturbed.isEmpty || !cruise.isEmpty || simulators.contains(where: \.isActive) { return time }
    let wake = animators.values.reduce(earliestWake) { min($0, $1.arrival) }
    return wake < .infinity ? max(wake, time) : nil
  }

  /// Runs the ticks up to `target` and shows everything as it is then. Ticks beyond `mostTicks` are dropped, which
  /// slows the simulation down where it cannot keep up.
  /// So are those that remain once `isOutOfTime` says so.
  public func advance(to target: Double, mostTicks: Int = .max, isOutOfTime: () -> Bool = { false }) {
    let (previous, firstEvent) = (time, events.count)
    time = target.clamped(time, 1e15)
    runTicks(atMost: mostTicks, isOutOfTime)
    let fraction = (1 - (Double(lastTick) - time * Self.ticksPerSecond)).clamped(0, 1)
    for simulator in simulators { simulator.present(fraction: fraction, in: self) }
    finishArrivedAnimators()
    if time > previous {
      cruise.sample(at: time) { wake($0, at: time) }
      if time >= earliestWake - MediaTiming.tolerance { sampleAwakeNodes(since: previous) }
    }
    settle()
    if time > previous, events.count > firstEvent + 1 { events[firstEvent...].sort { $0.time < $1.time } }
  }

  /// Samples what was disturbed, and lets go of what has left.
  func settle() {
    while !disturbed.isEmpty || !departed.isEmpty {
      var index = 0
      while index < disturbed.count {
        refresh(disturbed[index])
        index += 1
      }
      disturbed.removeAll(keepingCapacity: true)
      while let node = departed.popLast() { dispose(node) }
    }
  }

  /// Has the node sampled again before anyone looks at it.
  func disturb(_ node: Node) {
    guard node.wakeTime != -.infinity else { return }
    (node.wakeTime, node.cruiseTicket) = (-.infinity, 0)
    disturbed.append(node)
  }

  /// Brings a disturbed node's shown values up to date.
  func refresh(_ node: Node) {
    guard node.wakeTime == -.infinity else { return }
    update(node, since: time)
    if node.wakeTime.isFinite { wake(node, at: node.wakeTime) }
  }

  private func wake(_ node: Node, at time: Double) {
    (node.wakeTime, earliestWake) = (time, min(earliestWake, time))
    if !node.isAwake { awake.append(node) }
    node.isAwake = true
  }

  func makeNode(_ values: LayerValues, handle: LayerHandle? = nil, scene: String = "", role: Node.Role = .layer) -> Node
  {
    lastSerial += 1
    return Node(serial: lastSerial, handle: handle, scene: scene, role: role, values: values)
  }

  func notify(_ change: NodeChange, on node: Node) {
    for simulator in simulators { simulator.note(change, on: node, in: self) }
  }

  private static func tick(at time: Double) -> Int {
    Int(((time - MediaTiming.tolerance).clamped(0, 1e15) * ticksPerSecond).rounded(.up))
  }

  private func runTicks(atMost mostTicks: Int, _ isOutOfTime: () -> Bool) {
    let goal = Self.tick(at: time)
    if goal - lastTick > mostTicks { lastTick = goal - mostTicks }
    while lastTick < goal {
      var memory = -Double.infinity
      for simulator in simulators where simulator.isActive { memory = max(memory, simulator.memory) }
      guard memory >= 0 else { break }
      lastTick = max(lastTick, Self.tick(at: time - memory) - 2) + 1
      for simulator in simulators where simulator.isActive {
        simulator.tick(to: Double(lastTick) / Self.ticksPerSecond, in: self)
      }
      if isOutOfTime() { break }
    }
    lastTick = goal
  }

  private func sampleAwakeNodes(since previous: Double) {
    var (earliest, kept) = (Double.infinity, 0)
    for index in awake.indices {
      let node = awake[index]
      if node.wakeTime <= time + MediaTiming.tolerance {
        let change = update(node, since: previous)
        // No fingerprint is 0, so the node counts as changed when it comes back.
        if node.wakeTime == time, cruise.admit(node, at: time, change: change) {
          (node.wakeTime, node.fingerprint) = (.infinity, 0)
        }
      }
      guard node.wakeTime < .infinity else {
        node.isAwake = false
        continue
      }
      earliest = min(earliest, node.wakeTime)
      if kept != index { awake.swapAt(kept, index) }
      kept += 1
    }
    awake.removeLast(awake.count - kept)
    earliestWake = earliest
  }

  /// Returns the kind of change that the node's animations make.
  @discardableResult @inline(__always) private func update(_ node: Node, since previous: Double) -> Node.Changes {
    let reading = node.sample(at: time)
    let change: Node.Changes = reading.changesLook ? .look : .placement
    node.wakeTime = reading.wakeTime
    let fingerprint = node.shown.fingerprint
    // A replicator's delayed copies move on while the node itself rests.
    if fingerprint != node.fingerprint || reading.isMoving != node.isMoving || node.timeSpread > 0 {
      (node.fingerprint, node.isMoving) = (fingerprint, reading.isMoving)
      node.mark(change)
    }
    if reading.hasNews { review(node, since: previous) }
    return change
  }
}
