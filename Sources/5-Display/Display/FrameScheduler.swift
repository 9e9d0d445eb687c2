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
  /// The start of a frame allows for the dearest of so many earlier ones.
  private static let rememberedCosts: Int = 64
  // The next three are shares of the period.
  /// What the margin grows by when a frame that was submitted in time misses its vblank.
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
  /// Time allowed for what the CPU cannot see: waking up late, and the GPU's work after submission.
  private var margin: Double = leastMargin
  /// What recent frames took from start to submission, the newest last.
  private var costs: [Double] = Array(repeating: 0, count: rememberedCosts)

  public init(refresh: Double) { period = 1 / refresh }

  /// For a change of mode. A frame under way is still answered as usual.
  public mutating func setRefresh(_ refresh: Double) { period = 1 / refresh }

  /// When to call `beginFrame`; a time in the past means at once. Nil if no frame is wanted or one is under way.
  public var startTime: Double? {
    guard frame == nil, let requestTime else { return nil }
    if costs[costs.count - 1] >= period { return requestTime }
    let worstCost = isHurried ? period : costs.reduce(0, max)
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
    record(cost: now - start)
  }

  /// The frame had nothing to draw, or the display dropped it. It still uses up its refresh, so that nothing spins.
  public mutating func abandonFrame() {
    guard let frame else { return }
    self.frame = nil
    lastSlot = frame.displayTime
    if frame.cost == 0 { record(cost: 0) }
  }

  /// Returns whether the frame missed its refresh.
  public mutating func framePresented(at time: Double, atVblank: Bool) -> Bool {
    guard let frame else { return false }
    self.frame = nil
    let isLate = time > frame.displayTime + period / 2
    if atVblank, followsVblank, isLate, frame.start + frame.cost < frame.displayTime {
      margin = min(margin + period * Self.marginStep, period)
    } else {
      margin = max(margin - Self.marginDecay, Self.leastMargin)
    }
    followsVblank = atVblank
    lastSlot = atVblank || isLate ? time : frame.displayTime
    return time > frame.dueTime + period / 2 || frame.cost > period
  }

  /// The median of the last three, so that one slow frame does not throw the next prediction.
  private var typicalCost: Double {
    let (a, b, c) = (costs[costs.count - 1], costs[costs.count - 2], costs[costs.count - 3])
    return max(min(a, b), min(max(a, b), c))
  }

  private mutating func record(cost: Double) {
    costs.removeFirst()
    costs.append(cost)
  }
}
