import CLinux
import Glibc

/// Lets any thread wake a `Poller`. The descriptor is readable from `signal()` until `clear()`.
public final class Wakeup: Sendable {
  private let event: FileDescriptor

  public init() throws(SystemError) {
    event = FileDescriptor(
      owning: try systemCall("create an eventfd") { eventfd(0, Int32(EFD_CLOEXEC | EFD_NONBLOCK)) })
  }

  public var descriptor: Int32 { event.raw }

  /// Never blocks or allocates.
  public func signal() { eventfd_write(event.raw, 1) }

  /// Call this before looking for the work that was signalled, so that no signal is lost. Tells if there was one.
  @discardableResult
  public func clear() -> Bool {
    var count: eventfd_t = 0
    return eventfd_read(event.raw, &count) == 0
  }
}
