import Geometry
import Glibc
import Live
import Platform

/// Gets frames onto one pipe, and keeps them coming whatever the driver does.
///
/// A failed commit is retried. If that does not help, or a flip never ends, the pipe is switched off and set up
/// again. If that keeps happening, the fault is hopeless. A mode or format that is refused gives way to the next, and
/// before a mode does, its frames are copied. A shortage of memory is waited for.
final class Scanout {
  private struct Choice: Equatable {
    var mode: DRMMode
    var layout: BufferLayout
  }

  private struct Frame {
    /// Nil if only the overlays change.
    var framebuffer: UInt32?
    var failures: Int = 0
    /// Nil while the commit waits for another try.
    var flipStart: Double?
    var deadline: Double = 0
  }

  private static let retryDelay: Double = 0.005
  private static let retryLimit: Int = 100
  /// A mode that is refused twice is not going to work, and there may be dozens more to try.
  private static let modeRetryLimit: Int = 2
  /// Long enough for an SPI panel on a slow bus.
  private static let flipTimeout: Double = 3
  private static let resetLimit: Int = 3

  let pipe: Pipe
  private let card: Card
  private let output: Int
  private let host: any KMSHost
  private let events: EventQueue
  private let overlays: OverlayPlanes
  private let allChoices: [Choice]
  /// What has not been refused yet. The first is in use.
  private var choices: [Choice]
  private var lastShownChoice: Choice?
  /// Whether a choice was given up for a reason that may since have passed.
  private var hasGivenUpUsableChoice: Bool = false
  private var allocationRetry: AllocationRetry = AllocationRetry()
  private var swapchain: (any Swapchain)?
  private(set) var isLit: Bool = false
  private var frame: Frame?
  private var damage: [PixelRect] = []
  /// Names the flip under way, so that a late event for an abandoned one is not taken for it.
  private var token: UInt = 0
  private var lastSequence: UInt32 = 0
  private var resetsSinceFlip: Int = 0
  /// Whether the next frame must be drawn whole, and whether the render loop has yet to be told.
  private var isPictureStale: Bool = true
  private var mustAskForFrame: Bool = true

  init(pipe: Pipe, modes: [DRMMode], card: Card, output: Int, host: any KMSHost, events: EventQueue) {
    self.pipe = pipe
    self.card = card
    self.output = output
    self.host = host
    self.events = events
    overlays = OverlayPlanes(pipe: pipe, card: card)
    let offered = pipe.plane?.formats ?? [.xrgb8888: [], .rgb565: []]
    let formats = PixelFormat.allCases.flatMap { format -> [(PixelFormat, [UInt64])] in
      guard let modifiers = offered[format] else { return [] }
      return (modifiers.isEmpty ? [] : [(format, modifiers)]) + [(format, [])]
    }
    allChoices = modes.flatMap { mode in
      let direct = formats.map { BufferLayout(width: mode.width, height: mode.height, format: $0, modifiers: $1) }
      // A GPU may pad its rows in a way that the card cannot scan out, in any format.
      var copied = card.graphics.canFallBackToCopying ? direct.filter(\.modifiers.isEmpty) : []
      for index in copied.indices { copied[index].isCopied = true }
      return (direct + copied).map { Choice(mode: mode, layout: $0) }
    }
    choices = allChoices
  }

  /// Nil once every mode has been refused.
  var mode: DRMMode? { choices.first?.mode }
  var isIdle: Bool { frame == nil && !choices.isEmpty && allocationRetry.deadline == nil }
  var deadline: Double? { frame?.deadline ?? allocationRetry.deadline }
  var gpuFinishTime: Double? { swapchain?.gpuFinishTime }

  /// True once for each time that the picture has become useless.
  func takeNeedForFrame() -> Bool {
    defer { mustAskForFrame = false }
    return mustAskForFrame
  }

  func discardPicture() {
    isPictureStale = true
    mustAskForFrame = true
  }

  func beginFrame() throws(CardFault) -> FrameTarget? {
    do throws(DisplayError) {
      if swapchain == nil { swapchain = try card.graphics.makeSwapchain(choices[0].layout) }
      var target = try swapchain?.begin()
      if isPictureStale { target?.age = 0 }
      return target
    } catch {
      // GBM makes each buffer when it is first needed. The last picture can stay up while there is no room for one.
      if isLit, error.isOutOfMemory, scheduleRetry(after: error) {
        discardPicture()
      } else {
        try recover(from: error)
      }
      return nil
    }
  }

  func limitDrawing(to rects: [PixelRect]) { swapchain?.limitDrawing(to: rects) }

  func assignPlanes(_ wanted: inout [Overlay]) {
    if isLit { overlays.assign(&wanted) } else { wanted.removeAll(keepingCapacity: true) }
  }

