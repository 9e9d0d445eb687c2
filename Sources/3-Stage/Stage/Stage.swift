import Dates
import Geometry
import Layers
import Motion
import Typography

/// The scenes as they are shown. It lives on the render thread, takes transactions from the model, and moves with time.
public final class Stage {
  /// Lays out a text at once. Nil if there is no memory for it.
  public typealias Typesetter = (TextSpec) -> (any PreparedContent)?

  public static let ticksPerSecond: Double = 120
  public static let tickDuration: Double = 1 / ticksPerSecond

  /// In seconds. Ticks are counted in integers, which must not overflow.
  private static let latestTime: Double = 1e15
  /// A jump in time resumes this many ticks before the first that matters, to allow for rounding.
  private static let lookBackSlack: Int = 2

  /// Never runs backward.
  public private(set) var time: Double
  /// Oldest first. Whoever takes them should keep the array's capacity.
  public var events: [StageEvent] = []
  /// Whether `events` gets the start and the stop of every animation.
  public var reportsAnimations: Bool = true
  public var simulators: [any Simulator]
  public let live: LiveLayers = LiveLayers()
  let videos: VideoLayers = VideoLayers()
  public var limits: SceneLimits
  /// For bound texts.
  public var typesetter: Typesetter = { _ in nil }
  /// Whether every bound text is laid out in its frame, however long that takes.
  public var waitsForText: Bool = true
  public internal(set) var animationCount: Int = 0

  let bindings: BindingGraph = BindingGraph()
  /// What the wall clock read at time 0.
  var epoch: UnixTime = 0
  var hasNewEpoch: Bool = false
  var hasAnchoredAnimations: Bool = false
  /// How long ago the transaction that is being activated was due.
  var lateness: Double = 0

  var nodes: [LayerHandle: Node] = [:]
  var roots: [String: Node] = [:]
  /// One node per output, whose sublayers are the roots of its scenes.
  var screens: [(name: String, node: Node)] = []
  var animators: [String: CommitRun] = [:]
  var imageUsers: ImageUsers = ImageUsers()

  // The work lists. A frame visits only the nodes in them, so its cost does not depend on the layers that are at rest.
  // Between public calls, `invalidated` and `finishedLeaving` are empty, except after `place` and `setPressed`.
  // An animated node is sampled in exactly one of three ways: as invalidated, as awake, or by the scalar sampler.

  /// Nodes whose values or playbacks changed since they were last sampled. Each has a `wakeTime` of minus infinity and
  /// no sampler ticket. A node that `refresh` has sampled early stays in the list, and is skipped.
  var invalidated: [Node] = []
  /// Every node with a finite `wakeTime`, each once, as `isAwake` records. `earliestWake` is at most the least of those
  /// times. A node whose time has become infinite stays until the next sampling drops it.
  var awake: [Node] = []
  /// Nodes with write-backs to send, each once, as `awaitsWriteBack` records.
  var diverged: [Node] = []
  /// Nodes whose `onOrderOut` action has ended, and that `settle` has yet to take out of the tree.
  var finishedLeaving: [Node] = []
  /// The number of nodes with `isLeaving`. They are in the tree, but not in `nodes`.
  var leavingCount: Int = 0

  var lastTransaction: Int = 0
  /// Holds a node while their tickets agree. Such a node has an infinite `wakeTime`.
  private var scalarSampler = ScalarSampler()
  private var lastSerial = 0
  private var lastTick: Int
  private var earliestWake = Double.infinity

  public init(time: Double = 0, limits: SceneLimits = SceneLimits()) {
    self.time = time
    self.limits = limits
    simulators = [Emitters(), AnimatedImages(), Compositions(), videos, live]
    lastTick = Self.tick(at: time)
  }

  /// The node that holds the scenes of an output. Its coordinates are the output's points.
  public func screen(named name: String) -> Node? { screens.first { $0.name == name }?.node }
  public func node(_ handle: LayerHandle) -> Node? { nodes[handle] }

  /// When the stage next needs `advance`: its own time while anything moves, and nil if nothing ever will.
  public var nextChange: Double? {
    if !invalidated.isEmpty || !scalarSampler.isEmpty || simulators.contains(where: \.isActive) { return time }
    var wake = animators.values.reduce(min(earliestWake, bindings.nextChange)) { min($0, $1.arrival) }
    for simulator in simulators { wake = min(wake, simulator.deadline) }
    return wake < .infinity ? max(wake, time) : nil
  }

