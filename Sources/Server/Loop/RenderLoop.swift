import Display
import Input
import Platform
import Rasters
import Scene

/// The render thread: it owns the stage, the clock and the display, and sleeps with no timer when nothing moves.
final class RenderLoop {
  /// The most that one step simulates on the real clock. Beyond that, a simulation slows down.
  private static let mostTicks: Int = 24
  /// The same as a time, since one tick of a huge pile can take longer than many frames.
  private static let mostTickingTime: Double = 0.1
  /// A running simulation hands its values back to the model only this often, since each wakes the I/O thread.
  private static let writeBackInterval = 0.1

  let stage: Stage
  let seat: Seat
  let display: any DisplayBackend
  let painter: OutputPainter
  let log: Log
  /// Nil on the real clock.
  var manualClock: ManualClock?
  var pacers: [OutputPacer] = []
  /// Transactions that wait for the next frame.
  var held: [Transaction] = Array(reserving: 1024)
  /// Whether the last frame left a costly transaction to the next.
  var hasPutOffCost: Bool = false
  /// When the stage may next move while no output is lit.
  var nextDarkStep: Double = 0
  private(set) var lastActivated: Int = 0
  /// The `monotonicTime()` of the stage's time 0. Nil until the first scenes are loaded.
  private(set) var origin: Double?

  private let orders: Mailbox<Order>
  private let reports: Mailbox<Report>
  private let poller: Poller
  private let heartbeatInterval = Systemd.watchdogTimeout.map { $0 / 3 }
  private var batch: [Order] = Array(reserving: 1024)
  private var nextHeartbeat = 0.0
  private var nextWriteBack = 0.0
  private var lastPresented = 0
  private var hasUnsignalledReports = false
  private var isStopping = false

  init(settings: Settings, orders: Mailbox<Order>, reports: Mailbox<Report>, rasters: RasterService, log: Log) throws {
    (self.orders, self.reports, self.log) = (orders, reports, log)
    poller = try Poller()
    display = try settings.display.open()
    stage = Stage(limits: settings.limits.scene)
    // Until a client subscribes, since a large scene has tens of thousands.
    stage.reportsAnimations = false
    seat = Seat(on: stage)
    painter = try OutputPainter(settings: settings, rasters: rasters)
    manualClock = settings.clock == .manual ? ManualClock() : nil
    try poller.add(orders.wakeup.descriptor)
    if let descriptor = display.descriptor { try poller.add(descriptor) }
  }

  var outputs: OutputList { OutputList(all: display.outputs, defaultIndex: display.defaultOutput) }

  /// The time that a query is about.
  var now: Double { manualClock == nil ? max(stage.time, stageTime(monotonicTime())) : stage.time }

  func stageTime(_ monotonic: Double) -> Double { origin.map { monotonic - $0 } ?? 0 }

  func run() {
    outputsChanged()
    takeDisplayEvents()
    while !isStopping {
      sleep()
      takeDisplayEvents()
      takeOrders()
      if origin != nil, !isStopping {
        stepManualClock()
        drawDueFrames()
      }
      takeDisplayEvents()
    }
    publishEverything()
    painter.releaseGraphics()
    display.close()
  }

  /// The scenes of the first frame have all been sent.
  func start() {
    origin = monotonicTime()
    if display.name != "headless" { InputThread.start(orders: orders, log: log) }
  }

  func stop() { isStopping = true }

  func configure(_ settings: Settings) {
    stage.limits = settings.limits.scene
    painter.configure(settings)
    display.configure(settings.display.settings)
    requestFrames()
  }

  func report(_ report: Report) {
    reports.leave(report)
    hasUnsignalledReports = true
  }

  func advanceStage(to time: Double) {
    guard manualClock == nil else { return stage.advance(to: time) }
    let deadline = monotonicTime() + Self.mostTickingTime
    stage.advance(to: time, mostTicks: Self.mostTicks) { monotonicTime() > deadline }
  }

