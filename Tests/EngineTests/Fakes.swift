import Content
import Engine
import Geometry
import Layers
import Live
import Stage

@testable import Display

/// Time passes only when something says that it has taken some.
final class FakeClock: EngineClock {
  var now: Double = 100
}

/// One output at 50 Hz, which shows each frame at the first vblank after its GPU has finished.
final class FakeDisplay: DisplayBackend {
  static let period: Double = 0.02

  let name: String = "fake"
  let rendererName: String = "fake"
  var hasScreens: Bool = true
  var outputs: [DisplayOutput] = [DisplayOutput(name: "panel", width: 400, height: 300, refresh: 1 / period)]
  let defaultOutput: Int = 0
  let descriptor: Int32? = nil
  private(set) var deadline: Double?
  /// What the next call of `present` takes, in seconds.
  var nextPresentCost: Double = 0
  /// What the GPU takes for the frame that is presented at this time, in seconds. Nil is a GPU that needs no time and
  /// has no fences.
  var gpuCost: ((Double) -> Double)?
  private(set) var drawingLimits: [[PixelRect]] = []
  private var gpuFinishTime: Double?
  private let clock: FakeClock
  private var events: [DisplayEvent] = [.needsFrame(output: 0)]

  init(clock: FakeClock) { self.clock = clock }

  func dispatch() {
    if let vblank = deadline.take() { events.append(.presented(output: 0, time: vblank, atVblank: true)) }
  }

  func nextEvent() -> DisplayEvent? { events.isEmpty ? nil : events.removeFirst() }
  func isReady(_ output: Int) -> Bool { outputs[output].isPowered && deadline == nil }

  func beginFrame(on output: Int) -> FrameTarget? {
    FrameTarget(framebuffer: 0, width: 400, height: 300, isTopDown: true, age: 1)
  }

  func present(on output: Int, damage: [PixelRect]) {
    clock.now += exchange(&nextPresentCost, with: 0)
    gpuFinishTime = gpuCost.map { clock.now + $0(clock.now) }
    let period = 1 / outputs[output].refresh
    deadline = (((gpuFinishTime ?? clock.now) / period + 1e-6).rounded(.down) + 1) * period
  }

  func limitDrawing(on output: Int, to rects: [PixelRect]) { drawingLimits.append(rects) }
  func gpuFinishTime(on output: Int) -> Double? { gpuFinishTime }
  func send(_ event: DisplayEvent) { events.append(event) }

  func presentedTarget(of output: Int) -> FrameTarget? { nil }

  func change(_ output: Int, _ change: OutputChange, then finish: (DisplayError?) -> Void) {
    outputs[output].isPowered = change.isPowered ?? outputs[output].isPowered
    events += outputs[output].isPowered ? [.outputsChanged, .needsFrame(output: output)] : [.outputsChanged]
    finish(nil)
  }

  func configure(_ settings: DisplaySettings) {}
  func close() {}
}

/// Has damage whenever a node has changed.
final class FakePainter: FramePainter {
  static let usualCost: Double = 0.001
  static let repainted: PixelRect = PixelRect(width: 7, height: 7)

  let textureBytes: Int = 0
  /// What the next frame takes to draw, in seconds.
  var nextCost: Double = usualCost
  /// The clock's time at the start of each frame that had damage.
  var starts: [Double] = []
  var failsNextFrame: Bool = false
  private(set) var hasTextures: Bool = true
  private let clock: FakeClock
  private var isInvalid: Bool = true

  init(clock: FakeClock) { self.clock = clock }

  func draw(
    _ stage: Stage, on output: DisplayOutput, index: Int, into target: FrameTarget, record: inout FrameRecord,
    assignPlanes: (inout [Overlay]) -> Void, willDraw: ([PixelRect]) -> Void
  )
    -> [PixelRect]?
  {
    guard let screen = stage.screen(named: output.name), exchange(&isInvalid, with: false) || !screen.changes.isEmpty
    else { return nil }
    screen.forEachInSubtree { node in
      node.changes = []
      node.changedSublayers = []
    }
    willDraw([Self.repainted])
    record.needsRedraw = exchange(&failsNextFrame, with: false)
    isInvalid = record.needsRedraw
    starts.append(clock.now)
    clock.now += exchange(&nextCost, with: Self.usualCost)
    return []
  }

  func invalidate(_ output: Int) { isInvalid = true }
  func configure(_ settings: EngineSettings) {}
  func takeFailure() -> String? { nil }
  func releaseTextures() { hasTextures = false }
  func releaseGraphics() {}
  func acquireGraphics() {}
  func frameWasShown() {}
  func snapshot(of stage: Stage, on output: DisplayOutput, index: Int, presented: FrameTarget?) -> Bitmap? { nil }
}

/// Gives the stage's work a cost on the fake clock, and records its ticks.
final class FakeSimulator: Simulator {
  var isActive: Bool = false
  /// In seconds.
  var commitCost: Double = 0
  var tickCost: Double = 0
  var ticks: [Int] = []
  private(set) var commits: Int = 0
  private let clock: FakeClock

  init(clock: FakeClock) { self.clock = clock }

  func commitDidEnd(in stage: Stage) {
    commits += 1
    clock.now += commitCost
  }

  func tick(to time: Double, in stage: Stage) {
    ticks.append(Int(nearest: time * Stage.ticksPerSecond))
    clock.now += tickCost
  }

  func note(_ change: NodeChange, on node: Node, in stage: Stage) {}
  func present(fraction: Double, in stage: Stage) {}
}
