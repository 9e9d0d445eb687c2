import Layers

/// The transactions that have yet to take effect, and the requests that wait for them.
///
/// This is where back-pressure begins. Each frame allows only so much time for transactions, be they activated by the
/// frame or for a request after it. A flood of commits thus delays itself and not the frames, and the I/O thread stops
/// reading from a client that gets too far ahead of the screen.
struct TransactionQueue {
  private static let capacity: Int = 1024

  /// Seconds that transactions may still take before the next frame.
  var timeLeft: Double = .infinity
  private(set) var lastActivated: Int = 0
  private var lastAdded: Int = 0
  private var transactions: [Transaction] = Array(reserving: capacity)
  private var requests: [(after: Int, request: RenderRequest)] = []

  var isEmpty: Bool { transactions.isEmpty }

  /// The stage's time before which the first transaction must wait, and with it all others. Nil if there is none.
  var readyTime: Double? { transactions.first.map { $0.dueTime ?? -.infinity } }
  var hasCostly: Bool { transactions.contains { $0.isCostly } }

  mutating func add(_ transaction: Transaction) {
    transactions.append(transaction)
    lastAdded = transaction.number
  }

  mutating func add(_ request: RenderRequest) { requests.append((lastAdded, request)) }

  var hasRequests: Bool { !requests.isEmpty }

  /// The oldest request, if the transactions before it have taken effect.
  mutating func takeReadyRequest() -> RenderRequest? {
    guard let first = requests.first, first.after <= lastActivated else { return nil }
    return requests.removeFirst().request
  }

  /// Activates transactions in order while there is time left, but none that came after a waiting request.
  mutating func activate(
    dueBy time: Double, takesCostly: Bool, clock: any EngineClock, _ activate: (Transaction) -> Void
  ) {
    var count = 0
    let last = requests.first?.after ?? .max
    for transaction in transactions {
      guard timeLeft > 0, transaction.number <= last, takesCostly || !transaction.isCostly,
        transaction.dueTime ?? time <= time
      else { break }
      let start = clock.now
      activate(transaction)
      timeLeft -= clock.now - start
      lastActivated = transaction.number
      count += 1
    }
    transactions.removeFirst(count)
  }
}

extension Transaction {
  private static let mostCheapPixels: Int = 200_000

  /// Whether the frame that first shows it may take much of a period.
  var isCostly: Bool { mayNeedShader || newPixels > Self.mostCheapPixels }
}
