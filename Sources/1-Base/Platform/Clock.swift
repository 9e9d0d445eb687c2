import Glibc

/// Seconds on `CLOCK_MONOTONIC`, the clock that also stamps page flips and input events.
public func monotonicTime() -> Double { seconds(on: CLOCK_MONOTONIC) }

func seconds(on clock: clockid_t) -> Double {
  var now = timespec()
  clock_gettime(clock, &now)
  return Double(now.tv_sec) + Double(now.tv_nsec) * 1e-9
}

/// Blocks this thread. A signal ends the sleep early.
public func sleep(seconds: Double) { usleep(useconds_t(min(max(seconds, 0), 3600) * 1e6)) }
