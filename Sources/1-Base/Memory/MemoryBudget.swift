import Platform
import Synchronization
import Wire

/// The limit `memoryBytes`. Whatever holds memory for a client keeps a `Reservation` for as long as it does.
public final class MemoryBudget: Sendable {
  /// How long the memory will be held.
  public enum Lifetime: Sendable {
    /// While one request is read, carried out or answered.
    case request
    /// Until a client removes it. It may not fill the budget, or the request to remove it would not fit.
    case lasting
  }

  /// The budget of the whole process.
  public static let shared: MemoryBudget = MemoryBudget()
  public static let limitName: String = "memoryBytes"
  /// One part in this many of the limit is kept free of lasting memory.
  private static let partsPerRequestShare: Int = 8
  /// So little may use half of that part, so that labels can still change when images have filled the rest.
  private static let mostSmallBytes: Int = 64 << 10
  /// The system is asked whenever the use passes a multiple of this.
  private static let systemCheckStep: Int = 1 << 20
  /// What the system must have left, for memory that is not booked. Lasting memory leaves twice as much.
  private static let systemHeadroom: Int = 16 << 20

  private let limitBytes: Atomic<Int>
  private let usedBytes: Atomic<Int> = Atomic(0)
  private let caches: Lock<[@Sendable () -> Void]> = Lock([])

  public init(limit: Int = .max / 2) {
    limitBytes = Atomic(limit)
  }

  public var limit: Int {
    get { limitBytes.load(ordering: .relaxed) }
    set { limitBytes.store(newValue, ordering: .relaxed) }
  }

  public var used: Int { usedBytes.load(ordering: .relaxed) }

  /// Has `evict` called before anything is refused. It runs on the thread that asks for memory, so a cache must not ask
  /// while it holds its own lock.
  public func addCache(evict: @escaping @Sendable () -> Void) { caches.withLock { $0.append(evict) } }

  /// Books `bytes`, or refuses with -32001. `what` is the subject of the error's sentence, as in `the image "a"`.
  public func reserve(_ bytes: Int, _ lifetime: Lifetime, for what: @autoclosure () -> String) throws(RequestError)
    -> Reservation
  {
    let reservation = Reservation(in: self)
    try reservation.resize(to: bytes, lifetime, for: what())
    return reservation
  }

  /// Books memory that cannot be refused: what is spent already, and what a cache holds.
  public func charge(_ bytes: Int = 0) -> Reservation {
    let reservation = Reservation(in: self)
    reservation.charge(total: bytes)
    return reservation
  }

  /// Books the bytes if they fit, if need be after the caches have been emptied.
  func take(_ bytes: Int, _ lifetime: Lifetime) -> Bool {
    let requestShare = limit / Self.partsPerRequestShare
    let keptFree = lifetime == .request ? 0 : bytes <= Self.mostSmallBytes ? requestShare / 2 : requestShare
    let ceiling = limit - keptFree
    guard bytes <= ceiling else { return false }
    let headroom = keptFree == requestShare ? 2 * Self.systemHeadroom : Self.systemHeadroom
    if take(bytes, below: ceiling, headroom: headroom) { return true }
    for evict in caches.withLock({ $0 }) { evict() }
    return take(bytes, below: ceiling, headroom: headroom)
  }

  func add(_ bytes: Int) { usedBytes.add(bytes, ordering: .relaxed) }

  /// Textures and thread stacks count towards `RLIMIT_DATA` too, so room in the budget does not prove that the system
  /// has any, and Swift ends the process when an allocation fails.
  private func take(_ bytes: Int, below ceiling: Int, headroom: Int) -> Bool {
    let (old, new) = usedBytes.add(bytes, ordering: .relaxed)
    let isChecked = old / Self.systemCheckStep != new / Self.systemCheckStep
    if new <= ceiling, !isChecked || Allocator.canAllocate(bytes + headroom) { return true }
    add(-bytes)
    return false
  }
}

/// A part of a `MemoryBudget`, given back when the last reference to it goes. One thread at a time may resize it.
public final class Reservation: Sendable {
  private let budget: MemoryBudget
  private let size: Atomic<Int> = Atomic(0)

  fileprivate init(in budget: MemoryBudget) {
    self.budget = budget
  }

  deinit { budget.add(-bytes) }

  public var bytes: Int { size.load(ordering: .relaxed) }

  /// Only growth can be refused.
  public func resize(to total: Int, _ lifetime: MemoryBudget.Lifetime, for what: @autoclosure () -> String)
    throws(RequestError)
  {
    guard total > bytes else { return charge(total: total) }
    guard budget.take(total - bytes, lifetime) else {
      let subject = "\(what()), with the \(budget.used) bytes that are in use,"
      throw .limit(MemoryBudget.limitName, budget.limit, subject)
    }
    size.store(total, ordering: .relaxed)
  }

  /// Resizes it whether there is room or not.
  public func charge(total: Int) {
    let old = size.exchange(total, ordering: .relaxed)
    budget.add(total - old)
  }
}
