import Geometry
import Glibc
import Platform

/// Gets frames onto one pipe, and keeps them coming whatever the driver does.
///
/// A failed commit is retried. If that does not help, or a flip never ends, the pipe is switched off and set up
/// again. If that keeps happening, the fault is hopeless. A mode or format that is refused gives way to the next.
final class Scanout {
  private struct Choice {
    var mode: DRMMode
    var layout: BufferLayout
  }

  private struct Frame {
    var framebuffer: UInt32 = 0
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
  /// What has not been refused yet. The first is in use.
  private var choices: [Choice]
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
    let offered = pipe.plane?.formats ?? [.xrgb8888: [], .rgb565: []]
    let formats = PixelFormat.allCases.flatMap { format -> [(PixelFormat, [UInt64])] in
      guard let modifiers = offered[format] else { return [] }
      return (modifiers.isEmpty ? [] : [(format, modifiers)]) + [(format, [])]
    }
    choices = modes.flatMap { mode in
      formats.map {
        Choice(mode: mode, layout: BufferLayout(width: mode.width, height: mode.height, format: $0, modifiers: $1))
      }
    }
  }

  /// Nil once every mode has been refused.
  var mode: DRMMode? { choices.first?.mode }
  var isIdle: Bool { frame == nil && !choices.isEmpty }
  var deadline: Double? { frame?.deadline }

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
      try recover(from: error.description)
      return nil
    }
  }

  func present(damage changed: [PixelRect]) throws(CardFault) {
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
      return try recover(from: error.description)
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
    guard let frame, host.now >= frame.deadline else { return }
    if frame.flipStart == nil { try commit() } else { try recover(from: "a page flip never completed") }
  }

  /// Switches the pipe off and frees its buffers. The next frame lights it again.
  func darken() {
    // Should this fail, freeing the framebuffer on the screen has the same effect.
    try? card.modeSetter.darken(pipe.crtc)
    releaseBuffers()
  }

  func releaseBuffers() {
    if frame != nil { events.send(.dropped(output: output)) }
    frame = nil
    swapchain = nil
    isLit = false
    discardPicture()
  }

  private func commit() throws(CardFault) {
    guard var pending = frame, let mode else { return }
    do {
      guard isLit else {
        try card.modeSetter.light(pipe, mode: mode, framebuffer: pending.framebuffer)
        isLit = true
        events.send(.log(.info, "\(pipe.connector.name) shows \(mode) in \(choices[0].layout.format)"))
        return finishFrame(at: host.now, atVblank: false)
      }
      let start = host.now
      token = card.nextToken()
      guard try card.modeSetter.flip(pipe, mode: mode, framebuffer: pending.framebuffer, damage: damage, token: token)
      else {
        resetsSinceFlip = 0
        return finishFrame(at: host.now, atVblank: false)
      }
      pending.flipStart = start
      pending.deadline = host.now + Self.flipTimeout
    } catch {
      if [EACCES, ENODEV].contains(error.code) { throw .cardLost(error.description) }
      pending.failures += 1
      guard pending.failures < (isLit || error.code == EBUSY ? Self.retryLimit : Self.modeRetryLimit) else {
        return try recover(from: error.description)
      }
      pending.deadline = host.now + Self.retryDelay
    }
    frame = pending
  }

  private func finishFrame(at time: Double, atVblank: Bool) {
    frame = nil
    swapchain?.frameWasShown()
    events.send(.presented(output: output, time: time, atVblank: atVblank))
  }

  private func recover(from problem: String) throws(CardFault) {
    if card.graphics.isContextLost { throw .contextLost }
    let name = pipe.connector.name
    if isLit {
      resetsSinceFlip += 1
      guard resetsSinceFlip <= Self.resetLimit else {
        throw .hopeless("\(name) is frozen, and setting it up again \(Self.resetLimit) times did not help: \(problem)")
      }
      events.send(.log(.warning, "\(name): \(problem); setting the output up again"))
      return darken()
    }
    releaseBuffers()
    let refused = choices.removeFirst().mode
    if refused != mode { events.send(.log(.warning, "\(name) refuses \(refused) in every format: \(problem)")) }
  }
}
