import Platform
import Synchronization

/// Carries values to one thread. The lock is held only to append or to swap two arrays, and the arrays keep their
/// capacity, so a steady flow allocates nothing.
public final class Mailbox<Item: Sendable>: Sendable {
  public let wakeup: Wakeup
  @usableFromInline let items: Lock<[Item]>
  @usableFromInline let wantsEveryItem: Atomic<Bool> = Atomic(false)

  public init(capacity: Int = 0) throws {
    wakeup = try Wakeup()
    items = Lock(Array(reserving: capacity))
  }

  /// Leaves the item for when the receiver next polls, without waking it.
  @inlinable public func leave(_ item: Item) { items.withLock { $0.append(item) } }

  /// The receiver gets all of them in one batch.
  func leave(contentsOf batch: [Item]) { items.withLock { $0.append(contentsOf: batch) } }

  @inlinable public func send(_ item: Item) {
    leave(item)
    wakeup.signal()
  }

  /// Wakes the receiver only if it has said that it would not poll by itself.
  @inlinable public func sendQuietly(_ item: Item) {
    leave(item)
    if wantsEveryItem.exchange(false, ordering: .sequentiallyConsistent) { wakeup.signal() }
  }

  /// For a receiver about to sleep with no timer. False if something has arrived already.
  public func askToBeWoken() -> Bool {
    wantsEveryItem.store(true, ordering: .sequentiallyConsistent)
    return items.withLock { $0.isEmpty }
  }

  /// For a receiver that has nothing else to watch.
  public func waitForArrival(until deadline: Double?) throws {
    let poller = try Poller()
    try poller.add(wakeup.descriptor)
    poller.wait(until: deadline) { _, _ in }
  }

  /// Replaces the contents of `batch` with all that has arrived.
  @inlinable public func receive(into batch: inout [Item]) {
    batch.removeAll(keepingCapacity: true)
    items.withLock { swap(&$0, &batch) }
  }
}

extension Array {
  public init(reserving capacity: Int) {
    self.init()
    reserveCapacity(capacity)
  }
}
