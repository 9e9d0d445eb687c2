import Content

/// Gives the workers only a few of one client's jobs at a time, so that another client's never wait behind many.
final class JobWindow {
  private let size: Int
  private var running: Int = 0
  private var waiting: ArraySlice<() -> Void> = []

  init(size: Int) { self.size = size }

  /// As `Inbox.onWorker`. Jobs start in order.
  func run<Value: Sendable>(
    _ workload: Workload, by inbox: Inbox, _ job: @escaping @Sendable () throws -> Value,
    then body: @escaping (Result<Value, any Error>) -> Void
  ) {
    waiting.append { [self] in
      inbox.onWorker(workload, job) { [self] result in
        running -= 1
        body(result)
        startWaiting()
      }
    }
    startWaiting()
  }

  private func startWaiting() {
    while running < size, !waiting.isEmpty {
      // A slice keeps what is taken from its front, and a job holds its input.
      let start = exchange(&waiting[waiting.startIndex], with: {})
      waiting.removeFirst()
      running += 1
      start()
    }
    if waiting.isEmpty { waiting = [] }
  }
}
