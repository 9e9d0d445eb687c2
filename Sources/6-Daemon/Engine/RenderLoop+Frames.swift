import Display
import Stage

// When frames are drawn, and what is recorded of them.
extension RenderLoop {
  /// How often the stage moves while no output is lit.
  private static let darkPeriod: Double = 1.0 / 60

  /// A manual clock draws only on `advance`, unless there is a real screen, which always shows the present state.
  var drawsByItself: Bool { origin != nil && (manualClock == nil || display.hasScreens) }

  var litOutputs: OutputSet {
    var lit = OutputSet()
    for output in pacers.indices where isLit(output) { lit.insert(output) }
    return lit
  }

  /// The last transaction that no output still has to show.
  var lastShownTransaction: Int {
    var shown = queue.lastActivated
    for output in pacers.indices where drawsByItself && isLit(output) {
      shown = min(shown, pacers[output].shownTransaction)
    }
    return shown
  }

  /// The clock's time at which the next frame on any output should be seen.
  var nextDisplayTime: Double {
    let now = clock.now
    var time: Double?
    for output in pacers.indices where isLit(output) {
      var trial = pacers[output].scheduler
      trial.requestFrame(at: now)
      time = earliest(time, trial.beginFrame(at: max(now, trial.startTime ?? now)))
    }
    return time ?? now
  }

  private func isLit(_ output: Int) -> Bool { pacers[output].inFlight != nil || display.isReady(output) }

  private var isAnyLit: Bool { pacers.indices.contains { isLit($0) } }

  /// Something may have changed. An output on which nothing has will find that out, and draw nothing.
  func requestFrames() {
    let now = clock.now
    for output in pacers.indices { pacers[output].scheduler.requestFrame(at: now) }
  }

  func hurryFrames() {
    for output in pacers.indices { pacers[output].scheduler.hurry() }
  }

  /// Asks for the frames that the stage needs, and returns when to wake for them.
  func planFrames(now: Double) -> Double? {
    guard drawsByItself, let origin else { return nil }
    var wake = manualClock == nil ? stage.nextChange.map { $0 <= stage.time ? now : origin + $0 } : nil
    wake = earliest(wake, queue.readyTime.map { manualClock != nil || $0 <= stage.time ? now : origin + $0 })
    guard isAnyLit else {
      for output in pacers.indices { pacers[output].scheduler.cancelRequest() }
      return wake.map { max($0, nextDarkStep) }
    }
    if wake ?? .infinity <= now {
      requestFrames()
      wake = nil
    }
    for output in pacers.indices {
      if !isLit(output) { pacers[output].scheduler.cancelRequest() }
      if display.isReady(output) { wake = earliest(wake, pacers[output].scheduler.startTime) }
    }
    return wake
  }

  func drawDueFrames() {
    var start = clock.now
    guard planFrames(now: start) ?? .infinity <= start else { return }
    guard isAnyLit else {
      nextDarkStep = start + Self.darkPeriod
      queue.timeLeft = .infinity
      return step(to: presentTime)
    }
    for output in pacers.indices where display.isReady(output) {
      guard pacers[output].scheduler.startTime ?? .infinity <= start else { continue }
      // A costly commit is deferred by one frame if it would make a running animation miss this one.
      let isAnimating = stage.nextChange == stage.time
      hasDeferredCostly =
        !hasDeferredCostly && isAnimating && pacers[output].scheduler.isShortOfTime(at: start) && queue.hasCostly
      let displayTime = pacers[output].scheduler.beginFrame(at: start)
      queue.timeLeft = pacers[output].commitBudget
      step(to: manualClock == nil ? stageTime(displayTime) : stage.time, takesCostly: !hasDeferredCostly)
      // The next frame has a backlog to work on, so it may take longer than the scheduler has seen.
      if !queue.isEmpty { hurryFrames() }
      drawFrame(on: output, simulatingSince: start)
      start = clock.now
      if manualClock == nil, stage.nextChange == stage.time { requestFrames() }
    }
  }

  /// Draws and presents what has changed. Returns the frame's record, if it had nothing to draw.
  @discardableResult func drawFrame(on output: Int, simulatingSince start: Double) -> FrameRecord? {
    waitForStreams()
    let renderStart = clock.now
    let input = pacers[output].unansweredInput.take()
    var record = FrameRecord(output: display.outputs[output].name)
    record.frame = pacers[output].frameCount + 1
    record.time = stage.time
    record.period = pacers[output].scheduler.period
    record.simulateMs = (renderStart - start).milliseconds
    guard let target = display.beginFrame(on: output) else {
      pacers[output].dropFrame()
      return nil
    }
    let damage = painter.draw(stage, on: display.outputs[output], index: output, into: target, record: &record) {
      display.assignPlanes(&$0, on: output)
    } willDraw: {
      display.limitDrawing(on: output, to: $0)
    }
    while let failure = painter.takeFailure() { send(.log(.warning, event: "render", message: failure)) }
    noteStreamsDrawn(on: output, hasDamage: damage != nil)
    let presentStart = clock.now
    record.renderMs = (presentStart - renderStart).milliseconds
    guard let damage else {
      pacers[output].dropFrame()
      pacers[output].shownTransaction = queue.lastActivated
      return record
    }
    display.present(on: output, damage: damage)
    let end = clock.now
    record.presentMs = (end - presentStart).milliseconds
    pacers[output].drawingSeconds = end - renderStart
    pacers[output].scheduler.submitFrame(at: end)
    pacers[output].inFlight = OutputPacer.PendingFrame(
      record: record, transaction: queue.lastActivated, input: input, presentStart: presentStart)
    if record.needsRedraw { pacers[output].scheduler.requestFrame(at: end) }
    return nil
  }

  func framePresented(on output: Int, at time: Double, atVblank: Bool) {
    guard var frame = pacers[output].inFlight.take() else { return }
    frame.record.inputMs = frame.input.map { max(time - $0, 0).milliseconds }
    let gpuFinishTime = display.gpuFinishTime(on: output)
    frame.record.gpuMs = gpuFinishTime.map { max($0 - frame.presentStart, 0).milliseconds }
    let isLate = pacers[output].scheduler.framePresented(at: time, atVblank: atVblank, gpuFinishTime: gpuFinishTime)
    frame.record.missed = isLate && manualClock == nil
    pacers[output].shownTransaction = frame.transaction
    count(frame.record, on: output)
    noteStreamsPresented(on: output, at: time)
    painter.frameWasShown()
  }

  func count(_ record: FrameRecord, on output: Int) {
    pacers[output].frameCount = record.frame
    send(.frame(record))
  }
}

extension Double {
  private static let millisecondsPerSecond: Double = 1000

  /// Of a time in seconds.
  var milliseconds: Double { self * Self.millisecondsPerSecond }
}
