import Content
import Display
import Dynamics
import Input
import Layers
import Platform
import Rasters
import Stage
import Windows

/// The render thread's loop. It owns the stage, decides when frames are drawn, and sleeps with no timer when nothing
/// moves. Its clock, its display and its renderer are passed in.
public final class RenderLoop {
  /// What is fixed for the life of the loop.
  public struct Options: Sendable {
    /// Time passes only by `RenderRequest.advance`.
    public var hasManualClock: Bool = false
    /// Seconds between `RenderEvent.heartbeat`s; nil for none.
    public var heartbeatInterval: Double?
    /// Nil without a Wayland socket.
    public var windows: WindowExchange?

    public init() {}
  }

  /// The most that one step simulates on the real clock. Beyond that, a simulation slows down.
  private static let mostTicks: Int = 24
  /// The same as a time, since one tick of a huge pile can take longer than many frames.
  private static let mostTickingTime: Double = 0.1
  /// A running simulation hands its values back to the model only this often, since each wakes the I/O thread.
  private static let writeBackInterval: Double = 0.1
  private static let batchCapacity: Int = 1024
  /// Waking the I/O thread costs as much as a small frame, so while frames keep coming it hears of them in batches:
  /// this often, or once there are `mostUnreportedFrames`.
  private static let frameReportInterval: Double = 0.1
  private static let mostUnreportedFrames: Int = 128

  let stage: Stage
  let seat: Seat
  let watchList: WatchList = WatchList()
  let clock: any EngineClock
  let display: any DisplayBackend
  let painter: any FramePainter
  /// Nil on the real clock.
  var manualClock: ManualClock?
  var pacers: [OutputPacer] = []
  var queue: TransactionQueue = TransactionQueue()
  /// Whether the last frame left a costly transaction to the next.
  var hasDeferredCostly: Bool = false
  /// When the stage may next move while no output is lit.
  var nextDarkStep: Double = 0
  /// The clock's time at the stage's time 0. Nil until the first scenes are loaded.
  var origin: Double?
  /// Whether a client follows the frames as they come.
  var reportsEachFrame: Bool = false

  private let commands: Mailbox<RenderCommand>
  private let events: Mailbox<RenderEvent>
  private let heartbeatInterval: Double?
  private var batch: [RenderCommand] = Array(reserving: batchCapacity)
  private var writeBacks: [RenderEvent] = []
  private var nextHeartbeat: Double = 0
  private var nextWriteBack: Double = 0
  private var nextFrameReport: Double = 0
  private var unreportedFrames: Int = 0
  private var lastPresented: Int = 0
  private var hasUnsignalledEvents: Bool = false
  private var isStopping: Bool = false

  public init(
    options: Options, limits: SceneLimits, clock: any EngineClock, display: any DisplayBackend,
    painter: any FramePainter, commands: Mailbox<RenderCommand>, events: Mailbox<RenderEvent>
  ) {
    self.clock = clock
    self.display = display
    self.painter = painter
    self.commands = commands
    self.events = events
    manualClock = options.hasManualClock ? ManualClock() : nil
    heartbeatInterval = options.heartbeatInterval
    stage = Stage(limits: limits)
    stage.reportsAnimations = false
    let physics = Physics()
    seat = Seat(on: stage, bodies: physics)
    stage.simulators += [physics] + seat.simulators + [watchList]
    stage.typesetter = { spec in (try? TextLayout.withinBudget(spec)).map(PreparedText.init) }
    connectStreams(wakingThrough: commands)
    connectWindows(through: options.windows)
    outputsChanged()
    takeDisplayEvents()
  }

  var outputs: OutputList { OutputList(all: display.outputs, defaultIndex: display.defaultOutput) }

  /// The stage's time that a query is about.
  var presentTime: Double { manualClock == nil ? max(stage.time, stageTime(clock.now)) : stage.time }

  func stageTime(_ time: Double) -> Double { origin.map { time - $0 } ?? 0 }

  /// Returns after `RenderCommand.stop` or a failure, having given the display back.
  public func run() throws {
    defer {
      publishEverything()
      events.wakeup.signal()
      painter.releaseGraphics()
      display.close()
    }
    let poller = try Poller()
    try poller.add(commands.wakeup.descriptor)
    if let descriptor = display.descriptor { try poller.add(descriptor) }
    while !isStopping {
      var isDisplayReadable = false
      poller.wait(until: prepareToSleep()) { descriptor, _ in
        if descriptor == commands.wakeup.descriptor { commands.wakeup.clear() } else { isDisplayReadable = true }
      }
      work(isDisplayReadable: isDisplayReadable)
    }
  }

  /// Sends what has happened, and returns when to call `work` even if no command or display event comes.
  func prepareToSleep() -> Double? {
    let now = clock.now
    publish(now: now)
    if let heartbeatInterval, now >= nextHeartbeat {
      nextHeartbeat = now + heartbeatInterval
      send(.heartbeat)
    }
    if exchange(&hasUnsignalledEvents, with: false) || isFrameReportDue(now: now) {
      events.wakeup.signal()
      unreportedFrames = 0
      nextFrameReport = now + Self.frameReportInterval
    }
    let deadline = earliest(
      earliest(planFrames(now: now), display.deadline), origin == nil ? nil : watchList.checkDeadline)
    // While transactions wait for a frame, more of them need not wake the thread.
    if canStepManualClock || (queue.isEmpty && !commands.askToBeWoken()) { return 0 }
    return heartbeatInterval == nil ? deadline : earliest(deadline, nextHeartbeat)
  }

