import Glibc

/// A value that one thread at a time may use. Unlike the standard library's `Mutex`, ThreadSanitizer can see it.
public final class Lock<Value>: @unchecked Sendable {
  @usableFromInline let mutex: UnsafeMutablePointer<pthread_mutex_t> = .allocate(capacity: 1)
  /// An empty value would get the object's own address, and the sanitizer would take each use of the lock for a race.
  @usableFromInline var storage: (value: Value, padding: Bool)

  public init(_ value: sending Value) {
    storage = (value, false)
    var attributes = pthread_mutexattr_t()
    pthread_mutexattr_init(&attributes)
    defer { pthread_mutexattr_destroy(&attributes) }
    // The render thread may be waiting for a worker of low priority.
    pthread_mutexattr_setprotocol(&attributes, Int32(PTHREAD_PRIO_INHERIT))
    if pthread_mutex_init(mutex, &attributes) != 0 { pthread_mutex_init(mutex, nil) }
  }

  deinit {
    pthread_mutex_destroy(mutex)
    mutex.deallocate()
  }

  @inlinable public func withLock<Result, Failure>(_ body: (inout Value) throws(Failure) -> Result) throws(Failure)
    -> Result
  {
    pthread_mutex_lock(mutex)
    defer { pthread_mutex_unlock(mutex) }
    return try body(&storage.value)
  }
}
