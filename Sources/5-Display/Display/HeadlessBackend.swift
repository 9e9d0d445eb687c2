import Geometry
import Platform

/// Panels that exist only as buffers in memory: `HEADLESS-1`, and one more for each further `[output HEADLESS-n]`.
final class HeadlessBackend: DisplayBackend {
  private struct Panel {
    var settings: OutputSettings?
    /// Made when first drawn on. The next to be drawn on is first, the one presented last is last.
    var buffers: [any HeadlessBuffer] = []
    var presentedCount: Int = 0
    var gpuFinishTime: Double?
    var retry: AllocationRetry = AllocationRetry()
  }

  private let graphics: any HeadlessGraphics
  private let events: EventQueue
  private let options: DisplayOptions
  /// More than one is only of use for testing damage tracking against older buffers.
  private let chainLength: Int
  private var panels: [Panel] = []
  private(set) var outputs: [DisplayOutput] = []

  let name: String = "headless"
  let hasScreens: Bool = false
  let defaultOutput: Int = 0
  let descriptor: Int32? = nil
  var rendererName: String { graphics.rendererName }

  init(options: DisplayOptions, driver: any GraphicsDriver, events: EventQueue) throws(DisplayError) {
    guard let chainLength = Int(environmentVariable("LAMINA_HEADLESS_BUFFERS") ?? "1"), (1...3).contains(chainLength)
    else { throw DisplayError("LAMINA_HEADLESS_BUFFERS must be 1, 2 or 3") }
    self.chainLength = chainLength
    self.options = options
    self.events = events
    graphics = try driver.makeHeadlessGraphics()
    events.send(.log(.info, "running headless, drawing with \(graphics.rendererName)"))
    configure(options.settings)
    for output in outputs { try graphics.checkFits(width: output.width, height: output.height) }
  }

  var deadline: Double? {
    var earliest: Double?
    for panel in panels {
      if let deadline = panel.retry.deadline { earliest = min(deadline, earliest ?? deadline) }
    }
    return earliest
  }

  func dispatch() {
    for index in panels.indices where panels[index].retry.takeDue(at: monotonicTime()) {
      events.send(.needsFrame(output: index))
    }
  }

  func nextEvent() -> DisplayEvent? { events.next() }
  func isReady(_ output: Int) -> Bool {
    outputs[output].isConnected && outputs[output].isPowered && panels[output].retry.deadline == nil
  }

  func limitDrawing(on output: Int, to rects: [PixelRect]) {}
  func gpuFinishTime(on output: Int) -> Double? { panels[output].gpuFinishTime }

  func beginFrame(on output: Int) -> FrameTarget? {
    guard isReady(output) else { return nil }
    do {
      while panels[output].buffers.count < chainLength {
        panels[output].buffers.append(
          try graphics.makeBuffer(width: outputs[output].width, height: outputs[output].height))
      }
    } catch {
      let name = outputs[output].name
      if !error.isOutOfMemory
        || !panels[output].retry.schedule(after: error, on: name, now: monotonicTime(), events: events)
      {
        events.send(.failed("\(name): \(error)"))
      }
      return nil
    }
    return panels[output].buffers[0].target(age: panels[output].presentedCount < chainLength ? 0 : chainLength)
  }

  func present(on output: Int, damage: [PixelRect]) {
    graphics.finishDrawing()
    guard !graphics.isContextLost else {
      events.send(.dropped(output: output))
      return replaceContext()
    }
    panels[output].buffers.append(panels[output].buffers.removeFirst())
    panels[output].presentedCount += 1
    panels[output].gpuFinishTime = graphics.gpuFinishTime
    events.send(.presented(output: output, time: monotonicTime(), atVblank: false))
  }

  func presentedTarget(of output: Int) -> FrameTarget? {
    panels[output].presentedCount > 0 ? panels[output].buffers.last?.target(age: 1) : nil
  }

  func change(_ output: Int, _ change: OutputChange, then finish: (DisplayError?) -> Void) {
    var changed = outputs[output]
    changed.isPowered = change.isPowered ?? changed.isPowered
    changed.brightness = change.brightness ?? changed.brightness
    changed.rotation = change.rotation ?? changed.rotation
    update(output, to: changed)
    finish(nil)
  }

  func configure(_ settings: DisplaySettings) {
    let names = Set(settings.outputs.keys.map { $0.uppercased() }).filter { $0.hasPrefix("HEADLESS-") }
    let wanted = ["HEADLESS-1"] + names.sorted()
    for name in wanted where !outputs.contains(where: { $0.name == name }) {
      outputs.append(DisplayOutput(name: name, isConnected: false, brightness: 1))
      panels.append(Panel())
    }
    for (index, var output) in outputs.enumerated() {
      let own = wanted.contains(output.name) ? settings[output: output.name] : OutputSettings(mode: .off)
      guard own != panels[index].settings else { continue }
      panels[index].settings = own
      output.isConnected = own.mode != .off
      output.setMode(width: options.width, height: options.height, refresh: options.refresh)
      if case .size(let width, let height, let refresh) = own.mode {
        output.setMode(width: width, height: height, refresh: refresh ?? options.refresh)
      }
      output.scale = own.scale
      output.viewport = own.viewport
      output.rotation = own.rotation ?? .upright
      update(index, to: output)
    }
    events.send(.status(outputs.summary))
  }

  func close() { panels.removeAll() }

  private func update(_ index: Int, to output: DisplayOutput) {
    var old = outputs[index]
    guard output != old else { return }
    outputs[index] = output
    events.send(.outputsChanged)
    old.brightness = output.brightness
    if output != old { discardPicture(index) }
  }

  private func discardPicture(_ index: Int) {
    panels[index] = Panel(settings: panels[index].settings)
    if isReady(index) { events.send(.needsFrame(output: index)) }
  }

  private func replaceContext() {
    for index in panels.indices { panels[index].buffers = [] }
    guard events.replace(context: graphics.replaceContext) else { return }
    panels.indices.forEach(discardPicture)
  }
}