  /// Does all that is due.
  func work(isDisplayReadable: Bool) {
    if isDisplayReadable || display.deadline ?? .infinity <= clock.now { display.dispatch() }
    takeDisplayEvents()
    takeCommands()
    if origin != nil, !isStopping {
      stepManualClock()
      drawDueFrames()
      performReadyRequests()
    }
    takeDisplayEvents()
  }

  func send(_ event: RenderEvent) {
    events.leave(event)
    if case .frame = event, !reportsEachFrame { unreportedFrames += 1 } else { hasUnsignalledEvents = true }
  }

  private func isFrameReportDue(now: Double) -> Bool {
    guard unreportedFrames > 0 else { return false }
    let areMoreComing = manualClock.map { !$0.advances.isEmpty } ?? (stage.nextChange == stage.time)
    return !areMoreComing || now >= nextFrameReport || unreportedFrames >= Self.mostUnreportedFrames
  }

  func advanceStage(to time: Double) {
    guard manualClock == nil else { return stage.advance(to: time) }
    let deadline = clock.now + Self.mostTickingTime
    stage.advance(to: time, mostTicks: Self.mostTicks) { clock.now > deadline }
  }

  /// Moves the stage to `time`, where as many queued transactions take effect as there is time for.
  func step(to time: Double, takesCostly: Bool = true) {
    advanceStage(to: time)
    if manualClock != nil || origin == nil { queue.timeLeft = .infinity }
    let dueBy = manualClock == nil && origin != nil ? stage.time : .infinity
    queue.activate(dueBy: dueBy, takesCostly: takesCostly, clock: clock) { [stage] in stage.activate($0, at: stage.time)
    }
  }

  /// Sends all that a reply should follow.
  func publishEverything() {
    takeDisplayEvents()
    nextWriteBack = 0
    publish(now: clock.now)
  }

  private func publish(now: Double) {
    checkWatchedLayers(now: now)
    reportStreamVisibility()
    if stage.hasWriteBacks, now >= nextWriteBack || stage.nextChange != stage.time {
      // They arrive together, or the model would autoresize a sublayer whose own frame is among them.
      stage.takeWriteBacks { writeBacks.append(.writeBack($0)) }
      events.leave(contentsOf: writeBacks)
      writeBacks.removeAll(keepingCapacity: true)
      hasUnsignalledEvents = true
      nextWriteBack = now + Self.writeBackInterval
    }
    for event in stage.events { send(.stage(event)) }
    stage.events.removeAll(keepingCapacity: true)
    if case let shown = lastShownTransaction, shown > lastPresented {
      lastPresented = shown
      send(.presented(transaction: shown, time: stage.time, lit: litOutputs))
    }
  }

  private func takeCommands() {
    commands.receive(into: &batch)
    for command in batch {
      switch command {
      case .activate(let transaction):
        queue.add(transaction)
        if transaction.isCostly { hurryFrames() }
      case .request(let request):
        queue.add(request)
        catchUp()
        performReadyRequests()
      case .redraw: requestFrames()
      case .input(let event): take(event)
      case .stop: isStopping = true
      }
    }
    batch.removeAll(keepingCapacity: true)
    if !queue.isEmpty, manualClock != nil || origin == nil { catchUp() }
  }

  private func performReadyRequests() {
    while let request = queue.takeReadyRequest() {
      perform(request)
      if queue.hasRequests { catchUp() }
    }
  }

  /// Brings the stage to the present between two frames. Commits still start when the next frame will be seen.
  private func catchUp() {
    let startsAtNextFrame = !queue.isEmpty && manualClock == nil && origin != nil
    let time = startsAtNextFrame ? max(presentTime, stageTime(nextDisplayTime)) : presentTime
    if !queue.isEmpty || stage.nextChange ?? .infinity <= time { requestFrames() }
    step(to: time)
  }

  private func takeDisplayEvents() {
    while let event = display.nextEvent() {
      switch event {
      case .outputsChanged: outputsChanged()
      case .needsFrame(let output):
        painter.invalidate(output)
        pacers[output].scheduler.requestFrame(at: clock.now)
      case .presented(let output, let time, let atVblank): framePresented(on: output, at: time, atVblank: atVblank)
      case .dropped(let output):
        painter.invalidate(output)
        pacers[output].dropFrame()
      case .contextReplaced:
        painter.releaseGraphics()
        do { try painter.acquireGraphics() } catch { fail("\(error)") }
      case .memoryIsShort: painter.releaseTextures()
      case .status(let text): send(.status(text))
      case .log(let severity, let message): send(.log(severity, event: "display", message: message))
      case .failed(let message): fail(message)
      }
    }
  }

  private func fail(_ message: String) {
    events.send(.failed(message))
    isStopping = true
  }

  private func outputsChanged() {
    watchList.isOutdated = true
    for (index, output) in display.outputs.enumerated() {
      if index == pacers.count { pacers.append(OutputPacer(scheduler: FrameScheduler(refresh: output.refresh))) }
      pacers[index].scheduler.setRefresh(output.refresh)
    }
    seat.setOutputs(display.outputs.map(\.touchOutput), defaultIndex: display.defaultOutput)
    tellWindowsOfOutputs()
    send(.outputs(outputs, time: presentTime))
  }
}
