/// Paces further attempts to get an output's buffers, since a shortage of memory may pass.
struct AllocationRetry {
  private static let delay: Double = 0.1
  private static let limit: Int = 30

  /// When to try again. Nil unless an attempt is being waited for.
  private(set) var deadline: Double?
  private var failures: Int = 0

  /// Sets the deadline, and at the first failure asks for memory to be freed. False once it has been tried enough.
  mutating func schedule(after error: DisplayError, on output: String, now: Double, events: EventQueue) -> Bool {
    guard failures < Self.limit else { return false }
    if failures == 0 {
      events.send(.log(.warning, "\(output): \(error); freeing textures and trying again"))
      events.send(.memoryIsShort)
    }
    failures += 1
    deadline = now + Self.delay
    return true
  }

  /// True once, when the wait is over.
  mutating func takeDue(at now: Double) -> Bool {
    guard deadline ?? .infinity <= now else { return false }
    deadline = nil
    return true
  }
}
