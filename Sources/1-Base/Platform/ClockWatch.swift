import CLinux
import Glibc

/// Seconds since 1970 on the system's wall clock, which can be set.
public func unixTime() -> Double { seconds(on: CLOCK_REALTIME) }

/// Tells when the system's wall clock has been set, or has jumped because the machine was suspended.
public final class ClockWatch {
  private let timer: FileDescriptor

  public init() throws(SystemError) {
    timer = FileDescriptor(
      owning: try systemCall("watch the system's clock") { timerfd_create(CLOCK_REALTIME, Int32(TFD_CLOEXEC)) })
    rearm()
  }

  /// Readable from such a change until `rearm`.
  public var descriptor: Int32 { timer.raw }

  /// Call this before reading the clock, so that no change is missed. The timer never expires, and is only cancelled.
  public func rearm() {
    var never = itimerspec()
    never.it_value.tv_sec = .max
    timerfd_settime(timer.raw, Int32(TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET), &never, nil)
  }
}
