import Dispatch
import Input
import Platform
import Rasters
import Scene

/// What the I/O thread wants of the render thread.
enum Order: Sendable {
  case activate(Transaction)
  /// Runs once every earlier transaction has taken effect.
  case perform(@Sendable (RenderLoop) -> Void)
  /// From a worker: pixels that a frame had to do without have been made.
  case redraw
  case input(DeviceEvent)
}

/// The I/O thread's end of the render thread.
final class RenderThread {
  let clock: Settings.Clock
  let rasters: RasterService
  private let inbox: Inbox
  private let orders: Mailbox<Order>
  private let hasEnded = DispatchSemaphore(value: 0)

  /// Returns while the display is still being opened. The first report is `outputs`, or `failed`.
  init(settings: Settings, inbox: Inbox, log: Log) throws {
    (clock, self.inbox) = (settings.clock, inbox)
    orders = try Mailbox(capacity: 1024)
    rasters = RasterService { [orders] in orders.send(.redraw) }
    _ = try NamedThread(name: "lamina-render", stackSize: 32 << 20) {
      [orders, rasters, reports = inbox.mailbox, hasEnded] in
      do {
        try RenderLoop(settings: settings, orders: orders, reports: reports, rasters: rasters, log: log).run()
      } catch {
        reports.send(.failed("\(error)"))
      }
      hasEnded.signal()
    }
  }

  func activate(_ transaction: Transaction) { orders.sendQuietly(.activate(transaction)) }

  func tell(_ body: @escaping @Sendable (RenderLoop) -> Void) { orders.send(.perform(body)) }

  /// The result follows the events and write-backs of everything up to it.
  func ask<Value: Sendable>(
    _ question: @escaping @Sendable (RenderLoop) throws -> Value,
    then body: @escaping (Result<Value, any Error>) -> Void
  ) {
    let deliver = inbox.expect(body)
    tell { loop in
      let result = Result { try question(loop) }
      loop.publishEverything()
      deliver(result)
    }
  }

  func catchUp(then body: @escaping () -> Void) { ask({ _ in }, then: { _ in body() }) }

  /// Gives the display back. A driver that hangs does not keep the process from ending.
  func stop() {
    tell { $0.stop() }
    _ = hasEnded.wait(timeout: .now() + 20)
  }
}
