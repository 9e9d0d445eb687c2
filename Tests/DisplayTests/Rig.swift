import Geometry
import Testing

@testable import Display

/// A machine with scripted cards, graphics and time.
final class ScriptedHost: KMSHost {
  var now: Double = 100
  let descriptor: Int32? = nil
  var backlightFolder: String = "/nonexistent"
  var card: ScriptedCard?
  var hasHotplug: Bool = false
  var hasConsoleReturned: Bool = false
  private(set) var keptPictures: Int = 0
  private(set) var isConsoleHidden: Bool = false
  private(set) weak var graphics: ScriptedGraphics?
  var canFallBackToCopying: Bool = false
  /// While this is set, work in the background makes no progress.
  var isBackgroundStalled: Bool = false
  private var jobs: [() -> Void] = []

  func findCard() throws(DisplayError) -> any DRMDevice {
    guard let card, !card.isRemoved else { throw DisplayError("no card can scan out") }
    return card
  }

  func use(_ card: (any DRMDevice)?) -> any Graphics {
    #expect(graphics == nil, "the last context must be released first")
    let new = ScriptedGraphics(card: card as? ScriptedCard)
    new.canFallBackToCopying = canFallBackToCopying
    graphics = new
    return new
  }

  func takeHotplug() -> Bool {
    defer { hasHotplug = false }
    return hasHotplug
  }

  func inBackground<Value>(_ work: @escaping () -> Value, then finish: @escaping (Value) -> Void) {
    jobs.append { finish(work()) }
  }

  func finishBackgroundWork() {
    while !isBackgroundStalled, !jobs.isEmpty { jobs.removeFirst()() }
  }

  func hideConsole() { isConsoleHidden = true }
  func restoreConsole() { isConsoleHidden = false }
  func keepPicture() { keptPictures += 1 }

  func takeConsoleReturn() -> Bool {
    defer { hasConsoleReturned = false }
    return hasConsoleReturned
  }
}

final class ScriptedGraphics: Graphics {
  let rendererName: String = "script"
  let route: String = "by script"
  var isContextLost: Bool = false
  var canReplaceContext: Bool = true
  var canFallBackToCopying: Bool = false
  var hasMemory: (BufferLayout) -> Bool = { _ in true }
  private(set) weak var swapchain: ScriptedSwapchain?
  var canDraw: (BufferLayout) -> Bool = { _ in true }
  private let card: ScriptedCard?
  private var lastFramebuffer: UInt32 = 0

  init(card: ScriptedCard?) { self.card = card }

  func replaceContext() throws(DisplayError) {
    #expect(card?.framebuffers.isEmpty == true, "swapchains must be released first")
    guard canReplaceContext else { throw DisplayError("the GPU is gone") }
    isContextLost = false
  }

  func makeSwapchain(_ layout: BufferLayout) throws(DisplayError) -> any Swapchain {
    guard let card, canDraw(layout) else { throw DisplayError("cannot draw \(layout.format)") }
    guard hasMemory(layout) else { throw DisplayError("no memory", isOutOfMemory: true) }
    lastFramebuffer += 2
    let new = ScriptedSwapchain(card: card, layout: layout, ids: [lastFramebuffer - 1, lastFramebuffer])
    swapchain = new
    return new
  }
}

final class ScriptedSwapchain: Swapchain {
  private let card: ScriptedCard
  private let layout: BufferLayout
  private let ids: [UInt32]
  private var shownCount: Int = 0
  var hasMemory: Bool = true
  var gpuFinishTime: Double?
  private(set) var drawingLimits: [PixelRect]?

  init(card: ScriptedCard, layout: BufferLayout, ids: [UInt32]) {
    (self.card, self.layout, self.ids) = (card, layout, ids)
    for id in ids { card.framebuffers[id] = layout }
  }

  deinit { for id in ids { card.framebuffers[id] = nil } }

  func limitDrawing(to rects: [PixelRect]) { drawingLimits = rects }

  func begin() throws(DisplayError) -> FrameTarget {
    guard hasMemory else { throw DisplayError("no memory", isOutOfMemory: true) }
    return FrameTarget(
      framebuffer: 0, width: layout.width, height: layout.height, isTopDown: false, age: shownCount < 2 ? 0 : 2)
  }

  func finish(damage: [PixelRect]) -> UInt32 { ids[shownCount % 2] }
  func frameWasShown() { shownCount += 1 }
}

/// A KMS backend on a scripted card, under a small render loop.
final class Rig {
  let host: ScriptedHost = ScriptedHost()
  let card: ScriptedCard
  let display: KMSBackend
  private(set) var events: [DisplayEvent] = []
  private var presentCount: Int = 0
  private var answerCount: Int = 0

  /// Unless `drawing` is false, the first frames are on the screen when this returns.
  init(
    _ card: ScriptedCard = ScriptedCard(), outputs: [String: OutputSettings] = [:], drawing: Bool = true,
    canCopy: Bool = false
  ) throws {
    self.card = card
    host.card = card
    host.canFallBackToCopying = canCopy
    display = try KMSBackend(
      device: card, host: host, settings: DisplaySettings(outputs: outputs), events: EventQueue())
    if drawing { run(for: 0) }
  }

  var status: String? { events.compactMap { if case .status(let text) = $0 { text } else { nil } }.last }
  var warnings: [String] { events.compactMap { if case .log(.warning, let text) = $0 { text } else { nil } } }
  var failure: String? { events.compactMap { if case .failed(let text) = $0 { text } else { nil } }.first }
  /// Frames that neither `presented` nor `dropped` has answered.
  var unansweredFrames: Int { presentCount - answerCount }

  @discardableResult
  func draw(on output: Int = 0, damage: [PixelRect] = [PixelRect(width: 8, height: 8)]) -> FrameTarget? {
    guard let target = display.beginFrame(on: output) else { return nil }
    display.present(on: output, damage: damage)
    presentCount += 1
    return target
  }

  /// Lets time pass, keeping the backend's deadlines and drawing the frames that it asks for.
  func run(for seconds: Double) {
    let end = host.now + seconds
    while true {
      display.dispatch()
      while let event = display.nextEvent() {
        events.append(event)
        switch event {
        case .needsFrame(let output): draw(on: output)
        case .presented, .dropped: answerCount += 1
        default: break
        }
      }
      guard let deadline = display.deadline, deadline <= end else { break }
      host.now = max(host.now, deadline)
    }
    host.now = end
  }

  /// A refresh of one connector's CRTC, 10 ms from now.
  func vblank(on connector: Int = 0, sequence: UInt32? = nil, time: Double? = nil) {
    host.now += 0.01
    card.completeFlip(
      crtc: card.state.connectors[connector].crtc, sequence: sequence ?? UInt32(host.now * 1000), time: time ?? host.now
    )
    run(for: 0)
  }

  func hotplug(_ change: (inout [DRMConnector]) -> Void = { _ in }) {
    change(&card.state.connectors)
    host.hasHotplug = true
    run(for: 0)
  }
}

extension KMSBackend {
  /// Applies a change, with whatever it has to do in the background.
  func change(_ output: Int, _ change: OutputChange) throws {
    var outcome: DisplayError??
    self.change(output, change) { outcome = $0 }
    if outcome == nil { dispatch() }
    if let error = try #require(outcome) { throw error }
  }
}
