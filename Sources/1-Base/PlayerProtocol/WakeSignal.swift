import Dispatch
import Synchronization

/// Wakes the one thread that waits for it. A signal is kept until the next wait.
public final class WakeSignal: Sendable {
  private let semaphore: DispatchSemaphore = DispatchSemaphore(value: 0)
  private let isSignalled: Atomic<Bool> = Atomic(false)

  public init() {}

  public func signal() {
    if !isSignalled.exchange(true, ordering: .sequentiallyConsistent) { semaphore.signal() }
  }

  /// Returns false if no signal came in time.
  @discardableResult public func wait(seconds: Double = .infinity) -> Bool {
    guard semaphore.wait(timeout: seconds.isFinite ? .now() + seconds : .distantFuture) == .success else {
      return false
    }
    isSignalled.store(false, ordering: .sequentiallyConsistent)
    return true
  }
}
