import Content
import Display
import Platform
import Scene
import Wire

/// One output's progress through its frames.
struct OutputPacer {
  var scheduler: FrameScheduler
  var frameCount: Int = 0
  /// The frame that the display has yet to show, the last transaction in it, and the oldest input that it answers.
  var inFlight: (record: FrameRecord, transaction: Int, input: Double?)?
  /// The `monotonicTime()` of the oldest input since the last frame began.
  var unansweredInput: Double?
  /// The screen is up to date with this transaction.
  var shownTransaction: Int = 0

  /// What drawing the last frame took.
  var drawingSeconds: Double = 0

  /// Where frames are slow anyway, commits get as much time as drawing does.
  var commitBudget: Double { max(scheduler.period / 3, drawingSeconds) }

  mutating func dropFrame() {
    inFlight = nil
    scheduler.abandonFrame()
  }
}

extension Transaction {
  /// Whether the frame that first shows it may take much of a period.
  var isCostly: Bool { mayNeedShader || newPixels > 200_000 }
}

// When frames are drawn, and what is recorded of them.
extension RenderLoop {
  private static let darkPeriod = 1.0 / 60

  /// A headless manual clock draws only on `advance`. A real screen always shows the present state.
  private var drawsByItself: Bool { origin != nil && (manualClock == nil || display.name != "headless") }

  private func isLit(_ output: Int) -> Bool { pacers[output].inFlight != nil || display.isReady(output) }

  private var isAnyLit: Bool { pacers.indices.contains { isLit($0) } }

  /// The last transaction that no output still has to show.
  var lastShownTransaction: Int {
    var shown = lastActivated
    for output in pacers.indices where drawsByItself && isLit(output) {
      shown = min(shown, pacers[output].shownTransaction)
    }
    return shown
  }

  /// The `monotonicTime()` at which the next frame on any output should be seen.
  var nextDisplayTime: Double {
    let now = monotonicTime()
    var time: Double?
    for output in pacers.indices where isLit(output) {
      var rehearsal = pacers[output].scheduler
      rehearsal.requestFrame(at: now)
      time = earliest(time, rehearsal.beginFrame(at: max(now, rehearsal.startTime ?? now)))
    }
    return time ?? now
  }

  /// Something may look different. An output on which nothing does will find that out, and draw nothing.
  func requestFrames() {
    let now = monotonicTime()
    for output in pacers.indices { pacers[output].scheduler.requestFrame(at: now) }
  }

  func hurryFrames() {
    for output in pacers.indices { pacers[output].scheduler.hurry() }
  }

  /// Asks for the frames that the stage needs, and returns when to wake for them.
  func planFrames(now: Double) -> Double? {
    guard drawsByItself, let origin else { return nil }
    var wake = manualClock == nil ? stage.nextChange.map { $0 <= stage.time ? now : origin + $0 } : nil
    if !held.isEmpty { wake = now }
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
    var start = monotonicTime()
    guard planFrames(now: start) ?? .infinity <= start else { return }
    guard isAnyLit else {
      nextDarkStep = start + Self.darkPeriod
      return step(to: now)
    }
    for output in pacers.indices where display.isReady(output) {
      guard pacers[output].scheduler.startTime ?? .infinity <= start else { continue }
      // It is less noticeable that something new comes a frame later than that a motion stutters.
      hasPutOffCost =
        !hasPutOffCost && stage.nextChange == stage.time && pacers[output].scheduler.isShortOfTime(at: start)
        && held.contains { $0.isCostly }
      let displayTime = pacers[output].scheduler.beginFrame(at: start)
      step(
        to: manualClock == nil ? stageTime(displayTime) : stage.time, budget: pacers[output].commitBudget,
        takesCostly: !hasPutOffCost)
      if hasPutOffCost { hurryFrames() }
      drawFrame(on: output, simulatingSince: start)
      start = monotonicTime()
      if manualClock == nil, stage.nextChange == stage.time { requestFrames() }
    }
  }

  /// Draws and presents what has changed. Returns the frame's record, if it had nothing to draw.
  @discardableResult func drawFrame(on output: Int, simulatingSince start: Double) -> FrameRecord? {
    let renderStart = monotonicTime()
    let input = pacers[output].unansweredInput.take()
    var record = FrameRecord(
      output: display.outputs[output].name, frame: pacers[output].frameCount + 1, time: stage.time,
      period: pacers[output].scheduler.period, simulateMs: (renderStart - start) * 1000)
    guard let target = display.beginFrame(on: output) else {
      pacers[output].dropFrame()
      return nil
    }
    let damage = painter.draw(stage, on: display.outputs[output], index: output, into: target, record: &record)
    while let failure = painter.takeFailure() { log.warning("render", failure) }
    let presentStart = monotonicTime()
    record.renderMs = (presentStart - renderStart) * 1000
    guard let damage else {
      pacers[output].dropFrame()
      pacers[output].shownTransaction = lastActivated
      return record
    }
    display.present(on: output, damage: damage)
    let end = monotonicTime()
    record.presentMs = (end - presentStart) * 1000
    pacers[output].drawingSeconds = end - renderStart
    pacers[output].scheduler.submitFrame(at: end)
    pacers[output].inFlight = (record, lastActivated, input)
    return nil
  }

  func snapshot(of index: Int) throws -> Bitmap {
    if !drawsByItself, display.isReady(index) { drawFrame(on: index, simulatingSince: monotonicTime()) }
    let output = display.outputs[index]
    guard
      let bitmap = painter.snapshot(of: stage, on: output, index: index, presented: display.presentedTarget(of: index))
    else { throw RequestError(.notAvailable, "the output \(output.name.quoted) has only just appeared") }
    return bitmap
  }

  func framePresented(on output: Int, at time: Double, atVblank: Bool) {
    guard case (var record, let transaction, let input)? = pacers[output].inFlight.take() else { return }
    record.inputMs = input.map { max(time - $0, 0) * 1000 }
    record.missed = pacers[output].scheduler.framePresented(at: time, atVblank: atVblank) && manualClock == nil
    pacers[output].shownTransaction = transaction
    count(record, on: output)
    painter.frameWasShown()
  }

  func count(_ record: FrameRecord, on output: Int) {
    pacers[output].frameCount = record.frame
    report(.frame(record))
  }
}
