import CLinux
import Glibc

/// Waits for descriptors and a deadline, with epoll (level-triggered) and a timerfd. Belongs to one thread.
public final class Poller {
  public struct Readiness: OptionSet, Sendable {
    public let rawValue: UInt32

    public init(rawValue: UInt32) { self.rawValue = rawValue }

    public static let readable: Readiness = Readiness(rawValue: EPOLLIN.rawValue)
    public static let writable: Readiness = Readiness(rawValue: EPOLLOUT.rawValue)
    /// Reported whether asked for or not, like `failed`.
    public static let hungUp: Readiness = Readiness(rawValue: EPOLLHUP.rawValue)
    public static let failed: Readiness = Readiness(rawValue: EPOLLERR.rawValue)
  }

  private let epoll: FileDescriptor
  private let timer: FileDescriptor
  private let events: UnsafeMutableBufferPointer<epoll_event>
  private var armedDeadline: Double?

  public init() throws(SystemError) {
    epoll = FileDescriptor(owning: try systemCall("create an epoll") { epoll_create1(Int32(EPOLL_CLOEXEC)) })
    timer = FileDescriptor(
      owning: try systemCall("create a timer") { timerfd_create(CLOCK_MONOTONIC, Int32(TFD_CLOEXEC)) })
    events = .allocate(capacity: 64)
    try add(timer.raw)
  }

  deinit { events.deallocate() }

  /// Readable while any watched descriptor is ready, so that one poller can watch another.
  public var descriptor: Int32 { epoll.raw }

  public func add(_ descriptor: Int32, for interest: Readiness = .readable) throws(SystemError) {
    try control(EPOLL_CTL_ADD, descriptor, interest)
  }

  public func modify(_ descriptor: Int32, for interest: Readiness) throws(SystemError) {
    try control(EPOLL_CTL_MOD, descriptor, interest)
  }

  public func remove(_ descriptor: Int32) { epoll_ctl(epoll.raw, EPOLL_CTL_DEL, descriptor, nil) }

  /// Sleeps until a descriptor is ready or `monotonicTime()` reaches `deadline`, then reports each ready descriptor.
  /// With no deadline no timer is armed; with one in the past it only looks. A signal ends the wait early.
  /// Does not allocate.
  public func wait(until deadline: Double?, onReady: (_ descriptor: Int32, Readiness) -> Void) {
    let isDue = deadline.map { !($0 > monotonicTime()) } ?? false
    if !isDue { arm(deadline) }
    let count = epoll_wait(epoll.raw, events.baseAddress!, Int32(events.count), isDue ? 0 : -1)
    for index in 0..<max(Int(count), 0) where events[index].data.fd != timer.raw {
      onReady(events[index].data.fd, Readiness(rawValue: events[index].events))
    }
  }

  /// Setting the timer also forgets its last expiry, so it never needs to be read.
  private func arm(_ deadline: Double?) {
    guard deadline != armedDeadline else { return }
    armedDeadline = deadline
    var setting = itimerspec()
    if let deadline {
      // A microsecond more, so that rounding never wakes the caller just short of its deadline.
      let seconds = min(deadline, Double(Int32.max - 1)) + 1e-6
      setting.it_value = timespec(tv_sec: Int(seconds), tv_nsec: Int((seconds - seconds.rounded(.down)) * 1e9))
    }
    timerfd_settime(timer.raw, Int32(TFD_TIMER_ABSTIME), &setting, nil)
  }

  private func control(_ operation: Int32, _ descriptor: Int32, _ interest: Readiness) throws(SystemError) {
    var event = epoll_event(events: interest.rawValue, data: epoll_data_t(fd: descriptor))
    try systemCall("watch descriptor \(descriptor)") { epoll_ctl(epoll.raw, operation, descriptor, &event) }
  }
}
