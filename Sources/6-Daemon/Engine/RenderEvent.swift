import Display
import Layers
import Stage

/// What the I/O thread is told, in the order that it happened.
public enum RenderEvent: Sendable {
  case frame(FrameRecord)
  case stage(StageEvent)
  case writeBack(WriteBack)
  /// Every transaction up to this one has taken effect, and is on the screen of each output that is lit.
  case presented(transaction: Int, time: Double, lit: OutputSet)
  case outputs(OutputList, time: Double)
  /// Time has begun, at this reading of the engine's clock.
  case started(origin: Double)
  /// The manual clock has stopped at `time`, on its way to `end`.
  case alarm(time: Double, end: Double)
  /// Time to tell the watchdog. It thus hears nothing unless both threads are running.
  case heartbeat
  case log(DisplayEvent.Severity, event: String, message: String)
  /// One line for the service manager.
  case status(String)
  case failed(String)
  /// A reply of the engine or the result of a worker. It travels with the events so as to keep its place among them.
  case answer(ticket: Int, any Sendable)
}
