/// Decides when one output's next frame starts and when it will be seen. It reads no clock: every time is an argument.
///
/// A frame goes `requestFrame`, `beginFrame` at `startTime`, then either `abandonFrame`, or `submitFrame` and
/// `framePresented`. While something moves, request the next frame straight after submitting or abandoning this one.
public struct FrameScheduler: Sendable {
  private struct Frame {
    var start: Double
    var displayTime: Double
    /// When it had to be on screen to count as on time.
    var dueTime: Double
    var cost: Double = 0
  }

  private static let leastMargin: Double = 0.002
  /// Per frame. A margin of 4 ms is forgotten after about a minute at 60 Hz.
  private static let marginDecay: Double = 1e-6
  /// The GPU's time varies with its clock and its other users as well as with the scene, and none of that can be seen
  /// coming. A frame therefore allows for this multiple of the GPU's last time.
  private static let gpuHeadroom: Double = 4
  // The next three are shares of the period.
  /// What the margin grows by when a frame that was complete in time misses its vblank.
  private static let marginStep: Double = 0.25
  /// A request that comes this long after the last refresh is not part of a running animation.
  private static let restAfter: Double = 0.25
  /// Up to this long after a refresh, a frame still has nearly all of its time.
  private static let promptStart: Double = 0.125

  /// Seconds between refreshes.
  public private(set) var period: Double
  private var requestTime: Double?
  private var isHurried: Bool = false
  private var frame: Frame?
  /// The refresh that the last frame used up.
  private var lastSlot: Double = -.infinity
  private var lastDisplayTime: Double = -.infinity
  private var followsVblank: Bool = false
  /// Time allowed for what the CPU cannot see: waking up late, and any work of the GPU that is not measured.
  private var margin: Double = leastMargin
  /// What recent frames took from start to submission, and from then until the GPU had finished.
  private var costs: RecentDurations = RecentDurations()
  private var gpuCosts: RecentDurations = RecentDurations()

  public init(refresh: Double) { period = 1 / refresh }

  /// For a change of mode. A frame under way is still answered as usual.
  public mutating func setRefresh(_ refresh: Double) { period = 1 / refresh }

  /// When to call `beginFrame`; a time in the past means at once. Nil if no frame is wanted or one is under way.
  public var startTime: Double? {
    guard frame == nil, let requestTime else { return nil }
    if costs.latest >= period { return requestTime }
    let gpuAllowance = max(gpuCosts.worst, Self.gpuHeadroom * gpuCosts.latest)
    let worstCost = isHurried ? period : costs.worst + gpuAllowance
    return max(requestTime, lastSlot + period - min(worstCost + margin, period))
  }

  /// Asks for a frame. Asking again before it begins changes nothing.
  public mutating func requestFrame(at now: Double) { requestTime = requestTime ?? now }

  /// Starts the next frame as early as it can, since it may cost more than those before.
  public mutating func hurry() { isHurried = true }

  /// Whether a frame that starts now would have clearly less time than a hurried one after it.
  public func isShortOfTime(at now: Double) -> Bool {
    typicalCost < period && (lastSlot + period * Self.promptStart..<lastSlot + period).contains(now)
  }

  /// Withdraws the request, for an output that has gone dark, so that the wait is not counted as a miss.
  public mutating func cancelRequest() { requestTime = nil }

  /// Returns the time at which the frame should be seen, which is the time to sample animations at. It never goes back.
  public mutating func beginFrame(at now: Double) -> Double {
    let nextSlot = lastSlot + period
    let ready = now + typicalCost
    var displayTime = nextSlot
    if followsVblank, ready > nextSlot {
      displayTime += ((ready - nextSlot) / period).rounded(.up) * period
    } else if ready > nextSlot + (typicalCost < period ? period / 2 : 0) {
      displayTime = ready
    }
    lastDisplayTime = max(lastDisplayTime, displayTime)

    // A frame that follows a rest has a whole period, and may then have to wait for a vblank.
    let requested = requestTime ?? now
    let followsRest = requested > lastSlot + period * Self.restAfter
    let meanVblankWait = followsVblank ? 0.5 : 0
    let dueTime = followsRest ? requested + period * (1 + meanVblankWait) : nextSlot
    frame = Frame(start: now, displayTime: displayTime, dueTime: dueTime)
    requestTime = nil
    isHurried = false
    return lastDisplayTime
  }

  /// The frame has been handed to the display.
  public mutating func submitFrame(at now: Double) {
    guard let start = frame?.start else { return }
    frame?.cost = now - start
    costs.add(now - start)
  }

  /// The frame had nothing to draw, or the display dropped it. It still uses up its refresh, so that nothing spins.
  public mutating func abandonFrame() {
    guard let frame else { return }
    self.frame = nil
    lastSlot = frame.displayTime
    if frame.cost == 0 { costs.add(0) }
  }

  /// Returns whether the frame missed its refresh. `gpuFinishTime` is nil if it is not known.
  public mutating func framePresented(at time: Double, atVblank: Bool, gpuFinishTime: Double? = nil) -> Bool {
    guard let frame else { return false }
    self.frame = nil
    let submission = frame.start + frame.cost
    let completion = max(gpuFinishTime ?? submission, submission)
    gpuCosts.add(completion - submission)
    let isLate = time > frame.displayTime + period / 2
    if atVblank, followsVblank, isLate, completion < frame.displayTime {
      margin = min(margin + period * Self.marginStep, period)
    } else {
      margin = max(margin - Self.marginDecay, Self.leastMargin)
    }
    followsVblank = atVblank
    lastSlot = atVblank || isLate ? time : frame.displayTime
    return time > frame.dueTime + period / 2 || frame.cost > period
  }

  private var typicalCost: Double { costs.typical + gpuCosts.typical }
}

/// What one step took in the latest frames.
private struct RecentDurations {
  private static let capacity: Int = 64

  /// The newest is last.
  private var durations: [Double] = Array(repeating: 0, count: capacity)

  var latest: Double { durations[Self.capacity - 1] }
  var worst: Double { durations.reduce(0, max) }

  /// The median of the last three, so that one slow frame does not throw the next prediction.
  var typical: Double {
    let (a, b, c) = (latest, durations[Self.capacity - 2], durations[Self.capacity - 3])
    return max(min(a, b), min(max(a, b), c))
  }

  mutating func add(_ duration: Double) {
    durations.removeFirst()
    durations.append(duration)
  }
}