  /// Runs the ticks up to `target` and shows everything as it is then. Ticks beyond `mostTicks` are dropped, and so are
  /// those that remain once `isOutOfTime` is true. That slows the simulation down where it cannot keep up.
  public func advance(to target: Double, mostTicks: Int = .max, isOutOfTime: () -> Bool = { false }) {
    let previous = time
    let firstEvent = events.count
    time = target.clamped(time, Self.latestTime)
    runTicks(atMost: mostTicks, isOutOfTime)
    let fraction = (1 - (Double(lastTick) - time * Self.ticksPerSecond)).clamped(0, 1)
    for simulator in simulators { simulator.present(fraction: fraction, in: self) }
    finishArrivedAnimators()
    if time > previous {
      scalarSampler.sample(at: time) { wake($0, at: time) }
      if time >= earliestWake - MediaTiming.tolerance { sampleAwakeNodes(since: previous) }
    }
    finishSampling()
    if time > previous, events.count > firstEvent + 1 { events[firstEvent...].sort { $0.time < $1.time } }
  }

  /// Bindings come last, since they follow what animations, fingers and simulations have made.
  func finishSampling() {
    settle()
    for simulator in simulators { simulator.didSample(in: self) }
    // Sampling a node again undoes what a simulator has added, such as the shift of a sticky header.
    guard bindings.evaluate(in: self) else { return }
    for simulator in simulators { simulator.didSample(in: self) }
  }

  /// Samples what was invalidated, and lets go of what has left.
  func settle() {
    while !invalidated.isEmpty || !finishedLeaving.isEmpty {
      var index = 0
      while index < invalidated.count {
        refresh(invalidated[index])
        index += 1
      }
      invalidated.removeAll(keepingCapacity: true)
      while let node = finishedLeaving.popLast() { dispose(node) }
    }
  }

  /// Has the node sampled again before its shown values are read.
  func invalidate(_ node: Node) {
    guard node.wakeTime != -.infinity else { return }
    node.wakeTime = -.infinity
    node.samplerTicket = 0
    invalidated.append(node)
  }

  /// The same after a change that is not drawn. The node is then drawn again only if sampling finds it different.
  func invalidateUnmarked(_ node: Node) {
    if node.wakeTime != -.infinity { node.fingerprint = node.shown.fingerprint }
    invalidate(node)
  }

  /// Brings an invalidated node's shown values up to date.
  func refresh(_ node: Node) {
    guard node.wakeTime == -.infinity else { return }
    update(node, since: time)
    if node.wakeTime.isFinite { wake(node, at: node.wakeTime) }
  }

  private func wake(_ node: Node, at time: Double) {
    node.wakeTime = time
    earliestWake = min(earliestWake, time)
    if !node.isAwake { awake.append(node) }
    node.isAwake = true
  }

  func makeNode(_ values: LayerValues, handle: LayerHandle? = nil, scene: String = "", role: Node.Role = .layer) -> Node
  {
    lastSerial += 1
    return Node(serial: lastSerial, handle: handle, scene: scene, role: role, values: values)
  }

  func notify(_ change: NodeChange, on node: Node) {
    bindings.note(change, on: node)
    for simulator in simulators { simulator.note(change, on: node, in: self) }
  }

  private static func tick(at time: Double) -> Int {
    Int(((time - MediaTiming.tolerance).clamped(0, Self.latestTime) * ticksPerSecond).rounded(.up))
  }

  private func runTicks(atMost mostTicks: Int, _ isOutOfTime: () -> Bool) {
    let goal = Self.tick(at: time)
    if goal - lastTick > mostTicks { lastTick = goal - mostTicks }
    while lastTick < goal {
      var lookBack = -Double.infinity
      for simulator in simulators where simulator.isActive { lookBack = max(lookBack, simulator.lookBack) }
      guard lookBack >= 0 else { break }
      lastTick = max(lastTick, Self.tick(at: time - lookBack) - Self.lookBackSlack) + 1
      for simulator in simulators where simulator.isActive {
        simulator.tick(to: Double(lastTick) / Self.ticksPerSecond, in: self)
      }
      if isOutOfTime() { break }
    }
    lastTick = goal
  }

  private func sampleAwakeNodes(since previous: Double) {
    var earliest = Double.infinity
    var kept = 0
    for index in awake.indices {
      let node = awake[index]
      if node.wakeTime <= time + MediaTiming.tolerance {
        let change = update(node, since: previous)
        // No fingerprint is 0, so the node counts as changed when it comes back.
        if node.wakeTime == time, scalarSampler.admit(node, at: time, change: change) {
          node.wakeTime = .infinity
          node.fingerprint = 0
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
    let change: Node.Changes = reading.changesAppearance ? .appearance : .placement
    node.wakeTime = reading.wakeTime
    let fingerprint = node.shown.fingerprint
    // A replicator's delayed copies move on while the node itself rests.
    if fingerprint != node.fingerprint || reading.isMoving != node.isMoving || node.timeSpread > 0 {
      node.fingerprint = fingerprint
      node.isMoving = reading.isMoving
      node.mark(change)
    }
    // A variable is not drawn, so a change of it sets no mark.
    if node.isFollowed { bindings.noteChange(of: node) }
    if reading.needsReview { review(node, since: previous) }
    return change
  }
}