  func present(damage changed: [PixelRect]) throws(CardFault) {
    guard !changed.isEmpty || overlays.next.isEmpty || isPictureStale else {
      frame = Frame()
      return try commit()
    }
    let whole = PixelRect(width: choices[0].layout.width, height: choices[0].layout.height)
    damage.removeAll(keepingCapacity: true)
    if isPictureStale {
      damage.append(whole)
    } else {
      for rect in changed where rect.intersects(whole) { damage.append(rect.intersection(whole)) }
    }
    isPictureStale = false
    frame = Frame()
    do throws(DisplayError) {
      frame = Frame(framebuffer: try swapchain?.finish(damage: damage) ?? 0)
    } catch {
      return try recover(from: error)
    }
    if card.graphics.isContextLost { throw .contextLost }
    try commit()
  }

  func handle(_ flip: FlipEvent) {
    guard flip.token == token, let start = frame?.flipStart, let mode else { return }
    // A driver without vblank counts no frames. Timestamps can be zero, from an older frame, or far ahead.
    let atVblank = flip.sequence != 0 && flip.sequence != lastSequence
    let now = host.now
    let isPlausible = flip.time >= start && flip.time <= now + 1 / mode.refresh
    lastSequence = flip.sequence
    resetsSinceFlip = 0
    finishFrame(at: isPlausible ? flip.time : now, atVblank: atVblank)
  }

  func checkDeadline() throws(CardFault) {
    if allocationRetry.takeDue(at: host.now) { discardPicture() }
    guard let frame, host.now >= frame.deadline else { return }
    if frame.flipStart == nil { try commit() } else { try recover(from: DisplayError("a page flip never completed")) }
  }

  /// Switches the pipe off and frees its buffers. The next frame lights it again.
  func darken() {
    // Should this fail, freeing the framebuffer on the screen has the same effect.
    try? card.modeSetter.darken(pipe.crtc)
    releaseBuffers()
  }

  /// The next frame has another go at what there was no memory for.
  func powerOff() {
    darken()
    restoreUsableChoices()
  }

  func releaseBuffers() {
    if frame != nil { events.send(.dropped(output: output)) }
    frame = nil
    swapchain = nil
    overlays.forget()
    isLit = false
    discardPicture()
  }

  private func commit() throws(CardFault) {
    guard var pending = frame, let mode else { return }
    do {
      guard isLit else {
        try card.modeSetter.light(pipe, mode: mode, framebuffer: pending.framebuffer ?? 0)
        isLit = true
        lastShownChoice = choices[0]
        let route = choices[0].layout.isCopied ? ", copying each frame because the card refuses the GPU's buffers" : ""
        events.send(.log(.info, "\(pipe.connector.name) shows \(mode) in \(choices[0].layout.format)\(route)"))
        return finishFrame(at: host.now, atVblank: false)
      }
      let start = host.now
      token = card.nextToken()
      guard
        try card.modeSetter.flip(
          pipe, mode: mode, framebuffer: pending.framebuffer, damage: damage, overlays: overlays.next, token: token)
      else {
        resetsSinceFlip = 0
        return finishFrame(at: host.now, atVblank: false)
      }
      pending.flipStart = start
      pending.deadline = host.now + Self.flipTimeout
    } catch {
      if [EACCES, ENODEV].contains(error.code) { throw .cardLost(error.description) }
      // The next frame draws what the planes were to show.
      if error.code != EBUSY, overlays.refuseAll() { discardPicture() }
      pending.failures += 1
      guard pending.failures < (isLit || error.code == EBUSY ? Self.retryLimit : Self.modeRetryLimit) else {
        return try recover(from: DisplayError(error))
      }
      pending.deadline = host.now + Self.retryDelay
    }
    frame = pending
  }

  private func finishFrame(at time: Double, atVblank: Bool) {
    if frame.take()?.framebuffer != nil { swapchain?.frameWasShown() }
    overlays.flipWasShown()
    allocationRetry = AllocationRetry()
    events.send(.presented(output: output, time: time, atVblank: atVblank))
  }

  private func recover(from problem: DisplayError) throws(CardFault) {
    if card.graphics.isContextLost { throw .contextLost }
    let name = pipe.connector.name
    if isLit {
      resetsSinceFlip += 1
      guard resetsSinceFlip <= Self.resetLimit else {
        throw .hopeless("\(name) is frozen, and setting it up again \(Self.resetLimit) times did not help: \(problem)")
      }
      events.send(.log(.warning, "\(name): \(problem); setting the output up again"))
      if problem.isOutOfMemory { events.send(.memoryIsShort) }
      return darken()
    }
    releaseBuffers()
    // Drivers do not always name the cause, but what has worked before can work again.
    if problem.isOutOfMemory || choices[0] == lastShownChoice {
      guard !scheduleRetry(after: problem) else { return }
      hasGivenUpUsableChoice = true
    }
    let refused = choices.removeFirst().mode
    if refused != mode { events.send(.log(.warning, "\(name) refuses \(refused) in every format: \(problem)")) }
    // An output that has worked waits for memory for as long as it takes.
    if choices.isEmpty, problem.isOutOfMemory, lastShownChoice != nil { restoreUsableChoices() }
  }

  private func scheduleRetry(after error: DisplayError) -> Bool {
    allocationRetry.schedule(after: error, on: pipe.connector.name, now: host.now, events: events)
  }

  private func restoreUsableChoices() {
    if exchange(&hasGivenUpUsableChoice, with: false) { choices = allChoices }
    allocationRetry = AllocationRetry()
  }
}
