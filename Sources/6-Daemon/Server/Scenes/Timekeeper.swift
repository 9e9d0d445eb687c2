import Dates
import Engine
import Layers
import Platform

/// Knows the daemon's time and the wall clock on the I/O thread, and tells the stage when the wall clock is set.
final class Timekeeper {
  private let render: RenderThread
  /// Nil if the wall clock does not follow the system's.
  private let watch: ClockWatch?
  private var epoch: UnixTime
  /// The monotonic time of the daemon's time 0. Nil before that, and with a manual clock.
  private var origin: Double?
  /// How far a manual clock is known to have come.
  private var manualTime: Double = 0

  init(settings: Settings, render: RenderThread) throws {
    self.render = render
    watch = try settings.date == nil && settings.clock == .real ? ClockWatch() : nil
    epoch = settings.date ?? unixTime()
    render.tell(.setEpoch(epoch))
  }

  var now: Instant { Instant(time: origin.map { monotonicTime() - $0 } ?? manualTime, epoch: epoch) }

  /// Readable when the system's clock has been set, and `followSystemClock` is needed.
  var descriptor: Int32? { watch?.descriptor }

  /// When the daemon's time reaches `time`. Nil if it does not pass by itself.
  func deadline(for time: Double) -> Double? { time < .infinity ? origin.map { $0 + time } : nil }

  func noteStart(origin: Double) {
    guard render.clock == .real else { return }
    self.origin = origin
    // Loading the first scenes has taken a while.
    if watch != nil { followSystemClock() }
  }

  func noteManualTime(_ time: Double) { manualTime = max(manualTime, time) }

  /// Also for a new zone.
  func followSystemClock() {
    if let watch {
      watch.rearm()
      epoch = unixTime() - now.time
    }
    render.tell(.setEpoch(epoch))
  }
}
