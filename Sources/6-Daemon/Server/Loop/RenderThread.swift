import Dispatch
import Display
import DisplayGL
import Engine
import Layers
import Platform
import Rasters
import Windows

/// The I/O thread's end of the render thread.
final class RenderThread {
  private static let mailboxCapacity: Int = 1024
  /// Layer trees are walked by recursion, to a few times the limit `treeDepth`.
  private static let stackSize: Int = 32 << 20
  /// A driver that hangs does not keep the process from ending for longer than this.
  private static let stopTimeout: DispatchTimeInterval = .seconds(20)
  private static let heartbeatsPerWatchdogTimeout: Double = 3

  let clock: Settings.Clock
  let rasters: RasterService
  private let inbox: Inbox
  private let commands: Mailbox<RenderCommand>
  private let hasEnded: DispatchSemaphore = DispatchSemaphore(value: 0)

  /// Returns while the display is still being opened. The first event is `outputs`, or `failed`.
  init(settings: Settings, inbox: Inbox, windows: WindowExchange?, log: Log) throws {
    clock = settings.clock
    self.inbox = inbox
    commands = try Mailbox(capacity: Self.mailboxCapacity)
    rasters = RasterService { [commands] in commands.send(.redraw) }
    _ = try NamedThread(name: "lamina-render", stackSize: Self.stackSize) {
      [commands, rasters, events = inbox.mailbox, hasEnded] in
      do {
        try RenderThread.runEngine(
          settings: settings, rasters: rasters, commands: commands, events: events, windows: windows, log: log)
      } catch {
        events.send(.failed("\(error)"))
      }
      hasEnded.signal()
    }
  }

  private static func runEngine(
    settings: Settings, rasters: RasterService, commands: Mailbox<RenderCommand>, events: Mailbox<RenderEvent>,
    windows: WindowExchange?, log: Log
  ) throws {
    let choice = RendererChoice(settings: settings) { log.warning("display", $0) }
    let display = try settings.display.open(drawingWith: choice, store: Systemd.descriptorStore)
    let painter = try OutputPainter(settings: settings, choice: choice, rasters: rasters)
    var options = RenderLoop.Options()
    options.hasManualClock = settings.clock == .manual
    options.heartbeatInterval = Systemd.watchdogTimeout.map { $0 / Self.heartbeatsPerWatchdogTimeout }
    options.windows = windows
    if let windows, choice.isGL, let device = GLDriver.currentDevice() { windows.send(.renderDevice(device)) }
    let loop = RenderLoop(
      options: options, limits: settings.limits.scene, clock: MonotonicClock(), display: display, painter: painter,
      commands: commands, events: events)
    if display.hasScreens { InputThread.start(commands: commands, log: log) }
    try loop.run()
  }

  /// Any thread may call it.
  var redraw: @Sendable () -> Void { { [commands] in commands.send(.redraw) } }

  func activate(_ transaction: Transaction) { commands.sendQuietly(.activate(transaction)) }

  func tell(_ request: RenderRequest) { commands.send(.request(request)) }

  /// `body` runs on the I/O thread, after the events and write-backs of everything up to the request.
  func ask<Value: Sendable>(
    _ request: (@escaping RenderRequest.Reply<Value>) -> RenderRequest,
    then body: @escaping (Result<Value, any Error>) -> Void
  ) {
    tell(request(inbox.expect(body)))
  }

  /// Returns a function with which any thread can have the stage brought up to date.
  func makeWaker() -> @Sendable () -> Void { { [commands] in commands.send(.request(.synchronize { _ in })) } }

  func synchronize(then body: @escaping () -> Void) { ask(RenderRequest.synchronize) { _ in body() } }

  /// Gives the display back.
  func stop() {
    commands.send(.stop)
    _ = hasEnded.wait(timeout: .now() + Self.stopTimeout)
  }
}
