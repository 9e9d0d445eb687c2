import CLinux
import Glibc
import Synchronization

/// A thread with a name, as `top -H` and profilers show it, and a stack of a chosen size.
public final class NamedThread: Sendable {
  private final class Start {
    let name: String
    let body: () -> Void

    init(name: String, body: @escaping () -> Void) {
      self.name = name
      self.body = body
    }
  }

  private let handle: pthread_t
  private let isJoined: Atomic<Bool> = Atomic(false)

  /// Starts `body` at once. Linux keeps the first 15 bytes of `name`.
  public init(name: String, stackSize: Int = 8 << 20, body: sending @escaping () -> Void) throws(SystemError) {
    var attributes = pthread_attr_t()
    pthread_attr_init(&attributes)
    defer { pthread_attr_destroy(&attributes) }
    pthread_attr_setstacksize(&attributes, stackSize)

    let start = Unmanaged.passRetained(Start(name: name, body: body))
    var handle = pthread_t()
    let code = pthread_create(
      &handle, &attributes,
      { argument in
        let start = Unmanaged<Start>.fromOpaque(argument!).takeRetainedValue()
        lamina_name_this_thread(start.name)
        start.body()
        return nil
      }, start.toOpaque())
    guard code == 0 else {
      start.release()
      throw SystemError("start the \(name) thread", code: code)
    }
    self.handle = handle
  }

  deinit {
    if !isJoined.load(ordering: .relaxed) { pthread_detach(handle) }
  }

  /// Sets the stack of the threads that libraries start, anywhere in the process, while `body` runs.
  public static func withDefaultStackSize<Value>(_ size: Int, _ body: () -> Value) -> Value {
    var attributes = pthread_attr_t()
    guard pthread_getattr_default_np(&attributes) == 0 else { return body() }
    var usualSize = 0
    pthread_attr_getstacksize(&attributes, &usualSize)
    pthread_attr_setstacksize(&attributes, size)
    pthread_setattr_default_np(&attributes)
    defer {
      pthread_attr_setstacksize(&attributes, usualSize)
      pthread_setattr_default_np(&attributes)
      pthread_attr_destroy(&attributes)
    }
    return body()
  }

  /// Waits for the thread to end. Later calls return at once.
  public func join() {
    if !isJoined.exchange(true, ordering: .relaxed) { pthread_join(handle, nil) }
  }
}
