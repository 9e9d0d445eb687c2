import Platform
import Synchronization

/// Carries values to one thread. The lock is held only to append or to swap two arrays, and the arrays keep their
/// capacity, so a steady flow allocates nothing.
final class Mailbox<Item: Sendable>: Sendable {
  let wakeup: Wakeup
  private let items: Mutex<[Item]>

  init(capacity: Int = 0) throws {
    wakeup = try Wakeup()
    items = Mutex(Array(reserving: capacity))
  }

  /// Leaves the item for when the receiver next looks.
  func leave(_ item: Item) { items.withLock { $0.append(item) } }

  func send(_ item: Item) {
    leave(item)
    wakeup.signal()
  }

  /// Replaces the contents of `batch` with all that has arrived.
  func receive(into batch: inout [Item]) {
    batch.removeAll(keepingCapacity: true)
    items.withLock { swap(&$0, &batch) }
  }
}

extension Array {
  init(reserving capacity: Int) {
    self.init()
    reserveCapacity(capacity)
  }
}