  /// Moves the stage to `time`, where the held transactions take effect. Those that do not fit into `budget`
  /// seconds stay held, so that a flood of costly commits delays itself and not the frame.
  func step(to time: Double, budget: Double = .infinity, takesCostly: Bool = true) {
    advanceStage(to: time)
    let end = monotonicTime() + budget
    var count = 0
    for transaction in held {
      guard takesCostly || !transaction.isCostly else { break }
      stage.activate(transaction, at: stage.time)
      lastActivated = transaction.number
      count += 1
      if monotonicTime() > end { break }
    }
    held.removeFirst(count)
  }

  /// Reports all that an answer should follow.
  func publishEverything() {
    takeDisplayEvents()
    nextWriteBack = 0
    publish(now: monotonicTime())
  }

  private func publish(now: Double) {
    if stage.hasWriteBacks, now >= nextWriteBack || stage.nextChange != stage.time {
      stage.takeWriteBacks { report(.writeBack($0)) }
      nextWriteBack = now + Self.writeBackInterval
    }
    for event in stage.events { report(.event(event)) }
    stage.events.removeAll(keepingCapacity: true)
    if case let shown = lastShownTransaction, shown > lastPresented {
      lastPresented = shown
      report(.presented(transaction: shown, time: stage.time))
    }
  }

  private func sleep() {
    let now = monotonicTime()
    publish(now: now)
    if let heartbeatInterval, now >= nextHeartbeat {
      nextHeartbeat = now + heartbeatInterval
      report(.heartbeat)
    }
    if exchange(&hasUnsignalledReports, with: false) { reports.wakeup.signal() }

    var deadline = earliest(planFrames(now: now), display.deadline)
    if heartbeatInterval != nil { deadline = earliest(deadline, nextHeartbeat) }
    if canStepManualClock || (held.isEmpty && !orders.askToBeWoken()) { deadline = 0 }
    var isDisplayDue = false
    poller.wait(until: deadline) { descriptor, _ in
      if descriptor == orders.wakeup.descriptor { orders.wakeup.clear() } else { isDisplayDue = true }
    }
    if isDisplayDue || display.deadline ?? .infinity <= monotonicTime() { display.dispatch() }
  }

  private func takeOrders() {
    orders.receive(into: &batch)
    for order in batch {
      switch order {
      case .activate(let transaction):
        held.append(transaction)
        if transaction.isCostly { hurryFrames() }
      case .redraw: requestFrames()
      case .input(let event): take(event)
      case .perform(let body):
        catchUp()
        body(self)
      }
    }
    batch.removeAll(keepingCapacity: true)
    if !held.isEmpty, manualClock != nil || origin == nil { catchUp() }
  }

  /// Brings the stage to the present between two frames. Commits still start when the next frame will be seen.
  private func catchUp() {
    let time = held.isEmpty || manualClock != nil || origin == nil ? now : max(now, stageTime(nextDisplayTime))
    if !held.isEmpty || stage.nextChange ?? .infinity <= time { requestFrames() }
    step(to: time)
  }

  func takeDisplayEvents() {
    while let event = display.nextEvent() {
      switch event {
      case .outputsChanged: outputsChanged()
      case .needsFrame(let output):
        painter.invalidate(output)
        pacers[output].scheduler.requestFrame(at: monotonicTime())
      case .presented(let output, let time, let atVblank): framePresented(on: output, at: time, atVblank: atVblank)
      case .dropped(let output):
        painter.invalidate(output)
        pacers[output].dropFrame()
      case .contextReplaced:
        painter.releaseGraphics()
        do { try painter.acquireGraphics() } catch { fail("\(error)") }
      case .status(let text): Systemd.setStatus(text)
      case .log(.info, let message): log.info("display", message)
      case .log(.warning, let message): log.warning("display", message)
      case .failed(let message): fail(message)
      }
    }
  }

  private func fail(_ message: String) {
    reports.send(.failed(message))
    stop()
  }

  private func outputsChanged() {
    for (index, output) in display.outputs.enumerated() {
      if index == pacers.count { pacers.append(OutputPacer(scheduler: FrameScheduler(refresh: output.refresh))) }
      pacers[index].scheduler.setRefresh(output.refresh)
    }
    seat.setOutputs(display.outputs, defaultIndex: display.defaultOutput)
    report(.outputs(outputs, time: now))
  }
}
